#include <memory>

#include <kodet/geometry/group_cast.hpp>
#include <kodet/geometry/group_search.hpp>

namespace kodet {

void cast_in_groups(bvh::Tree<VectorBoxes> const& tree, Ray const* rays, std::uint32_t const* order,
                    RayHit* hits, Dealer::Hand& hand) {
  constexpr int capacity = bvh::GroupSearch::capacity;
  auto const search = std::make_unique<bvh::GroupSearch>(tree);
  bvh::HitQuery queries[capacity];
  std::int64_t indices[capacity];
  for (Dealer::Run run = hand.take(); !run.empty(); run = hand.take()) {
    while (!run.empty()) {
      std::uint32_t going = 0;
      for (; going < capacity && !run.empty(); ++run.first) {
        std::int64_t const index = indices[going] = order != nullptr ? order[run.first] : run.first;
        Vec3d const origin(rays[index].origin);
        bvh::HitQuery const& query =
            queries[going] = {origin, rays[index].direction, rays[index].max_distance};
        if (query.needs_search()) {
          search->start(going++, origin, query.direction, query.limit);
        } else {
          hits[index] = query.hit(tree);
        }
      }
      while (going > 0) {
        auto const ended = search->run(queries);
        for (std::uint32_t const i : ended) hits[indices[i]] = queries[i].hit(tree);
        going -= ended.size();
      }
    }
  }
}

}  // namespace kodet
