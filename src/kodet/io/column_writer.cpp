#include <array>

#include <kodet/io/column_writer.hpp>

namespace kodet::hdf5 {

void write_block(hid_t dataset, std::vector<hsize_t> const& start, std::vector<hsize_t> const& count,
                 hid_t type, void const* values) {
  Handle const stored(H5Dget_space(dataset));
  check_write(H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  Handle const block(H5Screate_simple(H5Sget_simple_extent_ndims(stored), count.data(), nullptr));
  check_write(H5Dwrite(dataset, type, block, stored, H5P_DEFAULT, values));
}

GrowingDataset::GrowingDataset(hid_t parent, std::string const& name, hid_t type, hsize_t width,
                               std::string const& units)
    : type_(type), width_(width) {
  int const rank = width == 1 ? 1 : 2;
  std::array<hsize_t, 2> const empty{0, width};
  std::array<hsize_t, 2> const limit{H5S_UNLIMITED, width};
  std::array<hsize_t, 2> const chunk{1 << 14, width};
  Handle const space(H5Screate_simple(rank, empty.data(), limit.data()));
  Handle const properties(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_chunk(properties, rank, chunk.data());
  dataset_ = Handle(
      check_write(H5Dcreate2(parent, name.c_str(), type, space, H5P_DEFAULT, properties, H5P_DEFAULT)));
  if (!units.empty()) write_attribute(dataset_, "units", units);
}

void GrowingDataset::append(void const* values, hsize_t rows) {
  if (rows == 0) return;
  std::array<hsize_t, 2> const size{rows_ + rows, width_};
  check_write(H5Dset_extent(dataset_, size.data()));
  write_block(dataset_, {rows_, 0}, {rows, width_}, type_, values);
  rows_ += rows;
}

}  // namespace kodet::hdf5
