#pragma once

#include <memory>

#include <kodet/core/error.hpp>
#include <kodet/io/hdf5.hpp>
#include <kodet/io/table.hpp>

namespace kodet {

/// Named columns of equal length: a group's datasets in an HDF5 file, or the columns of a text table.
class Records {
 public:
  /// A quantity: one dataset, or in a table one column for each of its components.
  struct Field {
    Field(char const* name, Quantity measured = Quantity::number) : Field(name, {name}, measured) {}
    Field(char const* name, std::vector<std::string> components, Quantity measured)
        : dataset(name), columns(std::move(components)), quantity(measured) {}

    std::string dataset;
    std::vector<std::string> columns;
    Quantity quantity;
  };

  /// `required` is a field that must be there, and gives the length.
  Records(Path const& path, std::string const& group, Field const& required);

  Path const& path() const { return path_; }
  std::size_t size() const { return size_; }
  bool has(Field const& field) const;

  /// A whole number that an HDF5 file holds as an attribute of its root.
  std::optional<std::uint64_t> attribute(std::string const& name) const;

  /// The field's components for `count` records, record by record and in kodet's units. Throws InputError if
  /// it is missing.
  std::vector<double> read(Field const& field, std::size_t first, std::size_t count) const;

  /// As read(), for a field of whole numbers below 2^32.
  std::vector<std::uint32_t> read_indices(Field const& field, std::size_t first, std::size_t count) const;

 private:
  Path path_;
  std::string group_;
  std::unique_ptr<Table> table_;
  hdf5::Handle file_;
  std::size_t size_ = 0;
};

}  // namespace kodet
