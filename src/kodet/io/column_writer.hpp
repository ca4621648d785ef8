#pragma once

#include <cstring>

#include <kodet/core/vec3.hpp>
#include <kodet/io/hdf5.hpp>
#include <kodet/io/write_queue.hpp>

namespace kodet::hdf5 {

/// Writes the block of `count` elements on each axis that begins at `start`.
void write_block(hid_t dataset, std::vector<hsize_t> const& start, std::vector<hsize_t> const& count,
                 hid_t type, void const* values);

/// A dataset that grows along its first axis, with `width` values to a row. It is made at the first append(),
/// or else by close(); `parent` must stay open until then.
class GrowingDataset {
 public:
  GrowingDataset(hid_t parent, std::string name, hid_t type, hsize_t width, std::string units)
      : parent_(parent), name_(std::move(name)), units_(std::move(units)), type_(type), width_(width) {}

  void append(void const* values, hsize_t rows);
  void close();

 private:
  void create(hsize_t first_rows);

  hid_t parent_;
  std::string name_, units_;
  hid_t type_;
  hsize_t width_;
  Handle dataset_;
  hsize_t rows_ = 0;
};

/// A group with one dataset for each member of some records. The queue that it is given must have ended its
/// writes before it is closed or destroyed.
class Columns {
 public:
  /// Copies one member of each record to `values`.
  using Pick = void (*)(std::byte const* member, std::size_t records, std::byte* values);

  Columns(hid_t parent, std::string const& name, std::size_t record_bytes);

  hid_t group() const { return group_; }
  void add(GrowingDataset dataset, std::size_t offset, std::size_t bytes, Pick pick);
  void append(std::span<std::byte const> records, WriteQueue& queue);
  void close();

 private:
  struct Column {
    GrowingDataset dataset;
    std::size_t offset, bytes;
    Pick pick;
    std::vector<std::byte> picked{}, being_written{};
  };

  Handle group_;
  std::size_t record_bytes_;
  std::vector<Column> columns_;
  std::shared_future<void> writing_;
};

/// Columns for the members of `Record`.
template <class Record>
class ColumnWriter {
 public:
  ColumnWriter(hid_t parent, std::string const& name) : columns_(parent, name, sizeof(Record)) {}

  hid_t group() const { return columns_.group(); }

  template <class T>
  void add(std::string const& name, T Record::* member, std::string const& units = "") {
    add_column<T, 1>(name, offset_of(member), units);
  }
  template <class T>
  void add(std::string const& name, Vec3<T> Record::* member, std::string const& units = "") {
    add_column<T, 3>(name, offset_of(member), units);
  }

  void append(std::span<Record const> records, WriteQueue& queue) {
    columns_.append(std::as_bytes(records), queue);
  }
  void close() { columns_.close(); }

 private:
  template <std::size_t Bytes>
  static void pick(std::byte const* member, std::size_t records, std::byte* values) {
    for (std::size_t i = 0; i < records; ++i)
      std::memcpy(values + i * Bytes, member + i * sizeof(Record), Bytes);
  }

  template <class T>
  static std::size_t offset_of(T Record::* member) {
    Record const record{};
    return reinterpret_cast<char const*>(&(record.*member)) - reinterpret_cast<char const*>(&record);
  }

  template <class T, std::size_t Width>
  void add_column(std::string const& name, std::size_t offset, std::string const& units) {
    columns_.add(GrowingDataset(group(), name, native_type<T>(), Width, units), offset, Width * sizeof(T),
                 pick<Width * sizeof(T)>);
  }

  Columns columns_;
};

}  // namespace kodet::hdf5
