#include <algorithm>

#include <kodet/core/blocks.hpp>
#include <kodet/core/error.hpp>
#include <kodet/geometry/bvh_builder.hpp>
#include <kodet/geometry/hollow_finder.hpp>
#include <kodet/geometry/neighbourhoods.hpp>

namespace kodet::bvh {
namespace {

/// Faces touch when nearer than this share of their coordinates, which covers their rounding to float.
constexpr double contact_share = 0x1p-21;

constexpr std::size_t triangles_at_once = 4096;

struct BoxedTriangle {
  Triangle triangle;
  Boxf box;
};

/// The vertices that a solid's triangles use, by axis, so that they vectorise.
struct Cloud {
  std::vector<float> x, y, z;
  Boxf box;
  std::size_t triangles = 0;

  explicit Cloud(std::vector<Mesh const*> const& parts) {
    for (Mesh const* mesh : parts) {
      triangles += mesh->triangles.size();
      std::vector<bool> seen(mesh->vertices.size());
      for (auto const& corners : mesh->triangles) {
        for (std::uint32_t const corner : corners) {
          if (seen[corner]) continue;
          seen[corner] = true;
          Vec3f const vertex = mesh->vertices[corner];
          x.push_back(vertex.x);
          y.push_back(vertex.y);
          z.push_back(vertex.z);
          box.grow(vertex);
        }
      }
    }
  }

  Boxd placed_box(Transform const& transform) const {
    std::array<float, 3> lows{};
    std::array<float, 3> highs{};
    for (int axis = 0; axis < 3; ++axis) {
      Vec3f const row(transform.rotation.rows[axis]);
      float low = infinity;
      float high = -infinity;
#pragma omp simd reduction(min : low) reduction(max : high)
      for (std::size_t i = 0; i < x.size(); ++i) {
        float const along = row.x * x[i] + row.y * y[i] + row.z * z[i];
        low = along < low ? along : low;
        high = along > high ? along : high;
      }
      lows[axis] = low;
      highs[axis] = high;
    }
    return {transform.position + Vec3d{lows[0], lows[1], lows[2]},
            transform.position + Vec3d{highs[0], highs[1], highs[2]}};
  }

  /// Whether the placed vertices are floats again, so that storing them moves no face.
  bool places_exactly(Transform const& transform) const {
    for (std::size_t i = 0; i < x.size(); ++i) {
      Vec3d const placed = transform(Vec3d{x[i], y[i], z[i]});
      if (largest_magnitude(placed - Vec3d(Vec3f(placed))) > box.reach() * 0x1p-50) return false;
    }
    return true;
  }
};

/// A float box around `box` and `margin`, with room for its own rounding.
Boxf enclosing(Boxd const& box, double margin) {
  Boxd const padded = box.padded(margin + box.reach() * 0x1p-23);
  return {Vec3f(padded.low), Vec3f(padded.high)};
}

class Builder {
 public:
  Builder(Assembly const& assembly, int width)
      : assembly_(assembly), width_(width), copies_(assembly.solids.size()) {
    std::uint32_t parts = 0;
    for (auto const& solid : assembly.solids) {
      clouds_.emplace_back(solid);
      first_parts_.push_back(parts);
      parts += static_cast<std::uint32_t>(solid.size());
    }
    for (auto const& copy : assembly.placements) ++copies_[copy.solid];
    measure();
  }

  HostTree build() && {
    tree_.triangles.push_back({});
    tree_.sources.push_back({});

    LargeVector<TriangleSource> merged;
    LargeVector<Primitive> instances;
    for (std::uint32_t placement = 0; placement < assembly_.placements.size(); ++placement) {
      auto const& [solid, transform] = assembly_.placements[placement];
      if (is_worth_merging(solid) && clouds_[solid].places_exactly(transform)) {
        list_triangles(solid, placement, merged);
      } else {
        double const margin = clouds_[solid].box.reach() * 4 * contact_share + least_contact();
        instances.push_back({enclosing(placed_boxes_[placement], margin), placement, true});
      }
    }
    tree_.frame.grid = append_level(0, merged, std::move(instances));
    tree_.neighbourhoods = append_neighbourhoods(tree_.instances.size(), width_, tree_.children);
    append_instanced_solids();

    tree_.frame.hollow = find_hollow(assembly_, placed_boxes_, tree_.frame.bounds, tree_.frame.scale);

    return std::move(tree_);
  }

 private:
  void measure() {
    auto const& placements = assembly_.placements;
    std::size_t records = placements.size();
    for (Cloud const& cloud : clouds_) records += cloud.triangles;
    if (records > max_records) {
      throw InputError("the scene has ", records, " distinct triangles and placements; the limit is ",
                       max_records);
    }
    placed_boxes_.resize(placements.size());
    for_each_in_blocks(placements.size(), 64, [&](std::size_t i) {
      placed_boxes_[i] = clouds_[placements[i].solid].placed_box(placements[i].transform);
    });
    Frame& frame = tree_.frame;
    for (std::size_t i = 0; i < placements.size(); ++i) {
      frame.bounds.grow(placed_boxes_[i]);
      frame.scale = std::max(frame.scale, clouds_[placements[i].solid].box.reach());
    }
    frame.scale = std::max(frame.scale, static_cast<float>(frame.bounds.reach()));
  }

  double least_contact() const { return 4 * tree_.frame.skin(); }

  /// A large solid's box would hide the instances inside it; a small one needs its own, finer grid.
  bool is_worth_merging(std::uint32_t solid) const {
    Cloud const& cloud = clouds_[solid];
    bool const adds_little = copies_[solid] == 1 || cloud.triangles * copies_[solid] <= 4096;
    return adds_little &&
           64 * largest_magnitude(cloud.box.size()) >= largest_magnitude(tree_.frame.bounds.size());
  }

