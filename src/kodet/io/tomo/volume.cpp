#include <bit>
#include <fstream>
#include <iomanip>

#include <kodet/core/error.hpp>
#include <kodet/core/math.hpp>
#include <kodet/core/version.hpp>
#include <kodet/io/hdf5.hpp>
#include <kodet/io/png.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/tomo/tiff_file.hpp>
#include <kodet/io/tomo/volume.hpp>

namespace kodet::tomo {
namespace {

constexpr char const* format_name = "kodet volume";
constexpr int format_version = 1;

std::size_t slice_values(VolumeInfo const& info) {
  return static_cast<std::size_t>(info.height) * info.width;
}
std::size_t volume_bytes(VolumeInfo const& info) { return info.slices * slice_values(info) * sizeof(float); }

/// Writes the slices' bytes one after another.
class PlainWriter : public VolumeWriter {
 public:
  PlainWriter(Path const& path, std::vector<Path> const& inputs) : output_(path, inputs) {}

  void append(std::span<float const> slices) override {
    check_written(file_.write(reinterpret_cast<char const*>(slices.data()), slices.size_bytes()));
  }

  void commit() override {
    file_.close();
    check_written(file_);
    output_.commit();
  }

 protected:
  Path const& temporary() const { return output_.temporary(); }

  void start_at(std::uint64_t offset) {
    file_.open(temporary(), std::ios::in | std::ios::out | std::ios::binary);
    check_written(file_.seekp(offset));
  }

 private:
  OutputFile output_;
  std::fstream file_;
};

/// The library only lays the file out. It lets one thread in at a time, and the scan's reader needs it.
class Hdf5Writer final : public PlainWriter {
 public:
  Hdf5Writer(Path const& path, VolumeInfo const& info, std::vector<Path> const& inputs)
      : PlainWriter(path, inputs) {
    hdf5::Handle file = hdf5::create_file(temporary(), format_name, format_version);
    if (!info.centers.empty()) {
      hdf5::Handle const centers =
          hdf5::create_dataset(file, "centers", H5T_NATIVE_DOUBLE, {info.centers.size()});
      hdf5::check_write(
          H5Dwrite(centers, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, info.centers.data()));
    }
    hdf5::Handle const properties(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER);
    std::vector<hsize_t> const shape = {static_cast<hsize_t>(info.slices), static_cast<hsize_t>(info.height),
                                        static_cast<hsize_t>(info.width)};
    hdf5::Handle volume = hdf5::create_dataset(file, "volume", H5T_NATIVE_FLOAT, shape, properties);
    for (auto const& setting : info.settings) {
      std::visit([&](auto const& value) { hdf5::write_attribute(volume, setting.first, value); },
                 setting.second);
    }
    if (info.voxel_size_mm) hdf5::write_attribute(volume, "voxel_size_mm", *info.voxel_size_mm);
    haddr_t const offset = H5Dget_offset(volume);
    hdf5::check_write(offset == HADDR_UNDEF ? -1 : 0);
    volume.close();
    file.close();
    start_at(offset);
  }
};

/// PyHST's format.
class RawWriter final : public PlainWriter {
 public:
  RawWriter(Path const& path, VolumeInfo info, std::vector<Path> const& inputs)
      : PlainWriter(path, inputs), info_(std::move(info)), description_(path.string() + ".info", inputs) {
    start_at(0);
  }

  void append(std::span<float const> slices) override {
    float low = low_;
    float high = high_;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (std::size_t i = 0; i < slices.size(); ++i) {
      low = slices[i] < low ? slices[i] : low;
      high = slices[i] > high ? slices[i] : high;
    }
    low_ = low;
    high_ = high;
    PlainWriter::append(slices);
  }

  void commit() override {
    std::ofstream file(description_.temporary());
    file << "! PyHST_SLAVE VOLUME INFO FILE\nNUM_X = " << info_.width << "\nNUM_Y = " << info_.height
         << "\nNUM_Z = " << info_.slices
         << "\nvoxelSize = " << (info_.voxel_size_mm ? 1e3 * *info_.voxel_size_mm : 1)
         << "\nBYTEORDER = " << (std::endian::native == std::endian::big ? "HIGHBYTEFIRST" : "LOWBYTEFIRST")
         << "\nValMin = " << low_ << "\nValMax = " << high_ << "\nformat_version = " << format_version
         << '\n';
    file.close();
    check_written(file);
    PlainWriter::commit();
    description_.commit();
  }

 private:
  VolumeInfo info_;
  OutputFile description_;
  float low_ = infinity;
  float high_ = -infinity;
};

class TiffWriter final : public VolumeWriter {
 public:
  TiffWriter(Path const& path, VolumeInfo const& info, std::vector<Path> const& inputs)
      : info_(info),
        output_(path, inputs),
        // Appended to the empty file, since ext4 flushes a truncated one when it closes.
        file_(output_.temporary(), volume_bytes(info) > classic_limit ? "a8" : "a") {}

