#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <hdf5.h>

#include <kodet/io/file.hpp>

/// Ownership and error messages for HDF5's C interface. A failure while reading is an InputError, and
/// one while writing is a std::runtime_error.
namespace kodet::hdf5 {

/// Keeps the library from printing its error stack on this thread; kodet throws one message instead.
void silence_library();

/// Owns an identifier of any kind.
class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(*this);
  }
  /// Every call on a handle passes through here, on whichever thread it is made.
  operator hid_t() const {
    silence_library();
    return id_;
  }

  /// Closes now, and throws if what was written could not be flushed.
  void close();

 private:
  hid_t id_ = H5I_INVALID_HID;
};

/// These pass a call's result through, or throw with the library's reason.
hid_t check_read(hid_t result, std::string const& place);
hid_t check_write(hid_t result);

template <class T>
hid_t native_type() {
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  if constexpr (sizeof(T) == 1) return std::is_signed_v<T> ? H5T_NATIVE_INT8 : H5T_NATIVE_UINT8;
  if constexpr (sizeof(T) == 2) return std::is_signed_v<T> ? H5T_NATIVE_INT16 : H5T_NATIVE_UINT16;
  if constexpr (sizeof(T) == 4) return std::is_signed_v<T> ? H5T_NATIVE_INT32 : H5T_NATIVE_UINT32;
  return std::is_signed_v<T> ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
}

/// A new file whose root attributes give its `format`, `format_version` and the versions of kodet and Kokkos.
Handle create_file(Path const& path, std::string const& format, int format_version);
Handle create_group(hid_t parent, std::string const& name);
Handle create_dataset(hid_t parent, std::string const& name, hid_t type, std::vector<hsize_t> const& shape,
                      hid_t properties = H5P_DEFAULT);

void write_attribute(hid_t object, std::string const& name, hid_t type, void const* value);
void write_attribute(hid_t object, std::string const& name, std::string const& value);
template <class T>
  requires std::is_arithmetic_v<T>
void write_attribute(hid_t object, std::string const& name, T value) {
  write_attribute(object, name, native_type<T>(), &value);
}

/// Whether an ordinary file has HDF5's signature, whatever its name.
bool is_hdf5(Path const& path);
Handle open_file(Path const& path);
/// Whether `name`, which may be a path, leads to an object.
bool exists(hid_t parent, std::string const& name);

/// The text that get(buffer, size) writes, as the library's calls for names do.
template <class Get>
std::string name_from(Get const& get) {
  std::string name(std::max<ssize_t>(get(nullptr, 0), 0), '\0');
  get(name.data(), name.size() + 1);
  return name;
}

Path file_of(hid_t object);

/// An attribute's text in lower case; empty if there is none or it is not one string.
std::string text_attribute(hid_t object, char const* name);

/// A dataset open for reading. Reads convert from whichever numeric type is stored.
class Dataset {
 public:
  Dataset(hid_t parent, std::string const& name);

  hid_t id() const { return handle_; }
  std::vector<hsize_t> const& shape() const { return shape_; }
  /// "FILE: NAME", to begin a message.
  std::string const& place() const { return place_; }

  /// Its attribute `units` or `unit`.
  std::string units() const;

  /// The shape of its chunks; empty if it has none.
  std::vector<hsize_t> chunk_shape() const;

  /// Whether the file holds data for the start of this row of the first axis. Where it does not, as after a
  /// writer was cut short, the library would read zeros.
  bool is_written(hsize_t row) const;

  /// Reads the block of `count` elements on each axis that begins at `start`.
  void read(std::vector<hsize_t> const& start, std::vector<hsize_t> const& count, hid_t type,
            void* values) const;

  /// Reads `count` whole rows of the first axis.
  template <class T>
  std::vector<T> read_rows(hsize_t first, hsize_t count) const {
    std::vector<hsize_t> start(shape_.size(), 0);
    std::vector<hsize_t> block = shape_;
    start.at(0) = first;
    block.at(0) = count;
    std::size_t size = 1;
    for (hsize_t const extent : block) size *= extent;
    std::vector<T> values(size);
    read(start, block, native_type<T>(), values.data());
    return values;
  }

 private:
  void require_filters() const;

  std::string place_;
  Handle handle_;
  std::vector<hsize_t> shape_;
};

}  // namespace kodet::hdf5
