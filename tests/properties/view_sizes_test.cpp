#include <kodet/geometry/ray_caster.hpp>
#include <kodet/geometry/shapes.hpp>
#include <kodet/tomo/project.hpp>
#include <kodet/tomo/reconstruct.hpp>

#include "../support/testing.hpp"

namespace kodet {
namespace {

template <class Exec>
void check_rays(Exec const& exec) {
  Mesh const box = make_box({1, 1, 1});
  Geometry<Exec> const geometry(exec, {{{&box}}, {{}}});
  auto const rays = upload(exec, "rays", std::vector<Ray>(3));
  EXPECT_REFUSED(RayCaster<Exec>().nearest_hits(exec, geometry, rays, allocate<RayHit>(exec, "hits", 2)),
                 "3 rays but room for 2 hits");
}

template <class Exec>
void check_stacks(Exec const& exec) {
  using Floats = Stack<float, Exec>;
  tomo::Geometry const geometry{{0, 1, 2}, 8, 3.5};
  Floats const sinograms("sinograms", 2, 3, 8);
  Floats const slices("slices", 2, 8, 8);
  for (auto const& wrong : {std::pair{Floats("", 1, 3, 8), slices}, std::pair{Floats("", 2, 8, 3), slices},
                            std::pair{sinograms, Floats("", 2, 8, 7)}, std::pair{sinograms, Floats()}}) {
    EXPECT_REFUSED(tomo::Projector<Exec>(exec, geometry).apply(exec, wrong.second, wrong.first),
                   "but should be");
    for (char const* method : {"exact", "fast", "sirt", "cgls"}) {
      EXPECT_REFUSED(tomo::Reconstructor<Exec>(exec, geometry, {tomo::method_named(method)})
                         .apply(exec, wrong.first, wrong.second),
                     "but should be")
          << method;
    }
  }
}

KODET_BACKEND_SUITE(ViewsOfOtherSizes);

TEST_P(ViewsOfOtherSizes, AreRefused) {
  with_backend(GetParam(), [](auto const& exec) {
    check_rays(exec);
    check_stacks(exec);
  });
}

}  // namespace
}  // namespace kodet