  void append(std::span<float const> slices) override {
    for (std::size_t first = 0; first < slices.size(); first += slice_values(info_), ++written_) {
      TIFFSetField(file_, TIFFTAG_IMAGEWIDTH, info_.width);
      TIFFSetField(file_, TIFFTAG_IMAGELENGTH, info_.height);
      TIFFSetField(file_, TIFFTAG_ROWSPERSTRIP, info_.height);
      TIFFSetField(file_, TIFFTAG_BITSPERSAMPLE, 32);
      TIFFSetField(file_, TIFFTAG_SAMPLESPERPIXEL, 1);
      TIFFSetField(file_, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
      TIFFSetField(file_, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
      TIFFSetField(file_, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
      if (written_ == 0) TIFFSetField(file_, TIFFTAG_IMAGEDESCRIPTION, description().c_str());
      if (!info_.centers.empty())
        TIFFSetField(file_, TIFFTAG_PAGENAME, text("center ", info_.centers.at(written_)).c_str());
      file_.check(TIFFWriteRawStrip(file_, 0, const_cast<float*>(&slices[first]),
                                    slice_values(info_) * sizeof(float)) >= 0);
      file_.check(TIFFWriteDirectory(file_) != 0);
    }
  }

  void commit() override {
    file_.check(TIFFFlush(file_) != 0);
    output_.commit();
  }

 private:
  /// Beyond it, with room for the pages' directories, offsets need BigTIFF's 64 bits.
  static constexpr std::size_t classic_limit = 4'000'000'000;

  std::string description() const {
    std::string lines = text("format=", format_name, "\nformat_version=", format_version,
                             "\nkodet_version=", version(), '\n');
    for (auto const& setting : info_.settings) {
      std::visit(
          [&](auto const& value) { lines += text(std::setprecision(10), setting.first, '=', value, '\n'); },
          setting.second);
    }
    return info_.voxel_size_mm ? text(lines, "voxel_size_mm=", *info_.voxel_size_mm, '\n') : lines;
  }

  VolumeInfo info_;
  OutputFile output_;
  TiffFile file_;
  std::size_t written_ = 0;
};

class PreviewWriter final : public VolumeWriter {
 public:
  PreviewWriter(Path const& path, VolumeInfo const& info, std::vector<Path> const& inputs)
      : info_(info), output_(path, inputs), to_skip_(info.slices / 2) {}

  void append(std::span<float const> slices) override {
    std::size_t const size = slice_values(info_);
    for (std::size_t first = 0; first < slices.size(); first += size) {
      if (to_skip_-- == 0) write(slices.subspan(first, size));
    }
  }

  void commit() override { output_.commit(); }

 private:
  /// Black and white are set by a sample's quantiles, so that a few extreme pixels do not flatten the rest.
  void write(std::span<float const> slice) const {
    std::vector<float> sample;
    for (std::size_t i = 0; i < slice.size(); i += slice.size() / 100003 + 1) {
      if (std::isfinite(slice[i])) sample.push_back(slice[i]);
    }
    if (sample.empty()) sample.push_back(0);
    std::ranges::sort(sample);
    float const black = sample[sample.size() / 500];
    float const white = sample[sample.size() - 1 - sample.size() / 500];
    std::vector<std::uint8_t> grey(slice.size());
    std::ranges::transform(slice, grey.begin(), [&](float value) {
      return value > white ? 255 : value > black ? std::lround(255 * (value - black) / (white - black)) : 0;
    });
    write_png(output_.temporary(), info_.width, info_.height, 1, grey);
  }

  VolumeInfo info_;
  OutputFile output_;
  int to_skip_;
};

}  // namespace

VolumeFormat volume_format(Path const& path) {
  std::string const ending = lowercase(path.extension().string());
  for (char const* known : {".h5", ".hdf5", ".hdf", ".nxs", ".nx"}) {
    if (ending == known) return VolumeFormat::hdf5;
  }
  if (ending == ".tif" || ending == ".tiff") return VolumeFormat::tiff;
  if (ending == ".vol") return VolumeFormat::raw;
  if (ending == ".png") return VolumeFormat::png;
  throw InputError(path.string(), ": give an output that ends in .h5, .tif, .vol or .png");
}

std::unique_ptr<VolumeWriter> VolumeWriter::create(Path const& path, VolumeInfo const& info,
                                                   std::vector<Path> const& inputs) {
  VolumeFormat const format = volume_format(path);
  if (format == VolumeFormat::png) return std::make_unique<PreviewWriter>(path, info, inputs);
  std::error_code error;
  auto const disk = std::filesystem::space(absolute(path).parent_path(), error);
  // Some file systems report no size at all.
  if (!error && disk.capacity > 0 && disk.free < volume_bytes(info)) {
    throw InputError(path.string(), ": needs ", (volume_bytes(info) + (1 << 20) - 1) >> 20,
                     " MiB, but its disk has ", disk.free >> 20,
                     " free; make room there or choose another place");
  }
  if (format == VolumeFormat::hdf5) return std::make_unique<Hdf5Writer>(path, info, inputs);
  if (format == VolumeFormat::raw) return std::make_unique<RawWriter>(path, info, inputs);
  return std::make_unique<TiffWriter>(path, info, inputs);
}

}  // namespace kodet::tomo
