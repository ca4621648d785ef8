#include <algorithm>
#include <cmath>

#include <kodet/core/error.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/tomo/hdf5_frames.hpp>
#include <kodet/io/tomo/hdf5_scan.hpp>

namespace kodet::tomo {
namespace {

std::vector<double> read_list(hdf5::Dataset const& dataset) {
  if (dataset.shape().size() != 1 || dataset.shape()[0] > max_angles) {
    throw InputError(dataset.place(), ": should be a list of up to ", max_angles, " numbers");
  }
  return dataset.read_rows<double>(0, dataset.shape()[0]);
}

StoredAngles read_angles(hid_t file, std::string const& name) {
  hdf5::Dataset const dataset(file, name);
  return {dataset.place(), read_list(dataset), Unit(dataset.units())};
}

bool wants_own_angles(ScanSource const& source) {
  return source.angles.empty() && !source.angle_step && !source.angle_range;
}

std::optional<StoredAngles> named_angles(hid_t file, ScanSource const& source) {
  if (!source.angles.starts_with('/') || !hdf5::exists(file, source.angles)) return std::nullopt;
  return read_angles(file, source.angles);
}

/// Flats at one angle are a series, which stands at the projection nearest to that angle.
std::vector<FlatSeries> series_by_angle(std::vector<double> const& flat_angles,
                                        std::vector<double> const& angles) {
  std::vector<FlatSeries> series;
  for (double const flat_angle : flat_angles) {
    double const position =
        std::ranges::min_element(angles, {}, [&](double angle) { return std::abs(angle - flat_angle); }) -
        angles.begin();
    if (series.empty() || position > series.back().position) series.push_back({0, position});
    ++series.back().frames;
  }
  return series;
}

std::optional<StoredAngles> open_data_exchange(hid_t file, std::string const& group, ScanSource const& source,
                                               Scan& scan) {
  hdf5::Dataset const data(file, group + "/data");
  if (hdf5::text_attribute(data.id(), "axes").starts_with("y:")) {
    throw InputError(data.place(), ": is stored as sinograms; save it with the axes theta:y:x");
  }
  if (data.shape().size() == 2)
    throw InputError(data.place(), ": has 2 axes, but needs 3: angle, row and column");
  auto const open = [&](char const* name) {
    return hdf5::exists(file, group + name) ? open_hdf5_frames(file, group + name) : nullptr;
  };
  scan.projections = open("/data");
  if (!scan.projections) throw InputError(data.place(), ": holds no projections");
  scan.flats = open("/data_white");
  scan.darks = open("/data_dark");

  auto angles = named_angles(file, source);
  if (wants_own_angles(source) && hdf5::exists(file, group + "/theta"))
    angles = read_angles(file, group + "/theta");
  if (!scan.flats) return angles;
  int const flats = scan.flats->layout().count;
  scan.flat_series = {{flats, 0}};
  if (angles && !angles->values.empty() && hdf5::exists(file, group + "/theta_white")) {
    hdf5::Dataset const flat_angles(file, group + "/theta_white");
    if (flat_angles.shape() == std::vector<hsize_t>{static_cast<hsize_t>(flats)}) {
      scan.flat_series = series_by_angle(read_list(flat_angles), angles->values);
    }
  }
  return angles;
}

/// A dataset, or a link that leads nowhere.
struct Item {
  std::string group;
  std::string name;
  std::vector<hsize_t> shape{};
  bool broken = false;

