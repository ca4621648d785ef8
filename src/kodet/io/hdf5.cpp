#include <algorithm>

#include <kodet/backends/backend.hpp>
#include <kodet/core/error.hpp>
#include <kodet/core/version.hpp>
#include <kodet/io/hdf5.hpp>

namespace kodet::hdf5 {
namespace {

// The library would print its whole error stack; kodet throws one message instead.
void silence_library() { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

std::string innermost_error() {
  std::string reason;
  auto const keep_first = [](unsigned, H5E_error2_t const* error, void* data) -> herr_t {
    auto& kept = *static_cast<std::string*>(data);
    // The search for a filter's plug-in fails first, but the error above it names the filter.
    if (kept.empty() && error->maj_num != H5E_PLUGIN) kept = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &reason);
  // A system call's failure comes wrapped in a dump of its arguments.
  std::string const marker = "error message = '";
  if (auto const found = reason.find(marker); found != std::string::npos) {
    reason.erase(0, found + marker.size());
    reason.erase(std::min(reason.find('\''), reason.size()));
  }
  return reason;
}

std::string file_name(hid_t object) {
  std::string name(std::max<ssize_t>(H5Fget_name(object, nullptr, 0), 0), '\0');
  H5Fget_name(object, name.data(), name.size() + 1);
  return name;
}

}  // namespace

void Handle::close() { check_write(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

hid_t check_read(hid_t result, std::string const& place) {
  if (result < 0) throw InputError(place, ": ", innermost_error());
  return result;
}

hid_t check_write(hid_t result) {
  if (result < 0) throw WriteError(innermost_error());
  return result;
}

Handle create_file(Path const& path, std::string const& format, int format_version) {
  silence_library();
  Handle file(check_write(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)));
  write_attribute(file, "format", format);
  write_attribute(file, "format_version", format_version);
  write_attribute(file, "kodet_version", version());
  write_attribute(file, "kokkos_version", kokkos_version());
  return file;
}

Handle create_group(hid_t parent, std::string const& name) {
  return Handle(check_write(H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
}

Handle create_dataset(hid_t parent, std::string const& name, hid_t type, std::vector<hsize_t> const& shape,
                      hid_t properties) {
  Handle const space(check_write(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr)));
  return Handle(
      check_write(H5Dcreate2(parent, name.c_str(), type, space, H5P_DEFAULT, properties, H5P_DEFAULT)));
}

void write_attribute(hid_t object, std::string const& name, hid_t type, void const* value) {
  Handle const space(H5Screate(H5S_SCALAR));
  Handle const attribute(
      check_write(H5Acreate2(object, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT)));
  check_write(H5Awrite(attribute, type, value));
}

void write_attribute(hid_t object, std::string const& name, std::string const& value) {
  Handle const type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  char const* characters = value.c_str();
  write_attribute(object, name, type, &characters);
}

Handle open_file(Path const& path) {
  require_readable(path);
  silence_library();
  return Handle(check_read(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT),
                           path.string() + ": not readable as HDF5"));
}

bool exists(hid_t parent, std::string const& name) {
  return H5Oexists_by_name(parent, name.c_str(), H5P_DEFAULT) > 0;
}

Dataset::Dataset(hid_t parent, std::string const& name) : place_(file_name(parent) + ": " + name) {
  if (!exists(parent, name)) throw InputError(place_, ": there is no such dataset");
  handle_ = Handle(check_read(H5Dopen2(parent, name.c_str(), H5P_DEFAULT), place_));
  Handle const space(check_read(H5Dget_space(handle_), place_));
  shape_.resize(check_read(H5Sget_simple_extent_ndims(space), place_));
  H5Sget_simple_extent_dims(space, shape_.data(), nullptr);
}

void Dataset::read(std::vector<hsize_t> const& start, std::vector<hsize_t> const& count, hid_t type,
                   void* values) const {
  if (std::ranges::find(count, 0) != count.end()) return;
  Handle const stored(H5Dget_space(handle_));
  check_read(H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr),
             place_);
  Handle const block(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
  check_read(H5Dread(handle_, type, block, stored, H5P_DEFAULT, values), place_);
}

}  // namespace kodet::hdf5
