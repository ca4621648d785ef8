#include <kodet/backends/launch.hpp>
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

}  // namespace

template <class Exec>
void RayCaster<Exec>::nearest_hits(Exec const& exec, Geometry<Exec> const& geometry,
                                   Array<Ray const, Exec> const& rays, Array<RayHit, Exec> const& hits) {
  if (hits.size() != rays.size())
    throw InputError("there are ", rays.size(), " rays but room for ", hits.size(), " hits");
  ProfiledRegion const region("kodet::nearest_hits");
  auto const order = sorter_.tracing_order(exec, geometry, rays.data(), rays.size());
  CastRays<typename Geometry<Exec>::Node> const kernel{geometry.tree(), rays.data(), order.data(),
                                                       hits.data()};
  int const blocks = getenv("X_BLOCKS") ? atoi(getenv("X_BLOCKS")) : 6;
  if constexpr (is_gpu<Exec>) {
    if (blocks == 5) return for_each_uneven<5>("kodet::nearest_hits", exec, rays.size(), kernel);
    if (blocks == 7) return for_each_uneven<7>("kodet::nearest_hits", exec, rays.size(), kernel);
    if (blocks == 8) return for_each_uneven<8>("kodet::nearest_hits", exec, rays.size(), kernel);
  }
  for_each_uneven<6>("kodet::nearest_hits", exec, rays.size(), kernel);
}

#define KODET_INSTANTIATE(Exec) template class RayCaster<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