  std::string path() const { return group + "/" + name; }
  std::string entry() const { return group.substr(0, group.find('/', 1)); }
  bool is_list_of(std::size_t count) const { return shape.size() == 1 && shape[0] == count; }
};

void collect(hid_t file, std::string const& group, int depth, std::vector<Item>& items) {
  // Links may form loops.
  constexpr std::size_t most_items = 100000;
  std::vector<std::string> names;
  auto const keep = [](hid_t, char const* name, H5L_info_t const*, void* kept) {
    static_cast<std::vector<std::string>*>(kept)->emplace_back(name);
    return 0;
  };
  H5Literate_by_name(file, group.empty() ? "/" : group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, keep,
                     &names, H5P_DEFAULT);
  for (std::string const& name : names) {
    if (items.size() >= most_items) return;
    Item item = {group, name};
    hdf5::Handle const object(H5Oopen(file, item.path().c_str(), H5P_DEFAULT));
    item.broken = object < 0;
    if (!item.broken && H5Iget_type(object) == H5I_DATASET)
      item.shape = hdf5::Dataset(file, item.path()).shape();
    items.push_back(item);
    if (!item.broken && H5Iget_type(object) == H5I_GROUP && depth > 0)
      collect(file, item.path(), depth - 1, items);
  }
}

struct KeyedFrames {
  Item frames;
  Item key;
};

/// NeXus links one dataset into several groups, so frames of one shape in one entry count as one scan.
KeyedFrames find_keyed_frames(std::vector<Item> const& items, ScanSource const& source,
                              std::string const& wanted) {
  auto const rank = [](KeyedFrames const& found) {
    return (found.key.group == found.frames.group ? 2 : 0) + (found.key.name == "image_key_control" ? 1 : 0);
  };
  std::vector<KeyedFrames> scans;
  for (Item const& frames : items) {
    if (frames.shape.size() != 3 || !(frames.path() + "/").starts_with(wanted + "/")) continue;
    for (Item const& key : items) {
      if (key.name != "image_key" && key.name != "image_key_control") continue;
      if (key.entry() != frames.entry() || !key.is_list_of(frames.shape[0])) continue;
      auto const same = std::ranges::find_if(scans, [&](KeyedFrames const& scan) {
        return scan.frames.entry() == frames.entry() && scan.frames.shape == frames.shape;
      });
      if (same == scans.end()) {
        scans.push_back({frames, key});
      } else if (rank({frames, key}) > rank(*same)) {
        *same = {frames, key};
      }
    }
  }
  std::string const file = source.projections.front().string();
  if (scans.size() > 1) {
    throw InputError(file, ": holds ", scans.size(), " scans, such as ", scans[0].frames.path(), " and ",
                     scans[1].frames.path(), "; choose one with --entry");
  }
  if (!scans.empty()) return scans.front();
  auto const broken =
      std::ranges::find_if(items, [](Item const& item) { return item.broken && item.name == "data"; });
  throw InputError(
      file, ": has neither /exchange/data nor frames with an image_key of their length",
      wanted.empty() ? "" : " under " + wanted,
      broken == items.end() ? "" : "; " + broken->path() + " links to a file or dataset that is missing");
}

/// NXtomo names the angles; other layouts name them after the stage's motor.
std::optional<StoredAngles> find_angles(hid_t file, std::vector<Item> const& items, Item const& frames,
                                        std::size_t projections) {
  auto const rank = [](Item const& item) {
    if (item.name == "rotation_angle") return 3;
    std::string const path = lowercase(item.path().substr(item.entry().size()));
    for (char const* word : {"theta", "rot", "angle", "omega"}) {
      if (path.contains(word)) return item.name.ends_with("_set") ? 1 : 2;
    }
    return 0;
  };
  for (int wanted = 3; wanted > 0; --wanted) {
    std::optional<StoredAngles> found;
    for (Item const& item : items) {
      if (item.entry() != frames.entry() || rank(item) != wanted) continue;
      if (!item.is_list_of(frames.shape[0]) && !item.is_list_of(projections)) continue;
      StoredAngles angles = read_angles(file, item.path());
      if (wanted < 3 && std::ranges::min(angles.values) == std::ranges::max(angles.values)) continue;
      auto const same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
      if (found && !std::ranges::equal(found->values, angles.values, same)) {
        throw InputError(found->place, ": this or ", item.path(),
                         " may be the angles; choose one with --angles");
      }
      if (!found || angles.unit.known()) found = std::move(angles);
    }
    if (found) return found;
  }
  return std::nullopt;
}

std::optional<StoredAngles> open_nexus(hid_t file, std::string const& wanted, ScanSource const& source,
                                       Scan& scan) {
  std::vector<Item> items;
  collect(file, "", 5, items);
  auto const [frames, key] = find_keyed_frames(items, source, wanted);
  hdf5::Dataset const key_dataset(file, key.path());
  std::vector<double> const keys = read_list(key_dataset);

  // Any other key marks an invalid frame or one taken for alignment.
  std::vector<hsize_t> projections;
  std::vector<hsize_t> flats;
  std::vector<hsize_t> darks;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i] == 0) projections.push_back(i);
    if (keys[i] == 2) darks.push_back(i);
    if (keys[i] != 1) continue;
    flats.push_back(i);
    double const position = projections.size() - 0.5;
    if (scan.flat_series.empty() || scan.flat_series.back().position != position)
      scan.flat_series.push_back({0, position});
    ++scan.flat_series.back().frames;
  }
  if (projections.empty()) throw InputError(key_dataset.place(), ": marks no frame as a projection");
  scan.projections = open_hdf5_frames(file, frames.path(), projections);
  if (!flats.empty()) scan.flats = open_hdf5_frames(file, frames.path(), flats);
  if (!darks.empty()) scan.darks = open_hdf5_frames(file, frames.path(), darks);

  auto angles = wants_own_angles(source) ? find_angles(file, items, frames, projections.size())
                                         : named_angles(file, source);
  if (angles && angles->values.size() == keys.size()) {
    for (std::size_t i = 0; i < projections.size(); ++i) angles->values[i] = angles->values[projections[i]];
    angles->values.resize(projections.size());
  }
  return angles;
}

}  // namespace

std::optional<StoredAngles> open_hdf5_scan(ScanSource const& source, Scan& scan) {
  hdf5::Handle const file = hdf5::open_file(source.projections.front());
  std::string const entry(trimmed(source.entry, "/"));
  std::string const group = entry.empty() ? "/exchange" : "/" + entry;
  if (group.starts_with("/exchange") && hdf5::exists(file, group + "/data"))
    return open_data_exchange(file, group, source, scan);
  return open_nexus(file, entry.empty() ? "" : group, source, scan);
}

}  // namespace kodet::tomo
