#include <kodet/backends/crew_tasks.hpp>
#include <kodet/backends/instructions.hpp>
#include <kodet/backends/row_loop.hpp>
#include <kodet/tomo/checks.hpp>
#include <kodet/tomo/column_sums.hpp>
#include <kodet/tomo/prepare.hpp>

namespace kodet::tomo {
namespace {

struct SortedThree {
  float low, middle, high;

  KODET_FUNCTION SortedThree(float a, float b, float c) {
    float const lower = quick_min(a, b), higher = quick_max(a, b);
    low = quick_min(lower, c);
    middle = quick_max(lower, quick_min(higher, c));
    high = quick_max(higher, c);
  }
};

/// An index up to one beyond either end, mirrored back inside.
KODET_FUNCTION int mirrored(int index, int size) {
  return clamp(index < 0 ? 1 : index >= size ? size - 2 : index, 0, size - 1);
}

struct ZingerRow {
  float const* lines[3];
  int columns;
  float threshold;
  float* cleaned;

  Columns plain_columns() const { return {1, columns - 1}; }

  KODET_FUNCTION bool plain(int column) const {
    clean(column - 1, column, column + 1);
    return true;
  }

  KODET_FUNCTION void operator()(int column) const {
    clean(mirrored(column - 1, columns), column, mirrored(column + 1, columns));
  }

  /// The median of nine is that of the rows' largest minimum, median median and smallest maximum.
  KODET_FUNCTION void clean(int left, int column, int right) const {
    auto const sort = [&](float const* line) { return SortedThree(line[left], line[column], line[right]); };
    SortedThree const a = sort(lines[0]), b = sort(lines[1]), c = sort(lines[2]);
    float const median = SortedThree(quick_max(quick_max(a.low, b.low), c.low),
                                     SortedThree(a.middle, b.middle, c.middle).middle,
                                     quick_min(quick_min(a.high, b.high), c.high))
                             .middle;
    float const value = lines[1][column];
    cleaned[column] = std::fabs(value - median) > threshold ? median : value;
  }
};

struct RemoveZingers {
  Pixels<float const> frames;
  float threshold;
  Pixels<float> cleaned;

  KODET_FUNCTION ZingerRow operator()(int frame, int row) const {
    auto const line = [&](int y) { return &frames(frame, mirrored(y, frames.rows), 0); };
    return {{line(row - 1), line(row), line(row + 1)}, frames.columns, threshold, &cleaned(frame, row, 0)};
  }
};

/// The loops of the usual factors are unrolled. `Factor` is 0 for the others.
template <int Factor>
struct BinPixels {
  Pixels<float const> frames;
  int factor;
  int first_row;
  Pixels<float> binned;

  KOKKOS_FUNCTION void operator()(int frame, int row, int column) const {
    int const side = Factor > 0 ? Factor : factor;
    float sum = 0;
    for (int y = 0; y < side; ++y) {
      float const* const line = &frames(frame, first_row + row * side + y, column * side);
      float across = line[0];
      for (int x = 1; x < side; ++x) across += line[x];
      sum += across;
    }
    binned(frame, row, column) = sum / (side * side);
  }
};

template <int Factor, class Exec>
void bin_by(Exec const& exec, Stack<float const, Exec> const& frames, int factor, int first_row,
            Stack<float, Exec> const& binned) {
  if constexpr (Factor > 0) {
    if (factor != Factor) return bin_by<Factor - 1>(exec, frames, factor, first_row, binned);
  }
  for_each_pixel(exec, "kodet::tomo::bin_pixels", binned,
                 BinPixels<Factor>{frames, factor, first_row, binned});
}

/// Within a few units in the last place, for a positive normal number. Unlike std::log, it vectorises.
KODET_FUNCTION float logarithm_of(float value) {
  // value = 2^exponent (1 + s) / (1 - s), with the last factor between the roots of 1/2 and 2.
  // The bits are unsigned, since negative values come here too before their result is thrown away.
  constexpr std::uint32_t root_of_half = 0x3F3504F3;
  auto const bits = bit_cast<std::uint32_t>(value);
  int const exponent = static_cast<int>(bits - root_of_half) >> 23;
  auto const rest = bit_cast<float>(bits - (static_cast<std::uint32_t>(exponent) << 23));
  float const s = (rest - 1) / (rest + 1);
  float const z = s * s;
  float const series = 2 + z * (2.0F / 3 + z * (2.0F / 5 + z * (2.0F / 7 + z * (2.0F / 9))));
  // The last term is 0, unless the value is not finite.
  return exponent * 0.69314718F + s * series + 0 * value;
}

struct SinogramRow {
  float const* values;
  float* sinogram;
  int columns;
  bool logarithm;

  static constexpr float least = 1e-6F;

  Columns plain_columns() const { return {0, logarithm ? columns : 0}; }

  KODET_FUNCTION bool plain(int column) const {
    float const value = values[column];
    sinogram[column] = -logarithm_of(value);
    return value >= least;
  }

  KODET_FUNCTION void operator()(int column) const {
    sinogram[column] = logarithm ? -logarithm_of(max(values[column], +least)) : values[column];
  }
};

struct MakeSinograms {
  Pixels<float const> frames;
  int first_row;
  bool logarithm;
  Pixels<float> sinograms;

