#include <kodet/core/math.hpp>
#include <kodet/io/tomo/chunk_reader.hpp>

namespace kodet::tomo {

ChunkReader::ChunkReader(Scan& scan, Preparation const& preparation)
    : parts_{&scan.projections, &scan.flats, &scan.darks},
      detector_rows_(scan.projections->layout().rows),
      binning_(preparation.binning),
      margin_(margin_rows(preparation)) {}

int ChunkReader::rows_for(int slices) const { return min(slices * binning_ + 2 * margin_, detector_rows_); }

RowRange ChunkReader::with_margins(RowRange rows) const {
  return {max(rows.first - margin_, 0), min(rows.end + margin_, detector_rows_)};
}

std::size_t ChunkReader::row_bytes() const {
  std::size_t bytes = 0;
  for (auto const* part : parts_)
    bytes += *part ? (*part)->layout().row_bytes() * (*part)->layout().count : 0;
  return bytes;
}

std::size_t ChunkReader::buffer_bytes(int slices) const { return 2 * row_bytes() * rows_for(slices); }

int ChunkReader::reserve(int slices, RowRange rows, std::size_t spare_bytes) {
  reserved_rows_ = rows_for(slices);
  RowRange const needed = with_margins(rows);
  int const block = (*parts_[0])->layout().rows_per_block;
  if (block <= reserved_rows_) return 1;
  int const held = min<std::size_t>(spare_bytes / row_bytes(), min(4 * block, needed.count()));
  if (held > reserved_rows_) {
    for (auto* part : parts_) {
      if (*part) *part = read_ahead(std::move(*part), held, needed.first, needed.end);
    }
  }
  int const advance = max(held - 2 * margin_, slices * binning_);
  return held == needed.count() ? 1 : divide_up(min(block, rows.count()), advance);
}

Chunk ChunkReader::read(int first_row, int slices) {
  RowRange const rows = with_margins({first_row, first_row + slices * binning_});
  current_ = 1 - current_;
  auto const read_part = [&](int index) -> Samples {
    Frames* const frames = parts_[index]->get();
    if (frames == nullptr) return {};
    FrameLayout const& layout = frames->layout();
    auto& buffer = buffers_[current_][index];
    buffer.resize(layout.row_bytes() * layout.count * reserved_rows_);
    frames->read(rows.first, rows.count(), buffer.data());
    std::size_t const count = static_cast<std::size_t>(layout.count) * rows.count() * layout.columns;
    if (layout.sixteen_bit) return std::span(reinterpret_cast<std::uint16_t const*>(buffer.data()), count);
    return std::span(reinterpret_cast<float const*>(buffer.data()), count);
  };
  return {rows.count(), first_row - rows.first, slices, read_part(0), read_part(1), read_part(2)};
}

}  // namespace kodet::tomo
