#include <algorithm>
#include <numeric>

#include <kodet/core/error.hpp>
#include <kodet/io/tomo/deflated_frames.hpp>
#include <kodet/io/tomo/hdf5_frames.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {
namespace {

using hdf5::file_of;
using hdf5::Handle;
using hdf5::name_from;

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
    if ((stored.string() + name).contains('%')) continue;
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
    if (std::vector<hsize_t> const chunk = dataset_.chunk_shape(); !chunk.empty()) {
      deflated_ = DeflatedFrames::of(dataset_);
      // Without a filter, a chunk too large for the library's cache is read only in part.
      constexpr hsize_t cache_bytes = 1 << 20;
      hsize_t const bytes =
          std::accumulate(chunk.begin(), chunk.end(), hsize_t{H5Tget_size(type)}, std::multiplies());
      if (H5Pget_nfilters(properties) > 0 || bytes <= cache_bytes)
        layout_.rows_per_block = std::min(chunk[shape.size() - 2], rows);
    } else if (H5Pget_layout(properties) == H5D_VIRTUAL) {
      layout_.rows_per_block = layout_.rows;
      for (Path const& source : virtual_sources(dataset_, properties)) layout_.files.push_back(source);
    }
  }

  void read(int first_row, int rows, std::byte* samples) override {
    hid_t const type = layout_.sixteen_bit ? H5T_NATIVE_UINT16 : H5T_NATIVE_FLOAT;
    if (deflated_ && deflated_->read(chosen_, first_row, rows, type, samples)) return;
    for (std::size_t first = 0, end = 1; first < chosen_.size(); first = end++) {
      while (end < chosen_.size() && chosen_[end] == chosen_[end - 1] + 1) ++end;
      std::vector<hsize_t> start = {chosen_[first], static_cast<hsize_t>(first_row), 0};
      std::vector<hsize_t> count = {end - first, static_cast<hsize_t>(rows),
                                    static_cast<hsize_t>(layout_.columns)};
      if (dataset_.shape().size() == 2) {
        start.erase(start.begin());
        count.erase(count.begin());
      }
      dataset_.read(start, count, type, samples + first * rows * layout_.row_bytes());
    }
  }

  void require_written() const override {
    for (hsize_t const frame : chosen_) {
      if (dataset_.is_written(frame)) continue;
      throw InputError(dataset_.place(), ": frame ", frame,
                       " was never written; the scan may have been cut short");
    }
  }

 private:
  hdf5::Dataset dataset_;
  std::optional<DeflatedFrames> deflated_;
  std::vector<hsize_t> chosen_;
};

}  // namespace

std::unique_ptr<Frames> open_hdf5_frames(hid_t file, std::string const& name, std::vector<hsize_t> chosen) {
  auto frames = std::make_unique<Hdf5Frames>(file, name, std::move(chosen));
  if (frames->layout().count == 0) return nullptr;
  return frames;
}

}  // namespace kodet::tomo
