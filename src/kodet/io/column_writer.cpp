#include <algorithm>
#include <array>
#include <bit>

#include <kodet/core/blocks.hpp>
#include <kodet/io/column_writer.hpp>

namespace kodet::hdf5 {

void write_block(hid_t dataset, std::vector<hsize_t> const& start, std::vector<hsize_t> const& count,
                 hid_t type, void const* values) {
  Handle const stored(H5Dget_space(dataset));
  check_write(H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  Handle const block(H5Screate_simple(H5Sget_simple_extent_ndims(stored), count.data(), nullptr));
  check_write(H5Dwrite(dataset, type, block, stored, H5P_DEFAULT, values));
}

void GrowingDataset::create(hsize_t first_rows) {
  int const rank = width_ == 1 ? 1 : 2;
  std::array<hsize_t, 2> const empty{0, width_};
  std::array<hsize_t, 2> const limit{H5S_UNLIMITED, width_};
  // Each chunk costs a system call, and the last one takes its whole size on the disk.
  std::array<hsize_t, 2> const chunk{std::clamp<hsize_t>(std::bit_floor(first_rows), 1 << 14, 1 << 18),
                                     width_};
  Handle const space(H5Screate_simple(rank, empty.data(), limit.data()));
  Handle const properties(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_chunk(properties, rank, chunk.data());
  // With nothing to fill and no cache, values go from the caller's memory straight to the file.
  H5Pset_fill_time(properties, H5D_FILL_TIME_NEVER);
  Handle const access(H5Pcreate(H5P_DATASET_ACCESS));
  H5Pset_chunk_cache(access, 0, 0, H5D_CHUNK_CACHE_W0_DEFAULT);
  dataset_ =
      Handle(check_write(H5Dcreate2(parent_, name_.c_str(), type_, space, H5P_DEFAULT, properties, access)));
  if (!units_.empty()) write_attribute(dataset_, "units", units_);
}

void GrowingDataset::close() {
  if (rows_ == 0) create(0);
  dataset_.close();
}

void GrowingDataset::append(void const* values, hsize_t rows) {
  if (rows == 0) return;
  if (rows_ == 0) create(rows);
  std::array<hsize_t, 2> const size{rows_ + rows, width_};
  check_write(H5Dset_extent(dataset_, size.data()));
  write_block(dataset_, {rows_, 0}, {rows, width_}, type_, values);
  rows_ += rows;
}

Columns::Columns(hid_t parent, std::string const& name, std::size_t record_bytes)
    : group_(create_group(parent, name)), record_bytes_(record_bytes) {}

void Columns::add(GrowingDataset dataset, std::size_t offset, std::size_t bytes, Pick pick) {
  columns_.push_back({std::move(dataset), offset, bytes, pick});
}

void Columns::append(std::span<std::byte const> records, WriteQueue& queue) {
  std::size_t const rows = records.size() / record_bytes_;
  if (rows == 0) return;
  for (Column& column : columns_) column.picked.resize(std::max(column.picked.size(), rows * column.bytes));

  // In blocks that stay in cache while each of their columns is picked out.
  constexpr std::size_t block = 1 << 12;
  for_each_block(rows, block, [&](std::size_t first, std::size_t end) {
    for (Column& column : columns_)
      column.pick(&records[first * record_bytes_ + column.offset], end - first,
                  &column.picked[first * column.bytes]);
  });

  if (writing_.valid()) writing_.get();
  for (Column& column : columns_) column.picked.swap(column.being_written);
  auto const write = [columns = std::span(columns_), rows] {
    for (Column& column : columns) column.dataset.append(column.being_written.data(), rows);
  };
  writing_ = queue.add(write, rows > 8 * block);
}

void Columns::close() {
  for (Column& column : columns_) column.dataset.close();
  group_.close();
}

}  // namespace kodet::hdf5
