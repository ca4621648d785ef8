#include <kodet/backends/row_loop.hpp>
#include <kodet/tomo/checks.hpp>
#include <kodet/tomo/column_sums.hpp>
#include <kodet/tomo/prepare.hpp>

namespace kodet::tomo {
namespace {

struct Reading {
  float counts;
  float dark;
  float beam;

  KODET_FUNCTION float ratio() const { return (counts - dark) / beam; }
  KODET_FUNCTION bool sees() const { return (beam > 0) & (beam < infinity) & detail::is_finite(ratio()); }
  KODET_FUNCTION bool live() const {
    bool const seeing = sees();
    return seeing & (counts > dark);
  }
};

template <class Sample, bool Blended>
struct NormalizeRow {
  /// How far along its row a blind pixel looks for one that sees.
  static constexpr int blind_reach = 8;

  Sample const* counts;
  float const* dark;
  float const* flat;
  float const* next_flat;
  float share_of_next;
  float* transmission;
  int columns;
  bool repair_dead;

  Columns plain_columns() const { return {0, columns}; }

  KODET_FUNCTION bool plain(int column) const {
    Reading const own = read(column);
    transmission[column] = own.ratio();
    return own.live();
  }

  KODET_FUNCTION void operator()(int column) const {
    Reading const own = read(column);
    transmission[column] = own.live() ? own.ratio() : repaired(column, own);
  }

  KODET_FUNCTION Reading read(int column) const {
    float bright = flat[column];
    if (Blended) bright += share_of_next * (next_flat[column] - bright);
    return {static_cast<float>(counts[column]), dark[column], bright - dark[column]};
  }

  KODET_FUNCTION float repaired(int column, Reading own) const {
    if (!own.sees()) return interpolated(column);
    if (!repair_dead || columns == 1) return own.ratio();
    // At the detector's edge, the one neighbour stands for both.
    Reading const left = read(column > 0 ? column - 1 : 1);
    Reading const right = read(column + 1 < columns ? column + 1 : column - 1);
    if (left.live() && right.live()) own.counts = (left.counts + right.counts) / 2;
    return own.ratio();
  }

  KODET_FUNCTION float interpolated(int column) const {
    float sum = 0;
    float weight = 0;
    for (int side = -1; side <= 1; side += 2) {
      for (int distance = 1; distance <= blind_reach; ++distance) {
        int const other = column + side * distance;
        if (other < 0 || other >= columns) break;
        Reading const reading = read(other);
        if (!reading.sees()) continue;
        sum += reading.ratio() / distance;
        weight += 1.0F / distance;
        break;
      }
    }
    return weight > 0 ? sum / weight : repair_dead ? 1 : 0;
  }
};

template <class Sample, bool Blended>
struct Normalize {
  Pixels<Sample const> counts;
  Pixels<float const> dark;
  Pixels<float const> flats;
  float const* places;
  bool repair_dead;
  Pixels<float> transmission;

  KODET_FUNCTION NormalizeRow<Sample, Blended> operator()(int frame, int row) const {
    int const series = Blended ? clamp(static_cast<int>(places[frame]), 0, flats.images - 2) : 0;
    return {&counts(frame, row, 0),
            &dark(0, row, 0),
            &flats(series, row, 0),
            &flats(Blended ? series + 1 : 0, row, 0),
            Blended ? places[frame] - series : 0,
            &transmission(frame, row, 0),
            counts.columns,
            repair_dead};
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
  Stack<Sample const, Exec> const as_rows(frames.data(), 1, frames.extent(0), mean.size());
  detail::sum_columns<1>(exec, "kodet::tomo::average_frames", Pixels<Sample const>(as_rows),
                         1.0 / frames.extent(0), mean.data());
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
  auto const run = [&](auto blended) {
    for_each_row(exec, "kodet::tomo::normalize", transmission,
                 Normalize<Sample, decltype(blended)::value>{counts, field.dark, field.flats,
                                                             field.places.data(), repair_dead, transmission});
  };
  series > 1 ? run(std::true_type()) : run(std::false_type());
}

template <class Exec>
std::int64_t count_lit_pixels(Exec const& exec, FlatField<Exec> const& field, int first_row, int rows) {
  require_shape(field.flats, "flats", field.flats.extent(0), field.dark.extent(1), field.dark.extent(2));
  require_shape(field.dark, "darks", 1, field.dark.extent(1), field.dark.extent(2));
  detail::require_rows(first_row, rows, field.dark.extent_int(1));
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
#undef KODET_INSTANTIATE

}  // namespace kodet::tomo
