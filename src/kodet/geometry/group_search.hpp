#pragma once

#include <span>
#include <utility>

#include <kodet/backends/box_stack.hpp>
#include <kodet/geometry/traversal.hpp>

namespace kodet::bvh {

/// What traverse() does, for a group of rays on a CPU.
///
/// One ray is a chain of loads and unforeseeable branches. Here the rays take turns, and those with the same
/// kind of work go through one loop without branches, so that the core works on several at once.
/// What a ray finds, and in which order, does not depend on the others.
class GroupSearch {
 public:
  static constexpr int capacity = 64;

  explicit GroupSearch(Tree<VectorBoxes> const& tree) : tree_(tree) {}
  GroupSearch(GroupSearch const&) = delete;
  GroupSearch& operator=(GroupSearch const&) = delete;

  /// Starts the ray number `ray`, below `capacity`. The arguments are those of traverse().
  void start(std::uint32_t ray, Vec3d const& origin, Vec3f const& direction, float limit,
             std::uint32_t nearby = none);

  /// Goes on with the started rays, each with the visitor of its number, and returns the numbers of those
  /// that have ended. They are valid until the next start(). The slowest few are left for a later call.
  template <class Visitor>
  std::span<std::uint32_t const> run(Visitor* visitors) {
    std::size_t const started = going() + ended_.size();
    while (going() > started / 4) {
      for (std::uint32_t const test : advance()) {
        LevelRay const& ray = *tested_rays_[test];
        Triangle const* const triangle = tested_triangles_[test];
        Visitor& visitor = visitors[ray.number];
        visitor.add(crossing_of(*triangle, static_cast<std::uint32_t>(triangle - tree_.triangles),
                                ray.instance, distances_times_areas_[test], inverse_areas_[test]));
        walks_[ray.number].limit = visitor.limit;
      }
    }
    return ended_numbers();
  }

 private:
  /// A ray in the coordinates of the top level, or of an instance.
  struct alignas(16) LevelRay {
    Vec3d origin;
    double rounding;
    Vec3d direction;
    std::uint32_t number, instance;
    GridRay on_grid;
  };

  struct alignas(64) Walk {
    LevelRay levels[2];
    LevelRay const* level;
    float start, limit;
    int instance_floor;  ///< The ray is in its instance while the stack is no lower.
    BoxStack<2 * level_stack + 3> stack;
  };

  struct Task {
    Walk* walk;
    std::uint32_t child;
  };

  struct Tasks {
    Task items[capacity];
    Task* last = items;

    void add(Walk* walk, std::uint32_t child) { *last++ = {walk, child}; }
    std::size_t size() const { return last - items; }
    /// Empties the list. Each task may be read until as many have been added again.
    std::span<Task const> take() { return {items, std::exchange(last, items)}; }
  };

  static constexpr int most_tests = (capacity + 1) * max_leaf_triangles;

  /// Takes each ray one move on, and returns the triangle tests that found a crossing.
  std::span<std::uint32_t const> advance();
  void visit_nodes();
  void pop();
  void deal(Walk* walk, std::uint32_t child) { lists_[child >> count_shift]->add(walk, child); }
  std::size_t going() const { return nodes_.size() + levels_.size() + leaves_.size() + pops_.size(); }
  std::span<std::uint32_t const> ended_numbers();
  void change_levels();
  std::size_t list_triangles();
  std::size_t test_triangles(std::size_t count);

  Tree<VectorBoxes> tree_;
  Tasks nodes_, levels_, leaves_, pops_, ended_;
  /// By a child's top bits.
  Tasks* const lists_[8] = {&nodes_, &levels_, &leaves_, &leaves_, &leaves_, &leaves_, &ended_, &pops_};
  std::uint32_t ended_numbers_[capacity];
  LevelRay const* tested_rays_[most_tests];
  Triangle const* tested_triangles_[most_tests];
  double distances_times_areas_[most_tests], inverse_areas_[most_tests];
  std::uint32_t found_[most_tests];
  Walk walks_[capacity];
};

}  // namespace kodet::bvh
