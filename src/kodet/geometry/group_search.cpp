#include <limits>

#include <kodet/backends/double_quad.hpp>
#include <kodet/geometry/group_search.hpp>

namespace kodet::bvh {
namespace {

constexpr int no_floor = std::numeric_limits<int>::max();
constexpr int lanes = 4;
constexpr std::uint32_t end_of_walk = leaf(0, max_leaf_triangles + 1);
static_assert(max_leaf_triangles == 4, "lists_ has an entry for each size of leaf");

}  // namespace

void GroupSearch::start(std::uint32_t ray, Vec3d const& origin, Vec3f const& direction, float limit,
                        std::uint32_t nearby) {
  Walk& walk = walks_[ray];
  walk.start = tree_.frame.hollow.exit_distance(origin, direction);
  LevelRay& top = walk.levels[0];
  top.number = ray;
  if (walk.start > limit) return ended_.add(&walk, none);
  top.on_grid = {tree_.frame.grid, origin, direction};
  top.origin = origin;
  top.rounding = rounding_bound(tree_.frame, origin);
  top.direction = Vec3d(direction);
  top.instance = none;
  walk.level = &top;
  walk.limit = limit;
  walk.instance_floor = no_floor;
  walk.stack.reset(end_of_walk);

  std::uint32_t root = 0;
  if (nearby != none) {
    PackedBox const around = tree_.neighbourhoods[nearby];
    float const stay = top.on_grid.stay_in(around);
    walk.stack.push_if(stay > walk.start, stay, detail::end_of_neighbourhood);
    root = stay > walk.start ? around.payload : 0;
  }
  nodes_.add(&walk, root);
}

void GroupSearch::visit_nodes() {
  VectorBoxes const* const nodes = tree_.nodes;
  auto const tasks = nodes_.take();
  // A visit is too long for the core to look far ahead by itself.
  for (Task const& task : tasks) {
    __builtin_prefetch(nodes[task.child].planes);
    __builtin_prefetch(nodes[task.child].payloads);
  }
  for (auto const [walk, node] : tasks)
    deal(walk, walk->stack.push_met(nodes[node], walk->level->on_grid, walk->start, walk->limit));
}

void GroupSearch::pop() {
  for (Task const& task : pops_.take()) {
    Walk* const walk = task.walk;
    deal(walk, walk->stack.pop(walk->limit));
    int const outside = (walk->stack.size() - walk->instance_floor) >> 31;  // all bits, or none
    walk->level = walk->levels + (outside + 1);
    walk->instance_floor |= outside & no_floor;
  }
}

void GroupSearch::change_levels() {
  for (auto const [walk, child] : levels_.take()) {
    std::uint32_t root = 0;
    if (child == detail::end_of_neighbourhood) {
      walk->start = walk->stack.popped_entry();
    } else {
      Instance const& instance = tree_.instances[first_of(child)];
      auto& [top, local] = walk->levels;
      Vec3d const origin = instance.local_point(top.origin);
      Vec3d const direction = instance.to_local * top.direction;
      local.on_grid = {instance.grid, origin, Vec3f(direction)};
      local.origin = origin;
      local.rounding = top.rounding;
      local.direction = direction;
      local.number = top.number;
      local.instance = first_of(child);
      walk->level = &local;
      walk->instance_floor = walk->stack.size();
      root = instance.root;
    }
    nodes_.add(walk, root);
  }
}

std::size_t GroupSearch::list_triangles() {
  std::size_t count = 0;
  Triangle const* const triangles = tree_.triangles;
  for (auto const [walk, leaf] : leaves_.take()) {
    pops_.add(walk, none);
    LevelRay const* const ray = walk->level;
    __builtin_prefetch(triangles + first_of(leaf));
    __builtin_prefetch(&triangles[first_of(leaf) + triangles_in(leaf) - 1].part);
    for (std::size_t i = 0; i < max_leaf_triangles; ++i) {
      tested_rays_[count + i] = ray;
      tested_triangles_[count + i] = triangles + first_of(leaf) + i;
    }
    count += triangles_in(leaf);
  }
  // Slot 0 has no area, so it fills the last lanes harmlessly.
  for (std::size_t i = count; i < count + lanes && count > 0; ++i) {
    tested_rays_[i] = tested_rays_[0];
    tested_triangles_[i] = triangles;
  }
  return count;
}

std::size_t GroupSearch::test_triangles(std::size_t count) {
  std::size_t found = 0;
  for (std::size_t first = 0; first < count; first += lanes) {
    Triangle const* const* const triangles = tested_triangles_ + first;
    auto const [c, longest_edge] = columns_of<float>(triangles, offsetof(Triangle, c));
    auto const [origin, rounding] = columns_of<double>(tested_rays_ + first, offsetof(LevelRay, origin));
    Passage const passage(columns_of<float>(triangles, offsetof(Triangle, a)).vector,
                          columns_of<float>(triangles, offsetof(Triangle, b)).vector, c, origin,
                          columns_of<double>(tested_rays_ + first, offsetof(LevelRay, direction)).vector,
                          longest_edge * rounding);
    DoubleQuad const inverse_areas = 1 / passage.area;
    memcpy(distances_times_areas_ + first, &passage.distance_times_area, sizeof(DoubleQuad));
    memcpy(inverse_areas_ + first, &inverse_areas, sizeof(DoubleQuad));

    // Each is written, and only a crossing is counted: a lane that is true holds -1.
    for (int lane = 0; lane < lanes; ++lane) {
      found_[found] = static_cast<std::uint32_t>(first + lane);
      found -= passage.crosses[lane];
    }
  }
  return found;
}

std::span<std::uint32_t const> GroupSearch::advance() {
  pop();
  change_levels();
  visit_nodes();
  return {found_, test_triangles(list_triangles())};
}

std::span<std::uint32_t const> GroupSearch::ended_numbers() {
  std::size_t count = 0;
  for (Task const& task : ended_.take()) ended_numbers_[count++] = task.walk->levels[0].number;
  return {ended_numbers_, count};
}

}  // namespace kodet::bvh