  void list_triangles(std::uint32_t solid, std::uint32_t placement,
                      LargeVector<TriangleSource>& sources) const {
    for (std::uint32_t part = 0; part < assembly_.solids[solid].size(); ++part) {
      std::size_t const first = sources.size(), count = assembly_.solids[solid][part]->triangles.size();
      sources.resize(first + count);
      for_each_in_blocks(count, 16 * triangles_at_once, [&](std::size_t i) {
        sources[first + i] = {placement, part, static_cast<std::uint32_t>(i)};
      });
    }
  }

  /// A triangle of the top level, or of `instanced` if it has no placement. One without area has no box.
  BoxedTriangle make_triangle(std::uint32_t instanced, TriangleSource const& source) const {
    auto const& [solid, transform] =
        source.placement != none ? assembly_.placements[source.placement] : Assembly::Copy{instanced, {}};
    Mesh const& mesh = *assembly_.solids[solid][source.part];
    bool const mirrored = transform.rotation.determinant() < 0;
    std::array<Vec3d, 3> corners;
    double reach = 0;
    Boxd box;
    for (int i = 0; i < 3; ++i) {
      Vec3d const local(mesh.vertices[mesh.triangles[source.triangle][i]]);
      reach = std::max(reach, largest_magnitude(local));
      corners[mirrored ? 2 - i : i] = transform(local);
      box.grow(Vec3d(Vec3f(transform(local))));
    }
    auto const [a, b, c] = corners;
    double const twice_area = length(cross(b - a, c - a));
    double const contact = std::max(reach * contact_share, least_contact());
    auto const longest_edge = static_cast<float>(std::max({length(b - a), length(c - b), length(a - c)}));
    return {{Vec3f(a), Vec3f(b), Vec3f(c), longest_edge, static_cast<float>(twice_area * contact),
             first_parts_[solid] + source.part},
            twice_area > 0 ? enclosing(box, contact) : Boxf{}};
  }

  BoxGrid append_level(std::uint32_t instanced, LargeVector<TriangleSource> const& sources,
                       LargeVector<Primitive> primitives) {
    std::size_t const instances = primitives.size();
    primitives.resize(instances + sources.size());
    for_each_in_blocks(sources.size(), triangles_at_once, [&](std::size_t i) {
      primitives[instances + i] = {make_triangle(instanced, sources[i]).box, static_cast<std::uint32_t>(i),
                                   false};
    });
    std::erase_if(primitives, [](Primitive const& primitive) { return primitive.box.empty(); });
    if (primitives.empty()) throw InputError("a placed solid has no triangle with an area");
    SahTree const binary(std::move(primitives));

    // Instances and triangles are each stored in the order of the tree's primitives.
    std::vector<std::size_t> instance_places;
    for (std::size_t place = 0; instance_places.size() < instances; ++place) {
      Primitive const& primitive = binary.primitives[place];
      if (!primitive.stands_alone) continue;
      Transform const& transform = assembly_.placements[primitive.index].transform;
      tree_.instances.push_back(
          {transform.rotation.inverse(), transform.position, {}, none, primitive.index});
      instance_places.push_back(place);
    }
    std::size_t const first_slot = tree_.sources.size();
    auto const record_of = [&](Primitive const& primitive) {
      std::size_t const place = &primitive - binary.primitives.data();
      std::size_t const earlier = std::ranges::lower_bound(instance_places, place) - instance_places.begin();
      return static_cast<std::uint32_t>(primitive.stands_alone ? earlier : first_slot + place - earlier);
    };
    auto const name_leaf = [&](std::span<Primitive const> members) {
      return leaf(record_of(members[0]),
                  members[0].stands_alone ? 0 : static_cast<std::uint32_t>(members.size()));
    };
    BoxGrid const grid = grid_around(binary.nodes[0].box);
    append_wide_tree(binary, width_, grid, name_leaf, tree_.children);

    tree_.sources.resize(first_slot + binary.primitives.size() - instances);
    tree_.triangles.resize(tree_.sources.size());
    for_each_in_blocks(binary.primitives.size(), triangles_at_once, [&](std::size_t place) {
      Primitive const& primitive = binary.primitives[place];
      if (primitive.stands_alone) return;
      std::uint32_t const slot = record_of(primitive);
      tree_.sources[slot] = sources[primitive.index];
      tree_.triangles[slot] = make_triangle(instanced, sources[primitive.index]).triangle;
    });
    return grid;
  }

  void append_instanced_solids() {
    std::vector<Instance const*> first_instances(assembly_.solids.size());
    for (Instance& instance : tree_.instances) {
      std::uint32_t const solid = assembly_.placements[instance.placement].solid;
      if (first_instances[solid] == nullptr) {
        LargeVector<TriangleSource> sources;
        list_triangles(solid, none, sources);
        instance.root = static_cast<std::uint32_t>(tree_.children.size() / width_);
        instance.grid = append_level(solid, sources, {});
        first_instances[solid] = &instance;
      }
      instance.root = first_instances[solid]->root;
      instance.grid = first_instances[solid]->grid;
    }
  }

  Assembly const& assembly_;
  int width_;
  std::vector<std::size_t> copies_;
  std::vector<Cloud> clouds_;
  std::vector<std::uint32_t> first_parts_;
  std::vector<Boxd> placed_boxes_;
  HostTree tree_{};
};

}  // namespace

HostTree build_tree(Assembly const& assembly, int width) {
  assembly.validate();
  return Builder(assembly, width).build();
}

}  // namespace kodet::bvh