  KODET_FUNCTION SinogramRow operator()(int row, int frame) const {
    return {&frames(frame, first_row + row, 0), &sinograms(row, frame, 0), frames.columns, logarithm};
  }
};

/// A crew takes one column.
struct FindStripes {
  float const* means;
  int columns;
  int width;
  float* stripes;

  KODET_FUNCTION void operator()(int index) const {
    // The window narrows towards the edges, so that a slope is its own median there too.
    int const column = index % columns;
    int const reach = min(width, min(column, columns - 1 - column));
    float const* const middle = means + index;
    // The median is the largest value with no more than half of the others below it. Each trial narrows its
    // range, and those near the middle are the likeliest.
    float median = -infinity;
    float too_high = infinity;
    for (int first = 0; first <= 2 * reach && median < too_high; first += crew::size) {
      int const step = min(first + crew::lane(), 2 * reach);
      float const own = middle[step % 2 == 0 ? step / 2 : -(step + 1) / 2];
      while (std::uint32_t const open = crew::ballot(own > median && own < too_high)) {
        float const trial = crew::broadcast(own, crew::lowest_bit(open));
        int below = 0;
        for (int j = crew::lane() - reach; j <= reach; j += crew::size) below += middle[j] < trial ? 1 : 0;
        below = crew::sum(below);
        if (below <= reach) median = trial;
        if (below >= reach) too_high = trial;
      }
    }
    if (crew::lane() == 0) stripes[index] = *middle - median;
  }
};

struct SubtractStripes {
  Pixels<float const> stripes;
  Pixels<float> sinograms;

  KOKKOS_FUNCTION void operator()(int slice, int angle, int column) const {
    sinograms(slice, angle, column) -= stripes(0, slice, column);
  }
};

template <class Input, class Output>
void require_apart(Input const& input, Output const& output) {
  if (std::less<>()(input.data(), output.data() + output.size()) &&
      std::less<>()(output.data(), input.data() + input.size())) {
    throw InputError("the output overlaps the frames; this step cannot work in place");
  }
}

}  // namespace

template <class Exec>
void remove_zingers(Exec const& exec, Stack<float const, Exec> const& frames, float threshold,
                    Stack<float, Exec> const& cleaned) {
  require_shape(cleaned, "cleaned frames", frames.extent(0), frames.extent(1), frames.extent(2));
  if (!(threshold >= 0)) throw InputError("the zinger threshold is ", threshold, "; use 0 or more");
  require_apart(frames, cleaned);
  for_each_row(exec, "kodet::tomo::remove_zingers", cleaned, RemoveZingers{frames, threshold, cleaned});
}

template <class Exec>
void bin_pixels(Exec const& exec, Stack<float const, Exec> const& frames, int factor, int first_row,
                Stack<float, Exec> const& binned) {
  if (factor < 1) throw InputError("the binning is ", factor, "; use 1 or more");
  require_shape(binned, "binned frames", frames.extent(0), binned.extent(1), frames.extent(2) / factor);
  detail::require_rows(first_row, binned.extent(1) * factor, frames.extent_int(1));
  require_apart(frames, binned);
  bin_by<8>(exec, frames, factor, first_row, binned);
}

template <class Exec>
void make_sinograms(Exec const& exec, Stack<float const, Exec> const& frames, int first_row, bool logarithm,
                    Stack<float, Exec> const& sinograms) {
  require_shape(sinograms, "sinograms", sinograms.extent(0), frames.extent(0), frames.extent(2));
  detail::require_rows(first_row, sinograms.extent_int(0), frames.extent_int(1));
  require_apart(frames, sinograms);
  for_each_row(exec, "kodet::tomo::make_sinograms", sinograms,
               MakeSinograms{frames, first_row, logarithm, sinograms});
}

template <class Exec>
void remove_rings(Exec const& exec, Stack<float, Exec> const& sinograms, int width,
                  Array<float, Exec>& workspace) {
  if (width < 0) throw InputError("the ring width is ", width, "; use 0 or more");
  if (sinograms.size() == 0) return;
  auto const profiles = reserve_stack<float>(exec, workspace, "kodet::tomo::profiles", 2, sinograms.extent(0),
                                             sinograms.extent(2));
  auto const means = images_of(profiles, 0, 1);
  auto const stripes = images_of(profiles, 1, 1);
  detail::sum_columns<1>(exec, "kodet::tomo::column_means", Pixels<float const>(sinograms),
                         1.0 / sinograms.extent(1), means.data());
  crew::for_each_task(exec, "kodet::tomo::find_stripes", static_cast<int>(stripes.size()),
                      FindStripes{means.data(), means.extent_int(2), width, stripes.data()});
  for_each_pixel(exec, "kodet::tomo::subtract_stripes", sinograms, SubtractStripes{stripes, sinograms});
}

#define KODET_INSTANTIATE(Exec)                                                         \
  template void remove_zingers(Exec const&, Stack<float const, Exec> const&, float,     \
                               Stack<float, Exec> const&);                              \
  template void bin_pixels(Exec const&, Stack<float const, Exec> const&, int, int,      \
                           Stack<float, Exec> const&);                                  \
  template void make_sinograms(Exec const&, Stack<float const, Exec> const&, int, bool, \
                               Stack<float, Exec> const&);                              \
  template void remove_rings(Exec const&, Stack<float, Exec> const&, int, Array<float, Exec>&);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)
#undef KODET_INSTANTIATE

}  // namespace kodet::tomo
