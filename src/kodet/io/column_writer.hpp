#pragma once

#include <algorithm>
#include <cstring>

#include <kodet/core/vec3.hpp>
#include <kodet/io/hdf5.hpp>

namespace kodet::hdf5 {

/// Writes the block of `count` elements on each axis that begins at `start`.
void write_block(hid_t dataset, std::vector<hsize_t> const& start, std::vector<hsize_t> const& count,
                 hid_t type, void const* values);

/// A dataset that grows along its first axis, with `width` values to a row.
class GrowingDataset {
 public:
  GrowingDataset(hid_t parent, std::string const& name, hid_t type, hsize_t width, std::string const& units);

  void append(void const* values, hsize_t rows);
  void close() { dataset_.close(); }

 private:
  Handle dataset_;
  hid_t type_;
  hsize_t width_;
  hsize_t rows_ = 0;
};

/// Appends records to a group that has one dataset for each of their members.
template <class Record>
class ColumnWriter {
 public:
  ColumnWriter(hid_t parent, std::string const& name) : group_(create_group(parent, name)) {}

  hid_t group() const { return group_; }

  template <class T>
  void add(std::string const& name, T Record::*member, std::string const& units = "") {
    add_column<T, 1>(name, offset_of(member), units);
  }
  template <class T>
  void add(std::string const& name, Vec3<T> Record::*member, std::string const& units = "") {
    add_column<T, 3>(name, offset_of(member), units);
  }

  void append(std::span<Record const> records) {
    // In blocks that stay in cache while each of their columns is picked out.
    constexpr std::size_t block = 1 << 16;
    for (; !records.empty(); records = records.subspan(std::min(block, records.size()))) {
      auto const part = records.first(std::min(block, records.size()));
      for (Column& column : columns_) {
        bytes_.resize(part.size() * column.bytes);
        column.pick(part, column.offset, bytes_.data());
        column.dataset.append(bytes_.data(), part.size());
      }
    }
  }

  void close() {
    for (Column& column : columns_) column.dataset.close();
    group_.close();
  }

 private:
  struct Column {
    GrowingDataset dataset;
    std::size_t offset, bytes;
    void (*pick)(std::span<Record const>, std::size_t, char*);
  };

  template <std::size_t Bytes>
  static void pick(std::span<Record const> records, std::size_t offset, char* values) {
    for (std::size_t i = 0; i < records.size(); ++i)
      std::memcpy(values + i * Bytes, reinterpret_cast<char const*>(&records[i]) + offset, Bytes);
  }

  template <class T>
  static std::size_t offset_of(T Record::*member) {
    Record const record{};
    return reinterpret_cast<char const*>(&(record.*member)) - reinterpret_cast<char const*>(&record);
  }

  template <class T, std::size_t Width>
  void add_column(std::string const& name, std::size_t offset, std::string const& units) {
    columns_.push_back({GrowingDataset(group_, name, native_type<T>(), Width, units), offset,
                        Width * sizeof(T), pick<Width * sizeof(T)>});
  }

  Handle group_;
  std::vector<Column> columns_;
  std::vector<char> bytes_;
};

}  // namespace kodet::hdf5
