#include <algorithm>
#include <cstdio>
#include <map>

#include <kodet/backends/backend.hpp>
#include <kodet/core/error.hpp>
#include <kodet/core/version.hpp>
#include <kodet/io/hdf5.hpp>
#include <kodet/io/text.hpp>

namespace kodet::hdf5 {
namespace {

std::string innermost_error() {
  std::string reason;
  auto const keep_first = [](unsigned, H5E_error2_t const* error, void* data) -> herr_t {
    auto& kept = *static_cast<std::string*>(data);
    // The search for a filter's plug-in fails first, but the error above it says more.
    if (kept.empty() && error->maj_num != H5E_PLUGIN) kept = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &reason);
  // HDF5 1.10 does not free the errors of a thread that ends.
  H5Eclear2(H5E_DEFAULT);
  // A system call's failure comes wrapped in a dump of its arguments.
  std::string const marker = "error message = '";
  if (auto const found = reason.find(marker); found != std::string::npos) {
    reason.erase(0, found + marker.size());
    reason.erase(std::min(reason.find('\''), reason.size()));
  }
  return reason;
}

/// Those of the plug-ins that detectors use; a file may hold a filter's number alone.
std::string filter_name(H5Z_filter_t filter) {
  static std::map<H5Z_filter_t, std::string> const names{
      {307, "bzip2"},        {32000, "LZF"}, {32001, "Blosc"},     {32004, "LZ4"},
      {32008, "bitshuffle"}, {32013, "ZFP"}, {32015, "Zstandard"}, {32026, "Blosc2"}};
  auto const found = names.find(filter);
  return text(filter, found == names.end() ? "" : " (" + found->second + ")");
}

}  // namespace

void silence_library() { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

void Handle::close() {
  silence_library();
  check_write(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID)));
}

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
  // A file that was truncated, even an empty one, is flushed when it closes on ext4: at half a second a GB.
  std::remove(path.c_str());
  Handle file(check_write(H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT)));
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
  write_attribute(object, name, type, static_cast<void const*>(&characters));
}

bool is_hdf5(Path const& path) {
  silence_library();
  return is_regular_file(path) && H5Fis_hdf5(path.c_str()) > 0;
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

Path file_of(hid_t object) {
  return name_from([&](char* to, std::size_t size) { return H5Fget_name(object, to, size); });
}

std::string text_attribute(hid_t object, char const* name) {
  if (H5Aexists(object, name) <= 0) return {};
  Handle const attribute(H5Aopen(object, name, H5P_DEFAULT));
  Handle const type(H5Aget_type(attribute));
  Handle const space(H5Aget_space(attribute));
  if (H5Tget_class(type) != H5T_STRING || H5Sget_simple_extent_npoints(space) != 1) return {};
  std::string value(H5Tget_size(type), '\0');
  if (H5Tis_variable_str(type) > 0) {
    char* characters = nullptr;
    if (H5Aread(attribute, type, static_cast<void*>(&characters)) < 0 || characters == nullptr) return {};
    value = characters;
    H5free_memory(characters);
  } else if (H5Aread(attribute, type, value.data()) < 0) {
    return {};
  }
  return lowercase(trimmed(value.substr(0, value.find('\0'))));
}

Dataset::Dataset(hid_t parent, std::string const& name) : place_(file_of(parent).string() + ": " + name) {
  if (!exists(parent, name)) throw InputError(place_, ": there is no such dataset");
  handle_ = Handle(check_read(H5Dopen2(parent, name.c_str(), H5P_DEFAULT), place_));
  Handle const space(check_read(H5Dget_space(handle_), place_));
  shape_.resize(check_read(H5Sget_simple_extent_ndims(space), place_));
  H5Sget_simple_extent_dims(space, shape_.data(), nullptr);
}

std::string Dataset::units() const {
  std::string const plural = text_attribute(handle_, "units");
  return plural.empty() ? text_attribute(handle_, "unit") : plural;
}

std::vector<hsize_t> Dataset::chunk_shape() const {
  Handle const properties(H5Dget_create_plist(handle_));
  if (H5Pget_layout(properties) != H5D_CHUNKED) return {};
  std::vector<hsize_t> chunk(shape_.size());
  check_read(H5Pget_chunk(properties, static_cast<int>(chunk.size()), chunk.data()), place_);
  return chunk;
}

bool Dataset::is_written(hsize_t row) const {
  std::vector<hsize_t> const chunk = chunk_shape();
  if (chunk.empty())
    return H5Pget_layout(Handle(H5Dget_create_plist(handle_))) == H5D_VIRTUAL ||
           H5Dget_storage_size(handle_) > 0;
  std::vector<hsize_t> corner(chunk.size(), 0);
  corner[0] = row / chunk[0] * chunk[0];
  hsize_t bytes = 0;
  return H5Dget_chunk_storage_size(handle_, corner.data(), &bytes) >= 0 && bytes > 0;
}

void Dataset::require_filters() const {
  Handle const properties(H5Dget_create_plist(handle_));
  for (int i = 0; i < H5Pget_nfilters(properties); ++i) {
    H5Z_filter_t const filter = H5Pget_filter2(properties, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    throw InputError(place_, ": needs the compression filter ", filter_name(filter),
                     "; install its plug-in, and name the folder in HDF5_PLUGIN_PATH");
  }
}

void Dataset::read(std::vector<hsize_t> const& start, std::vector<hsize_t> const& count, hid_t type,
                   void* values) const {
  if (std::ranges::find(count, 0) != count.end()) return;
  Handle const stored(H5Dget_space(handle_));
  check_read(H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr),
             place_);
  Handle const block(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
  if (H5Dread(handle_, type, block, stored, H5P_DEFAULT, values) >= 0) return;
  std::string const reason = innermost_error();
  require_filters();
  H5T_class_t const kind = H5Tget_class(Handle(H5Dget_type(handle_)));
  throw InputError(place_, ": ", kind == H5T_INTEGER || kind == H5T_FLOAT ? reason : "does not hold numbers");
}

}  // namespace kodet::hdf5
