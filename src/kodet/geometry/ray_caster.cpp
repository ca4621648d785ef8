#include <kodet/backends/launch.hpp>
#include <kodet/geometry/direction_sort.hpp>
#include <kodet/geometry/group_cast.hpp>
#include <kodet/geometry/ray_caster.hpp>

namespace kodet {
namespace {

template <class Node>
struct CastRays {
  bvh::Tree<Node> tree;
  Ray const* rays;
  std::uint32_t const* order;
  RayHit* hits;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    std::int64_t const index = order != nullptr ? order[i] : i;
    Ray const ray = read_only(rays[index]);
    hits[index] = nearest_hit(tree, Vec3d(ray.origin), ray.direction, ray.max_distance);
  }
};

struct RayCodes {
  Ray const* rays;
  ExitCode code;

  KOKKOS_FUNCTION std::uint32_t operator()(std::int64_t i) const {
    Ray const ray = read_only(rays[i]);
    return code(Vec3d(ray.origin), ray.direction);
  }
};

struct WriteCodes {
  RayCodes code_of;
  std::uint32_t* codes;
  std::uint32_t* indices;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    codes[i] = code_of(i);
    indices[i] = static_cast<std::uint32_t>(i);
  }
};

/// Counts the sampled rays whose successor is far from them.
struct CountJumps {
  RayCodes code_of;
  std::int64_t stride;

  KOKKOS_FUNCTION void operator()(std::int64_t sample, int& jumps) const {
    if ((code_of(sample * stride) ^ code_of(sample * stride + 1)) >> (code_of.code.bits() - 12) != 0) ++jumps;
  }
};

}  // namespace

template <class Exec>
std::uint32_t const* RayCaster<Exec>::tracing_order(Exec const& exec, Geometry<Exec> const& geometry,
                                                    Array<Ray const, Exec> const& rays) {
  RayCodes const code_of{rays.data(), ExitCode(geometry, rays.size())};
  if (code_of.code.bits() == 0) return nullptr;
  constexpr int samples = 1024;
  int jumps = 0;
  Kokkos::parallel_reduce("kodet::nearest_hits::sample", Range<Exec>(exec, 0, samples),
                          CountJumps{code_of, static_cast<std::int64_t>(rays.size() / samples)}, jumps);
  if (4 * jumps < samples) return nullptr;

  auto const input = sorter_.input(exec, rays.size());
  Kokkos::parallel_for("kodet::nearest_hits::codes", Range<Exec>(exec, 0, rays.size()),
                       WriteCodes{code_of, input.keys.data(), input.values.data()});
  return sorter_.sort(exec, code_of.code.bits()).values.data();
}

template <class Exec>
void RayCaster<Exec>::nearest_hits(Exec const& exec, Geometry<Exec> const& geometry,
                                   Array<Ray const, Exec> const& rays, Array<RayHit, Exec> const& hits) {
  if (hits.size() != rays.size())
    throw InputError("there are ", rays.size(), " rays but room for ", hits.size(), " hits");
  ProfiledRegion const region("kodet::nearest_hits");

  std::uint32_t const* const order = tracing_order(exec, geometry, rays);
  char const* const label = "kodet::nearest_hits";
  if constexpr (is_gpu<Exec>) {
    for_each_uneven<8>(label, exec, rays.size(),
                       CastRays<LaneBoxes>{geometry.tree(), rays.data(), order, hits.data()});
  } else {
    on_each_thread(
        label, exec, {static_cast<std::int64_t>(rays.size()), useful_run},
        [&](Dealer::Hand& hand) { cast_in_groups(geometry.tree(), rays.data(), order, hits.data(), hand); });
  }
}

#define KODET_INSTANTIATE(Exec) template class RayCaster<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
