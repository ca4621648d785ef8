#include <kodet/tomo/prepare.hpp>

namespace kodet::tomo {
namespace {

template <class Sample>
struct AverageFrames {
  Pixels<Sample const> frames;
  Pixels<float> mean;

  KOKKOS_FUNCTION void operator()(int /*image*/, int row, int column) const {
    double sum = 0;
    for (int frame = 0; frame < frames.images; ++frame) sum += frames(frame, row, column);
    mean(0, row, column) = sum / frames.images;
  }
};

KODET_FUNCTION bool is_finite(float value) { return std::fabs(value) < infinity; }

template <class Sample>
struct Normalize {
  /// How far along its row a blind pixel looks for one that sees.
  static constexpr int blind_reach = 8;

  Pixels<Sample const> counts;
  Pixels<float const> dark;
  Pixels<float const> flats;
  float const* places;
  bool repair_dead;
  Pixels<float> transmission;

  struct Reading {
    float counts;
    float dark;
    float beam;

    KODET_FUNCTION float ratio() const { return (counts - dark) / beam; }
    KODET_FUNCTION bool sees() const { return beam > 0 && beam < infinity && is_finite(ratio()); }
    KODET_FUNCTION bool live() const { return sees() && counts > dark; }
  };

  KOKKOS_FUNCTION void operator()(int frame, int row, int column) const {
    Reading const own = read(frame, row, column);
    transmission(frame, row, column) = own.live() ? own.ratio() : repaired(frame, row, column, own);
  }

  KODET_FUNCTION Reading read(int frame, int row, int column) const {
    float flat = flats(0, row, column);
    if (places != nullptr) {
      int const series = kodet::min(static_cast<int>(places[frame]), flats.images - 2);
      flat = flats(series, row, column);
      flat += (places[frame] - series) * (flats(series + 1, row, column) - flat);
    }
    return {static_cast<float>(counts(frame, row, column)), dark(0, row, column),
            flat - dark(0, row, column)};
  }

  KODET_FUNCTION float repaired(int frame, int row, int column, Reading own) const {
    if (!own.sees()) return interpolated(frame, row, column);
    if (!repair_dead || counts.columns == 1) return own.ratio();
    // At the detector's edge, the one neighbour stands for both.
    Reading const left = read(frame, row, column > 0 ? column - 1 : 1);
    Reading const right = read(frame, row, column + 1 < counts.columns ? column + 1 : column - 1);
    if (left.live() && right.live()) own.counts = (left.counts + right.counts) / 2;
    return own.ratio();
  }

  KODET_FUNCTION float interpolated(int frame, int row, int column) const {
    float sum = 0;
    float weight = 0;
    for (int side = -1; side <= 1; side += 2) {
      for (int distance = 1; distance <= blind_reach; ++distance) {
        int const other = column + side * distance;
        if (other < 0 || other >= counts.columns) break;
        Reading const reading = read(frame, row, other);
        if (!reading.sees()) continue;
        sum += reading.ratio() / distance;
        weight += 1.0F / distance;
        break;
      }
    }
    return weight > 0 ? sum / weight : repair_dead ? 1 : 0;
  }
};

struct CountLit {
  Pixels<float const> dark;
  Pixels<float const> flats;
  int first_row;

  KOKKOS_FUNCTION void operator()(std::int64_t pixel, std::int64_t& count) const {
    int const row = first_row + pixel / dark.columns;
    int const column = pixel % dark.columns;
    bool lit = false;
    for (int series = 0; series < flats.images; ++series)
      lit |= flats(series, row, column) > dark(0, row, column);
    count += lit ? 1 : 0;
  }
};

}  // namespace

template <class Exec, class Sample>
void average_frames(Exec const& exec, Stack<Sample const, Exec> const& frames,
                    Stack<float, Exec> const& mean) {
  if (frames.extent(0) == 0) throw InputError("there are no frames to average");
  require_shape(mean, "means", 1, frames.extent(1), frames.extent(2));
  for_each_pixel(exec, "kodet::tomo::average_frames", 1, mean.extent(1), mean.extent(2),
                 AverageFrames<Sample>{frames, mean});
}

template <class Exec, class Sample>
void normalize(Exec const& exec, Stack<Sample const, Exec> const& counts, FlatField<Exec> const& field,
               Stack<float, Exec> const& transmission, bool repair_dead) {
  std::size_t const frames = counts.extent(0);
  std::size_t const rows = counts.extent(1);
  std::size_t const columns = counts.extent(2);
  std::size_t const series = max<std::size_t>(field.flats.extent(0), 1);
  require_shape(field.dark, "darks", 1, rows, columns);
  require_shape(field.flats, "flats", series, rows, columns);
  require_shape(transmission, "transmissions", frames, rows, columns);
  if (series > 1 && field.places.size() != frames) {
    throw InputError("there are ", field.places.size(), " places among the flats for ", frames,
                     " projections");
  }
  for_each_pixel(exec, "kodet::tomo::normalize", frames, rows, columns,
                 Normalize<Sample>{counts, field.dark, field.flats,
                                   series > 1 ? field.places.data() : nullptr, repair_dead, transmission});
}

template <class Exec>
std::int64_t count_lit_pixels(Exec const& exec, FlatField<Exec> const& field, int first_row, int rows) {
  std::int64_t count = 0;
  Kokkos::parallel_reduce("kodet::tomo::count_lit_pixels", Range<Exec>(exec, 0, rows * field.dark.extent(2)),
                          CountLit{field.dark, field.flats, first_row}, count);
  return count;
}

#define KODET_INSTANTIATE_FOR_SAMPLE(Exec, Sample)                                          \
  template void average_frames<Exec, Sample>(Exec const&, Stack<Sample const, Exec> const&, \
                                             Stack<float, Exec> const&);                    \
  template void normalize<Exec, Sample>(Exec const&, Stack<Sample const, Exec> const&,      \
                                        FlatField<Exec> const&, Stack<float, Exec> const&, bool);
#define KODET_INSTANTIATE(Exec)                     \
  KODET_INSTANTIATE_FOR_SAMPLE(Exec, float)         \
  KODET_INSTANTIATE_FOR_SAMPLE(Exec, std::uint16_t) \
  template std::int64_t count_lit_pixels(Exec const&, FlatField<Exec> const&, int, int);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet::tomo
