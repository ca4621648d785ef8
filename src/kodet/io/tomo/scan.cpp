#include <algorithm>
#include <cmath>

#include <kodet/core/error.hpp>
#include <kodet/core/math.hpp>
#include <kodet/io/tomo/hdf5_scan.hpp>
#include <kodet/io/tomo/number_list.hpp>
#include <kodet/io/tomo/stack.hpp>
#include <kodet/tomo/angles.hpp>

namespace kodet::tomo {
namespace {

constexpr double degree = pi / 180;

/// Files often lack the unit or have a wrong one, and no scan turns by only pi or 2 pi degrees.
double radians_per_unit(StoredAngles const& stored, std::vector<std::string>& notes) {
  bool const stated = stored.unit.known();
  double const factor =
      stated ? at_place(stored.place, [&] { return stored.unit.factor(Quantity::angle); }) : degree;
  if (factor != degree) return factor;
  auto const [low, high] = std::ranges::minmax(stored.values);
  double const range = high - low;
  if (range > 0.9 * pi && range < 2.1 * pi) {
    notes.push_back(text(stored.place, ": the angles span only ", range, ", so they are taken as radians"));
    return 1;
  }
  if (!stated && range < pi) {
    throw InputError(stored.place, ": the angles span only ", range,
                     "; say with --angle-unit what they are in");
  }
  return degree;
}

std::vector<double> choose_angles(ScanSource const& source, std::optional<StoredAngles> stored, Scan& scan) {
  int const count = scan.projections->layout().count;
  std::string const name = source.projections.front().string();
  if (source.angle_step || source.angle_range) {
    double const step = source.angle_step ? *source.angle_step : source.angle_range.value_or(0) / count;
    stored = StoredAngles{name, {}, Unit("rad")};
    for (int i = 0; i < count; ++i) stored->values.push_back(i * step * pi / 180);
  } else if (!source.angles.empty() && !stored) {
    NumberList const list =
        read_list(source.angles, {"angle", "angles", "theta", "omega", "rotation_angle"}, Quantity::any);
    stored = StoredAngles{source.angles, list.values, list.unit};
  }
  if (!stored) throw InputError(name, ": holds no angles; give --angle-range, --angle-step or --angles");

  std::vector<double>& angles = stored->values;
  if (std::ssize(angles) != count) {
    throw InputError(stored->place, ": there are ", angles.size(), " angles for ", count, " projections");
  }
  at_place(stored->place, [&] { validate_angles(angles); });
  if (std::ranges::min(angles) == std::ranges::max(angles)) {
    throw InputError(stored->place, ": every projection has the same angle");
  }
  bool const overruled = source.angle_unit && !source.angle_step && !source.angle_range;
  double const factor = !overruled                                ? radians_per_unit(*stored, scan.notes)
                        : source.angle_unit == AngleUnit::degrees ? degree
                                                                  : 1;
  for (double& angle : angles) angle = angle * factor + source.angle_offset * degree;
  return angles;
}

void open_flats(ScanSource const& source, Scan& scan) {
  std::vector<StoredImage> images;
  std::size_t const count = source.flats.size();
  scan.flat_series.clear();
  for (std::size_t i = 0; i < count; ++i) {
    auto const series = list_images(source.flats[i]);
    double const spread =
        static_cast<double>(i) * scan.projections->layout().count / max<std::size_t>(count - 1, 1) - 0.5;
    scan.flat_series.push_back({static_cast<int>(series.size()),
                                source.flat_positions.empty() ? spread : source.flat_positions.at(i)});
    images.insert(images.end(), series.begin(), series.end());
  }
  scan.flats = open_images(std::move(images));
}

void require_same_detector(Frames const* frames, char const* name, FrameLayout const& projections) {
  if (frames == nullptr) return;
  FrameLayout const& layout = frames->layout();
  if (layout.rows == projections.rows && layout.columns == projections.columns) return;
  throw InputError(layout.files.front().string(), ": the ", name, " have ", layout.rows, " rows of ",
                   layout.columns, ", but the projections have ", projections.rows, " rows of ",
                   projections.columns);
}

}  // namespace

ScanShape Scan::shape() const {
  return {projections->layout().count, projections->layout().columns, darks ? darks->layout().count : 0,
          flat_series};
}

std::vector<Path> Scan::files() const {
  std::vector<Path> all;
  for (Frames const* frames : {projections.get(), flats.get(), darks.get()}) {
    if (frames != nullptr)
      all.insert(all.end(), frames->layout().files.begin(), frames->layout().files.end());
  }
  return all;
}

Scan open_scan(ScanSource const& given) {
  ScanSource source = given;
  if (source.projections.empty()) throw InputError("no scan is given");
  if ((source.angles.empty() ? 0 : 1) + (source.angle_step ? 1 : 0) + (source.angle_range ? 1 : 0) > 1) {
    throw InputError("give only one of --angles, --angle-step and --angle-range");
  }
  Path const first = source.projections.front();
  Scan scan;
  std::optional<StoredAngles> stored;
  if (source.projections.size() > 1 || is_stack(first)) {
    sort_out_stack(source);
    scan.projections = open_images(list_images(source.projections));
  } else {
    stored = open_hdf5_scan(source, scan);
  }

  if (scan.projections->layout().count == 1) throw InputError(first.string(), ": holds only one projection");
  scan.projections->require_written();
  if (source.normalized) {
    scan.flats.reset();
    scan.darks.reset();
    scan.flat_series.clear();
  } else {
    if (!source.flats.empty()) open_flats(source, scan);
    if (!source.darks.empty()) scan.darks = open_images(list_images(source.darks));
    if (!scan.flats) {
      throw InputError(first.string(),
                       ": has no flats; give --flats, or --values if the projections are normalised");
    }
    scan.flats->require_written();
    if (!scan.darks) scan.notes.push_back(first.string() + ": has no darks, so the dark is taken as 0");
    require_same_detector(scan.flats.get(), "flats", scan.projections->layout());
    require_same_detector(scan.darks.get(), "darks", scan.projections->layout());
  }
  scan.angles = choose_angles(source, stored, scan);
  return scan;
}

std::vector<double> read_number_list(Path const& path) {
  return read_list(path, {"shift", "shifts"}, Quantity::number).values;
}

}  // namespace kodet::tomo
