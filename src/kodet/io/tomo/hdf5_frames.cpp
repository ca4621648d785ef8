#include <algorithm>
#include <numeric>

#include <kodet/core/error.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/tomo/hdf5_frames.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {
namespace {

using hdf5::Handle;

/// The text that get(buffer, size) writes.
template <class Get>
std::string name_from(Get const& get) {
  std::string name(std::max<ssize_t>(get(nullptr, 0), 0), '\0');
  get(name.data(), name.size() + 1);
  return name;
}

Path file_of(hid_t object) {
  return name_from([&](char* to, std::size_t size) { return H5Fget_name(object, to, size); });
}

/// The library reads a virtual dataset's missing parts as zeros, without an error.
std::vector<Path> virtual_sources(hdf5::Dataset const& dataset, hid_t properties) {
  std::size_t count = 0;
  H5Pget_virtual_count(properties, &count);
  Path const own = file_of(dataset.id());
  std::vector<Path> files;
  for (std::size_t i = 0; i < count; ++i) {
    Path const stored = name_from(
        [&](char* to, std::size_t size) { return H5Pget_virtual_filename(properties, i, to, size); });
    std::string const name = name_from(
        [&](char* to, std::size_t size) { return H5Pget_virtual_dsetname(properties, i, to, size); });
    // A pattern stands for however many parts there are.
    if ((stored.string() + name).find('%') != std::string::npos) continue;
    // The places in which the library looks, in its order.
    Path const places[] = {stored == "."          ? own
                           : stored.is_absolute() ? stored
                                                  : own.parent_path() / stored,
                           own.parent_path() / (stored.is_absolute() ? stored.filename() : stored), stored};
    auto const* const found = std::ranges::find_if(places, [](Path const& path) { return exists(path); });
    if (found == std::end(places) || !hdf5::exists(hdf5::open_file(*found), name)) {
      throw InputError(dataset.place(), ": some of its frames are in ", name, " of ", stored.string(),
                       ", which is missing");
    }
    files.push_back(*found);
  }
  return files;
}

class Hdf5Frames final : public Frames {
 public:
  Hdf5Frames(hid_t file, std::string const& name, std::vector<hsize_t> chosen)
      : dataset_(file, name), chosen_(std::move(chosen)) {
    auto const& shape = dataset_.shape();
    if (shape.size() != 2 && shape.size() != 3) {
      throw InputError(dataset_.place(), ": has ", shape.size(),
                       " axes, but frames have 3: frame, row and column");
    }
    hsize_t const frames = shape.size() == 3 ? shape[0] : 1;
    hsize_t const rows = shape[shape.size() - 2];
    if (frames > max_angles || rows > max_columns || shape.back() > max_columns || rows * shape.back() == 0) {
      throw InputError(dataset_.place(), ": has ", frames, " frames of ", rows, " x ", shape.back(),
                       "; use up to ", max_angles, " frames with sides of 1 to ", max_columns);
    }
    if (chosen_.empty()) {
      chosen_.resize(frames);
      std::iota(chosen_.begin(), chosen_.end(), 0);
    }
    Handle const type(H5Dget_type(dataset_.id()));
    H5T_class_t const kind = H5Tget_class(type);
    if (kind != H5T_INTEGER && kind != H5T_FLOAT)
      throw InputError(dataset_.place(), ": does not hold numbers");
    layout_ = {
        .count = static_cast<int>(chosen_.size()),
        .rows = static_cast<int>(rows),
        .columns = static_cast<int>(shape.back()),
        .sixteen_bit = kind == H5T_INTEGER && H5Tget_size(type) <= 2 && H5Tget_sign(type) == H5T_SGN_NONE,
        .files = {file_of(file), file_of(dataset_.id())}};

    Handle const properties(H5Dget_create_plist(dataset_.id()));
    if (H5Pget_layout(properties) == H5D_CHUNKED) {
      hsize_t chunk[3] = {};
      H5Pget_chunk(properties, 3, chunk);
      // Without a filter, a chunk too large for the library's cache is read only in part.
      constexpr hsize_t cache_bytes = 1 << 20;
      hsize_t const bytes =
          std::accumulate(chunk, chunk + shape.size(), hsize_t{H5Tget_size(type)}, std::multiplies());
      if (H5Pget_nfilters(properties) > 0 || bytes <= cache_bytes)
        layout_.rows_per_block = std::min(chunk[shape.size() - 2], rows);
    } else if (H5Pget_layout(properties) == H5D_VIRTUAL) {
      layout_.rows_per_block = layout_.rows;
      for (Path const& source : virtual_sources(dataset_, properties)) layout_.files.push_back(source);
    }
  }

  void read(int first_row, int rows, std::byte* samples) override {
    // The library keeps this setting for each thread.
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    for (std::size_t first = 0, end = 1; first < chosen_.size(); first = end++) {
      while (end < chosen_.size() && chosen_[end] == chosen_[end - 1] + 1) ++end;
      std::vector<hsize_t> start = {chosen_[first], static_cast<hsize_t>(first_row), 0};
      std::vector<hsize_t> count = {end - first, static_cast<hsize_t>(rows),
                                    static_cast<hsize_t>(layout_.columns)};
      if (dataset_.shape().size() == 2) {
        start.erase(start.begin());
        count.erase(count.begin());
      }
      dataset_.read(start, count, layout_.sixteen_bit ? H5T_NATIVE_UINT16 : H5T_NATIVE_FLOAT,
                    samples + first * rows * layout_.row_bytes());
    }
  }

 private:
  hdf5::Dataset dataset_;
  std::vector<hsize_t> chosen_;
};

}  // namespace

std::unique_ptr<Frames> open_hdf5_frames(hid_t file, std::string const& name, std::vector<hsize_t> chosen) {
  auto frames = std::make_unique<Hdf5Frames>(file, name, std::move(chosen));
  if (frames->layout().count == 0) return nullptr;
  return frames;
}

std::string text_attribute(hid_t object, char const* name) {
  if (H5Aexists(object, name) <= 0) return {};
  Handle const attribute(H5Aopen(object, name, H5P_DEFAULT));
  Handle const type(H5Aget_type(attribute));
  Handle const space(H5Aget_space(attribute));
  if (H5Tget_class(type) != H5T_STRING || H5Sget_simple_extent_npoints(space) != 1) return {};
  std::string value(H5Tget_size(type), '\0');
  if (H5Tis_variable_str(type) > 0) {
    char* characters = nullptr;
    if (H5Aread(attribute, type, static_cast<void*>(&characters)) < 0 || characters == nullptr) return {};
    value = characters;
    H5free_memory(characters);
  } else if (H5Aread(attribute, type, value.data()) < 0) {
    return {};
  }
  return lowercase(trimmed(value.substr(0, value.find('\0'))));
}

}  // namespace kodet::tomo
