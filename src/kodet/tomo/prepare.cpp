#include <kodet/tomo/prepare.hpp>

namespace kodet::tomo {
namespace {

KODET_FUNCTION float median_of(float a, float b, float c) { return max(min(a, b), min(max(a, b), c)); }

/// An index up to one beyond either end, mirrored back inside.
KODET_FUNCTION int mirrored(int index, int size) {
  return clamp(index < 0 ? 1 : index >= size ? size - 2 : index, 0, size - 1);
}

struct RemoveZingers {
  Pixels<float const> frames;
  float threshold;
  Pixels<float> cleaned;

  KOKKOS_FUNCTION void operator()(int frame, int row, int column) const {
    // The median of nine is that of the rows' largest minimum, median median and smallest maximum.
    float low = -infinity;
    float high = infinity;
    float medians[3];
    for (int i = 0; i < 3; ++i) {
      float const* const line = &frames(frame, mirrored(row + i - 1, frames.rows), 0);
      float const a = line[mirrored(column - 1, frames.columns)];
      float const b = line[column];
      float const c = line[mirrored(column + 1, frames.columns)];
      low = max(low, min(min(a, b), c));
      high = min(high, max(max(a, b), c));
      medians[i] = median_of(a, b, c);
    }
    float const median = median_of(low, median_of(medians[0], medians[1], medians[2]), high);
    float const value = frames(frame, row, column);
    cleaned(frame, row, column) = std::fabs(value - median) > threshold ? median : value;
  }
};

struct BinPixels {
  Pixels<float const> frames;
  int factor;
  int first_row;
  Pixels<float> binned;

  KOKKOS_FUNCTION void operator()(int frame, int row, int column) const {
    float sum = 0;
    for (int y = 0; y < factor; ++y) {
      for (int x = 0; x < factor; ++x)
        sum += frames(frame, first_row + row * factor + y, column * factor + x);
    }
    binned(frame, row, column) = sum / (factor * factor);
  }
};

struct MakeSinograms {
  Pixels<float const> frames;
  int first_row;
  bool logarithm;
  Pixels<float> sinograms;

  KOKKOS_FUNCTION void operator()(int row, int frame, int column) const {
    float const value = frames(frame, first_row + row, column);
    sinograms(row, frame, column) = logarithm ? -std::log(max(value, 1e-6F)) : value;
  }
};

struct ColumnMeans {
  Pixels<float const> sinograms;
  Pixels<float> means;

  KOKKOS_FUNCTION void operator()(int /*image*/, int slice, int column) const {
    double sum = 0;
    for (int angle = 0; angle < sinograms.rows; ++angle) sum += sinograms(slice, angle, column);
    means(0, slice, column) = sum / sinograms.rows;
  }
};

struct FindStripes {
  Pixels<float const> means;
  int width;
  Pixels<float> stripes;

  KOKKOS_FUNCTION void operator()(int /*image*/, int slice, int column) const {
    // The window narrows towards the edges, so that a slope is its own median there too.
    int const reach = min(width, min(column, means.columns - 1 - column));
    float const* const middle = &means(0, slice, column);
    // The median is the largest value with no more than half of the others below it.
    float median = -infinity;
    for (int i = -reach; i <= reach; ++i) {
      int below = 0;
      for (int j = -reach; j <= reach; ++j) below += middle[j] < middle[i] ? 1 : 0;
      if (below <= reach) median = max(median, middle[i]);
    }
    stripes(0, slice, column) = *middle - median;
  }
};

struct SubtractStripes {
  Pixels<float const> stripes;
  Pixels<float> sinograms;

  KOKKOS_FUNCTION void operator()(int slice, int angle, int column) const {
    sinograms(slice, angle, column) -= stripes(0, slice, column);
  }
};

void require_rows(int first, int count, int rows) {
  if (first < 0 || count > rows - first) {
    throw InputError("frames of ", rows, " rows do not hold ", count, " rows from row ", first);
  }
}

template <class Exec, class View, class Body>
void fill(Exec const& exec, char const* label, View const& output, Body const& body) {
  for_each_pixel(exec, label, output.extent(0), output.extent(1), output.extent(2), body);
}

}  // namespace

template <class Exec>
void remove_zingers(Exec const& exec, Stack<float const, Exec> const& frames, float threshold,
                    Stack<float, Exec> const& cleaned) {
  require_shape(cleaned, "cleaned frames", frames.extent(0), frames.extent(1), frames.extent(2));
  fill(exec, "kodet::tomo::remove_zingers", cleaned, RemoveZingers{frames, threshold, cleaned});
}

template <class Exec>
void bin_pixels(Exec const& exec, Stack<float const, Exec> const& frames, int factor, int first_row,
                Stack<float, Exec> const& binned) {
  if (factor < 1) throw InputError("the binning is ", factor, "; use 1 or more");
  require_shape(binned, "binned frames", frames.extent(0), binned.extent(1), frames.extent(2) / factor);
  require_rows(first_row, binned.extent_int(1) * factor, frames.extent_int(1));
  fill(exec, "kodet::tomo::bin_pixels", binned, BinPixels{frames, factor, first_row, binned});
}

template <class Exec>
void make_sinograms(Exec const& exec, Stack<float const, Exec> const& frames, int first_row, bool logarithm,
                    Stack<float, Exec> const& sinograms) {
  require_shape(sinograms, "sinograms", sinograms.extent(0), frames.extent(0), frames.extent(2));
  require_rows(first_row, sinograms.extent_int(0), frames.extent_int(1));
  fill(exec, "kodet::tomo::make_sinograms", sinograms,
       MakeSinograms{frames, first_row, logarithm, sinograms});
}

template <class Exec>
void remove_rings(Exec const& exec, Stack<float, Exec> const& sinograms, int width,
                  Array<float, Exec>& workspace) {
  if (width < 0) throw InputError("the ring width is ", width, "; use 0 or more");
  auto const profiles = reserve_stack<float>(exec, workspace, "kodet::tomo::profiles", 2, sinograms.extent(0),
                                             sinograms.extent(2));
  auto const means = images_of(profiles, 0, 1);
  auto const stripes = images_of(profiles, 1, 1);
  fill(exec, "kodet::tomo::column_means", means, ColumnMeans{sinograms, means});
  fill(exec, "kodet::tomo::find_stripes", stripes, FindStripes{means, width, stripes});
  fill(exec, "kodet::tomo::subtract_stripes", sinograms, SubtractStripes{stripes, sinograms});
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

}  // namespace kodet::tomo
