#include <algorithm>

#include <kodet/photon/crowded_boundary.hpp>
#include <kodet/photon/optics_builder.hpp>

#include "../support/built_tree.hpp"
#include "../support/optics.hpp"

namespace kodet::test {
namespace {

struct AllCrossings {
  float limit = infinity;
  std::vector<bvh::Crossing> found{};

  void add(bvh::Crossing const& crossing) { found.push_back(crossing); }
};

TEST(CrowdedBoundaries, SkipNoSurfaceInWhateverOrderTheSearchMeetsThem) {
  // All of the small sheets touch the large one, whose coordinates are coarser, but none touches another.
  Bench bench;
  for (int i = 0; i < 4; ++i) {
    bench.surfaces.push_back({text("layer ", i), SimpleSurface{.absorb = 0.5}});
    bench.add({sheet(i == 0 ? 1e4F : 1), "world", "world", text("layer ", i)}, {{0, 0, -1e-4 * i}});
  }
  BuiltTree<VectorBoxes> const built(bench.assembly());
  optics::HostOptics const optics = optics::build_optics(bench);
  optics::Parts const parts{optics.parts.records.data()};
  Approach const approach{{0.3, 0.1, 50}, {0, 0, -1}};
  AllCrossings all;
  bvh::traverse(built.tree(), approach.origin, approach.direction, all);
  ASSERT_EQ(all.found.size(), 4);

  std::ranges::sort(all.found, {}, &bvh::Crossing::distance);
  int orders = 0;
  do {
    auto const boundary_at = [&](int layer) {
      bvh::Crossing crossings[max_touching];
      NearestAndNeighbours search{infinity, crossings};
      for (bvh::Crossing const& crossing : all.found) search.add(crossing);
      Approach further = approach;
      further.layer = layer;
      return resolve_crowded(built.tree(), parts, further, search, {}, 0).boundary;
    };
    Boundary const boundary = boundary_at(0);
    int surfaces = 1;
    while (boundary_at(surfaces - 1).more_surfaces) ++surfaces;
    auto const is_passed = [&](bvh::Crossing const& crossing) {
      return crossing.distance < boundary.stop + boundary.depth;
    };
    EXPECT_EQ(surfaces, std::ranges::count_if(all.found, is_passed)) << "in order " << orders;
    ++orders;
  } while (std::ranges::next_permutation(all.found, {}, &bvh::Crossing::distance).found);
  EXPECT_EQ(orders, 24);
}

}  // namespace
}  // namespace kodet::test
