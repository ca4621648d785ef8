#include <algorithm>

#include <kodet/backends/loop_hints.hpp>
#include <kodet/tomo/checks.hpp>

namespace kodet::tomo::detail {
namespace {

/// `Lanes` items share a stretch of the values.
template <int Lanes, int Stretch>
struct FirstBadStretch {
  float const* values;
  std::int64_t count;

  KOKKOS_FUNCTION void operator()(std::int64_t item, std::int64_t& first) const {
    std::int64_t const begin = item / Lanes * Stretch;
    int const length = static_cast<int>(kodet::min<std::int64_t>(Stretch, count - begin));
    int bad = 0;
    KODET_GPU_UNROLL(16)
    for (int i = item % Lanes; i < length; i += Lanes) bad |= is_finite(values[begin + i]) ? 0 : 1;
    if (bad != 0) first = kodet::min(first, begin);
  }
};

}  // namespace

template <class Exec>
void require_finite(Exec const& exec, Stack<float const, Exec> const& images, char const* name,
                    std::size_t first_image) {
  constexpr int lanes = is_gpu<Exec> ? 64 : 1;
  constexpr int stretch = 1024;
  auto const count = static_cast<std::int64_t>(images.size());
  if (count == 0) return;
  std::int64_t first = 0;
  Kokkos::parallel_reduce(
      "kodet::tomo::require_finite", Range<Exec>(exec, 0, divide_up<std::int64_t>(count, stretch) * lanes),
      FirstBadStretch<lanes, stretch>{images.data(), count}, Kokkos::Min<std::int64_t>(first));
  if (first >= count) return;
  auto const values = download(
      exec, Array<float const, Exec>(images.data() + first, min<std::int64_t>(stretch, count - first)));
  auto const bad = std::find_if_not(values.begin(), values.end(), is_finite);
  std::size_t const index = first + (bad - values.begin());
  std::size_t const row = index / images.extent(2);
  throw InputError(name, '[', first_image + row / images.extent(1), ", ", row % images.extent(1), ", ",
                   index % images.extent(2), "] is ", *bad, "; all values must be finite 32-bit floats");
}

#define KODET_INSTANTIATE(Exec) \
  template void require_finite(Exec const&, Stack<float const, Exec> const&, char const*, std::size_t);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)
#undef KODET_INSTANTIATE

}  // namespace kodet::tomo::detail
