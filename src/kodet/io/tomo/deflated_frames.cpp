#include <atomic>
#include <mutex>

#include <zlib.h>

#include <kodet/io/tomo/deflated_frames.hpp>
#include <kodet/io/tomo/readers.hpp>

namespace kodet::tomo {
namespace {

/// The library may be built without locks of its own.
std::mutex library_mutex;

/// The chunks that hold some rows of some frames, by their first frame, row and column.
struct ChunkGrid {
  std::vector<hsize_t> frames, rows, columns;

  std::size_t size() const { return frames.size() * rows.size() * columns.size(); }
  std::array<hsize_t, 3> corner(std::size_t i) const {
    return {frames[i / columns.size() / rows.size()], rows[i / columns.size() % rows.size()],
            columns[i % columns.size()]};
  }
};

std::vector<hsize_t> chunk_starts(hsize_t first, hsize_t end, hsize_t step) {
  std::vector<hsize_t> starts;
  for (hsize_t start = first / step * step; start < end; start += step) starts.push_back(start);
  return starts;
}

/// The shuffle filter stores every sample's first byte, then every second byte, and so on.
void unshuffle(std::byte const* planes, std::size_t samples, std::size_t sample_bytes, std::byte* to,
               std::size_t count) {
  for (std::size_t plane = 0; plane < sample_bytes; ++plane) {
    for (std::size_t i = 0; i < count; ++i) to[i * sample_bytes + plane] = planes[plane * samples + i];
  }
}

}  // namespace

std::optional<DeflatedFrames> DeflatedFrames::of(hdf5::Dataset const& dataset) {
  hdf5::Handle const properties(H5Dget_create_plist(dataset.id()));
  std::vector<H5Z_filter_t> filters(std::max(H5Pget_nfilters(properties), 0));
  for (std::size_t i = 0; i < filters.size(); ++i)
    filters[i] = H5Pget_filter2(properties, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
  bool const shuffled = filters == std::vector{H5Z_FILTER_SHUFFLE, H5Z_FILTER_DEFLATE};
  if (dataset.shape().size() != 3 || !(shuffled || filters == std::vector{H5Z_FILTER_DEFLATE}))
    return std::nullopt;
  return DeflatedFrames(dataset, shuffled);
}

DeflatedFrames::DeflatedFrames(hdf5::Dataset const& dataset, bool shuffled)
    : dataset_(&dataset),
      stored_type_(H5Dget_type(dataset.id())),
      stored_bytes_(H5Tget_size(stored_type_)),
      shuffled_(shuffled) {
  std::ranges::copy(dataset.chunk_shape(), chunk_.begin());
}

bool DeflatedFrames::unpack(Triple const& corner, std::vector<std::byte>& scratch) const {
  std::size_t const bytes = chunk_samples() * stored_bytes_;
  hsize_t packed = 0;
  {
    std::scoped_lock const lock(library_mutex);
    if (H5Dget_chunk_storage_size(dataset_->id(), corner.data(), &packed) < 0 || packed == 0 ||
        packed > compressBound(bytes))
      return false;
    scratch.resize(std::max<std::size_t>(scratch.size(), bytes + packed));
    std::uint32_t skipped_filters = 0;
    if (H5Dread_chunk(dataset_->id(), H5P_DEFAULT, corner.data(), &skipped_filters, &scratch[bytes]) < 0 ||
        skipped_filters != 0)
      return false;
  }
  auto* const start = reinterpret_cast<Bytef*>(scratch.data());
  uLongf unpacked = bytes;
  return uncompress(start, &unpacked, start + bytes, packed) == Z_OK && unpacked == bytes;
}

bool DeflatedFrames::read(std::vector<hsize_t> const& frames, hsize_t first_row, hsize_t rows, hid_t type,
                          std::byte* samples) const {
  hsize_t const columns = dataset_->shape()[2];
  ChunkGrid grid{
      {}, chunk_starts(first_row, first_row + rows, chunk_[1]), chunk_starts(0, columns, chunk_[2])};
  for (hsize_t const frame : frames) {
    if (grid.frames.empty() || frame >= grid.frames.back() + chunk_[0])
      grid.frames.push_back(frame / chunk_[0] * chunk_[0]);
  }
  std::size_t const sample_bytes = H5Tget_size(type);
  bool const converts = H5Tequal(stored_type_, type) <= 0;

  std::atomic<bool> failed = false;
  read_in_parallel(grid.size(), 2 * chunk_samples() * stored_bytes_,
                   [&](std::size_t index, std::vector<std::byte>& chunk) {
                     Triple const corner = grid.corner(index);
                     if (failed || !unpack(corner, chunk)) {
                       failed = true;
                       return;
                     }
                     hsize_t const top = std::max(corner[1], first_row);
                     hsize_t const height = std::min(corner[1] + chunk_[1], first_row + rows) - top;
                     hsize_t const width = std::min(chunk_[2], columns - corner[2]);
                     // One frame's wanted rows, at the chunk's full width.
                     std::size_t const count = height * chunk_[2];
                     std::vector<std::byte> band(count * std::max(stored_bytes_, sample_bytes));
                     for (auto frame = std::ranges::lower_bound(frames, corner[0]);
                          frame != frames.end() && *frame < corner[0] + chunk_[0]; ++frame) {
                       std::size_t const first =
                           ((*frame - corner[0]) * chunk_[1] + top - corner[1]) * chunk_[2];
                       if (shuffled_) {
                         unshuffle(&chunk[first], chunk_samples(), stored_bytes_, band.data(), count);
                       } else {
                         std::copy_n(&chunk[first * stored_bytes_], count * stored_bytes_, band.data());
                       }
                       if (converts) {
                         std::scoped_lock const lock(library_mutex);
                         if (H5Tconvert(stored_type_, type, count, band.data(), nullptr, H5P_DEFAULT) < 0)
                           failed = true;
                       }
                       std::size_t const target =
                           ((frame - frames.begin()) * rows + top - first_row) * columns + corner[2];
                       for (std::size_t row = 0; row < height; ++row) {
                         std::copy_n(&band[row * chunk_[2] * sample_bytes], width * sample_bytes,
                                     samples + (target + row * columns) * sample_bytes);
                       }
                     }
                   });
  return !failed;
}

}  // namespace kodet::tomo
