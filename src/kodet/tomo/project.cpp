#include <kodet/backends/float_pack.hpp>
#include <kodet/tomo/project.hpp>

namespace kodet::tomo {
namespace {

using detail::MarchedRow;

/// The slices that share each weight. A GPU reads four floats at once, and a CPU eight.
template <class Exec>
constexpr int group_size = is_gpu<Exec> ? 4 : 8;

/// A ray takes three pixels of each line, and finds zeros beyond its ends.
constexpr int taps = 3;

/// Lays out a group of slices as (transposed or not, line, pixel and slice).
template <int Slices>
struct Interleave {
  Pixels<float const> slices;
  Pixels<float> lines;

  KOKKOS_FUNCTION void operator()(int transposed, int line, int pixel) const {
    int const x = transposed != 0 ? line : pixel - taps;
    int const y = transposed != 0 ? pixel - taps : line;
    bool const inside = x >= 0 && x < slices.columns && y >= 0 && y < slices.rows;
    for (int i = 0; i < Slices; ++i) {
      lines(transposed, line, pixel * Slices + i) = inside && i < slices.images ? slices(i, y, x) : 0;
    }
  }
};

/// Each bin gathers the pixels that lie within one column of it. `Rays` neighbouring bins go down the lines
/// side by side.
template <int Slices, int Rays>
struct MarchRays {
  using Pack = FloatPack<Slices>;
  static constexpr int run = kodet::min(Slices, 4);

  Pixels<float const> lines;
  MarchedRow const* rows;
  Pixels<float> sinograms;

  KOKKOS_FUNCTION void operator()(int /*image*/, int angle, int bundle) const {
    MarchedRow const row = rows[angle];
    int const size = lines.rows;
    float const step = std::fabs(row.across);
    // In line j, a ray's footprint begins at pixel start + j slope.
    float const slope = -row.along / row.across;
    float starts[Rays];
    for (int ray = 0; ray < Rays; ++ray)
      starts[ray] = (bundle * Rays + ray - row.origin) / row.across - 1 / step;

    Pack sums[Rays];
    for (int line = 0; line < size; ++line) {
      int offsets[Rays];
      float weights[taps][Rays];
      for (int ray = 0; ray < Rays; ++ray) {
        float const edge = starts[ray] + line * slope;
        int const truncated = static_cast<int>(edge);
        int const first = truncated + (truncated < edge ? 1 : 0);
        offsets[ray] = (clamp(first, -taps, size) + taps) * Slices;
        // The three pixels lie this far, and one and two steps further, into a triangle that is 2 wide.
        float const entry = (first - edge) * step;
        float const left_over = 2 - 2 * step - entry;
        weights[0][ray] = entry;
        weights[1][ray] = 1 - std::fabs(entry + step - 1);
        weights[2][ray] = 0.5F * (left_over + std::fabs(left_over));
      }
      float const* const pixels = &lines(row.transposed, line, 0);
      for (int ray = 0; ray < Rays; ++ray) {
        for (int tap = 0; tap < taps; ++tap) {
          sums[ray] +=
              Pack(weights[tap][ray]) * Pack::template load<run>(pixels + offsets[ray] + tap * Slices);
        }
      }
    }
    for (int ray = 0; ray < Rays && bundle * Rays + ray < sinograms.columns; ++ray) {
      float values[Slices];
      sums[ray].store(values);
      for (int i = 0; i < Slices; ++i) {
        if (i < sinograms.images) sinograms(i, angle, bundle * Rays + ray) = values[i];
      }
    }
  }
};

template <int Slices, class Exec>
void launch(Exec const& exec, MarchedRow const* rows, Array<float, Exec>& buffer,
            Stack<float const, Exec> const& slices, Stack<float, Exec> const& sinograms) {
  int const size = max(slices.extent_int(1), slices.extent_int(2));
  int const pixels = size + 2 * taps;
  auto const lines = reserve_stack<float>(exec, buffer, "kodet::tomo::lines", 2, size, pixels * Slices);
  for_each_pixel(exec, "kodet::tomo::interleave", 2, size, pixels, Interleave<Slices>{slices, lines});
  constexpr int rays = is_gpu<Exec> ? 1 : 64;
  for_each_pixel(exec, "kodet::tomo::project", 1, sinograms.extent(1),
                 divide_up(sinograms.extent_int(2), rays), MarchRays<Slices, rays>{lines, rows, sinograms});
}

}  // namespace

template <class Exec>
Projector<Exec>::Projector(Exec const& exec, Sampling const& sampling) : sampling_(sampling) {
  std::vector<MarchedRow> rows;
  for (auto const& [dx, dy, origin] : sampling.directions) {
    bool const transposed = std::abs(dy) > std::abs(dx);
    rows.push_back({static_cast<float>(transposed ? dy : dx), static_cast<float>(transposed ? dx : dy),
                    static_cast<float>(origin), transposed ? 1 : 0});
  }
  rows_ = upload(exec, "kodet::tomo::marched_rows", rows);
}

template <class Exec>
void Projector<Exec>::apply(Exec const& exec, Stack<float const, Exec> const& slices,
                            Stack<float, Exec> const& sinograms) {
  ProfiledRegion const profiled("kodet::tomo::Projector");
  int const total = slices.extent_int(0);
  require_shape(slices, "slices", total, sampling_.region.height, sampling_.region.width);
  require_shape(sinograms, "sinograms", total, rows_.size(), sampling_.columns);
  constexpr int group = group_size<Exec>;
  for (int first = 0; first < total; first += group) {
    int const count = min(group, total - first);
    auto const run = count == 1 ? launch<1, Exec> : launch<group, Exec>;
    run(exec, rows_.data(), lines_, images_of(slices, first, count), images_of(sinograms, first, count));
  }
}

template <class Exec>
std::size_t Projector<Exec>::workspace_bytes(Sampling const& sampling, int slices) {
  std::size_t const size = max(sampling.region.width, sampling.region.height);
  return 2 * size * (size + 2 * taps) * (slices == 1 ? 1 : group_size<Exec>)*sizeof(float);
}

#define KODET_INSTANTIATE(Exec) template class Projector<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet::tomo
