#include <algorithm>
#include <cmath>

#include <kodet/core/blocks.hpp>
#include <kodet/io/records.hpp>

namespace kodet {

Records::Records(Path const& path, std::string const& group, Field const& required)
    : path_(path), group_(text('/', group, '/')) {
  require_readable(path);
  if (hdf5::is_hdf5(path) || extension_of(path) == ".h5" || extension_of(path).starts_with(".hdf")) {
    file_ = hdf5::open_file(path);
    hdf5::Dataset const dataset(file_, group_ + required.dataset);
    size_ = dataset.shape().empty() ? 0 : dataset.shape()[0];
    if (size_ > 0 && !dataset.is_written(size_ - 1))
      throw InputError(dataset.place(), ": has ", size_, " rows, but the last was never written");
  } else {
    table_ = std::make_unique<Table>(path);
    size_ = table_->rows();
  }
  read(required, 0, 0);
}

bool Records::has(Field const& field) const {
  if (!table_) return hdf5::exists(file_, group_ + field.dataset);
  return std::ranges::any_of(field.columns,
                             [&](std::string const& name) { return table_->find_column(name).has_value(); });
}

std::optional<std::uint64_t> Records::attribute(std::string const& name) const {
  if (table_ || H5Aexists(file_, name.c_str()) <= 0) return std::nullopt;
  std::string const place = text(path_.string(), ": attribute ", name);
  hdf5::Handle const stored(hdf5::check_read(H5Aopen(file_, name.c_str(), H5P_DEFAULT), place));
  if (H5Sget_simple_extent_npoints(hdf5::Handle(H5Aget_space(stored))) != 1)
    throw InputError(place, ": must be one number");
  std::uint64_t value = 0;
  hdf5::check_read(H5Aread(stored, H5T_NATIVE_UINT64, &value), place);
  return value;
}

std::vector<double> Records::read(Field const& field, std::size_t first, std::size_t count) const {
  std::size_t const width = field.columns.size();
  if (!table_) {
    hdf5::Dataset const dataset(file_, group_ + field.dataset);
    if (dataset.shape() != std::vector<hsize_t>{size_, width} &&
        (width > 1 || dataset.shape() != std::vector<hsize_t>{size_})) {
      throw InputError(dataset.place(), ": must have the shape (", size_, width == 1 ? "" : text(", ", width),
                       ")");
    }
    double const factor =
        at_place(dataset.place(), [&] { return Unit(dataset.units()).factor(field.quantity); });
    std::vector<double> values = dataset.read_rows<double>(first, count);
    for (double& value : values) value *= factor;
    return values;
  }
  std::vector<double> values(count * width);
  for (std::size_t component = 0; component < width; ++component) {
    std::size_t const column = table_->column(field.columns[component]);
    for_each_in_blocks(count, Table::block_rows, [&](std::size_t i) {
      values[i * width + component] = table_->finite_number(first + i, column, field.quantity);
    });
  }
  return values;
}

std::vector<std::uint32_t> Records::read_indices(Field const& field, std::size_t first,
                                                 std::size_t count) const {
  std::vector<std::uint32_t> indices;
  for (double const value : read(field, first, count)) {
    if (!(value >= 0 && value < 0x1p32 && value == std::floor(value))) {
      throw InputError(path_.string(), ": ", field.dataset, " is ", value, " in record ",
                       first + indices.size(), "; it must be a whole number from 0 to 2^32 - 1");
    }
    indices.push_back(static_cast<std::uint32_t>(value));
  }
  return indices;
}

}  // namespace kodet
