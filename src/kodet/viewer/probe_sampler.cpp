#include <algorithm>

#include <kodet/core/random.hpp>
#include <kodet/photon/directions.hpp>
#include <kodet/viewer/probe_sampler.hpp>

namespace kodet::viewer {
namespace {

std::array<Vec3d, 3> corners(Mesh const& mesh, std::uint32_t triangle) {
  auto const [a, b, c] = mesh.triangles[triangle];
  return {Vec3d(mesh.vertices[a]), Vec3d(mesh.vertices[b]), Vec3d(mesh.vertices[c])};
}

template <class T>
T const& one_of(std::vector<T> const& items, double uniform) {
  return items[static_cast<std::size_t>(uniform * static_cast<double>(items.size()))];
}

}  // namespace

ProbeSampler::ProbeSampler(SceneDescription const& scene)
    : assembly_(scene.assembly()), solids_(assembly_.solids.size()) {
  for (std::uint32_t copy = 0; copy < assembly_.placements.size(); ++copy)
    solids_[assembly_.placements[copy].solid].copies.push_back(copy);
  for (std::uint32_t number = 0; number < solids_.size(); ++number) {
    PlacedSolid& solid = solids_[number];
    if (solid.copies.empty()) continue;
    double total = 0;
    for (Mesh const* mesh : assembly_.solids[number]) {
      for (std::uint32_t index = 0; index < mesh->triangles.size(); ++index) {
        auto const [a, b, c] = corners(*mesh, index);
        double const area = length(cross(b - a, c - a));
        if (area == 0) continue;
        solid.triangles.push_back({mesh, index});
        solid.area_so_far.push_back(total += area);
      }
    }
    if (solid.triangles.empty()) continue;
    placed_.push_back(number);
    copies_.insert(copies_.end(), solid.copies.begin(), solid.copies.end());
  }
}

FaceProbe ProbeSampler::operator()(std::uint64_t number) const {
  RandomStream const random{1, 0, number};
  Uniforms const which = random.draw(0, 0);
  Uniforms const where = random.draw(0, 1);
  Uniforms const aim = random.draw(0, 2);

  // Three probes in four visit the copies in turn; the fourth gives each solid the same share.
  std::uint64_t const turn = number - number / 4;
  std::size_t const copy = number % 4 != 3 ? copies_[turn % copies_.size()]
                                           : one_of(solids_[one_of(placed_, which.a)].copies, which.b);
  auto const& [solid_number, transform] = assembly_.placements[copy];
  PlacedSolid const& solid = solids_[solid_number];

  // Half go by area and half by count, so that neither large nor small triangles are passed over.
  auto const by_area = std::ranges::lower_bound(solid.area_so_far, which.d * solid.area_so_far.back());
  Triangle const triangle = which.c < 0.5F ? solid.triangles[by_area - solid.area_so_far.begin()]
                                           : one_of(solid.triangles, which.d);
  auto const [a, b, c] = corners(*triangle.mesh, triangle.index);
  double const outward = std::sqrt(where.a);
  Vec3d const on_face = a + outward * (b - a + double{where.b} * (c - b));
  Vec3d const normal = normalized(cross(b - a, c - a));

  // From just clear of what counts as touching, for thin layers, to half a percent of the solid's size.
  double const reach = std::max({largest_magnitude(a), largest_magnitude(b), largest_magnitude(c)});
  double const height = std::copysign(reach * std::exp2(-17.5 + 10 * where.c), where.d - 0.5);
  return {transform(on_face + height * normal), random_isotropic(aim.a, aim.b),
          Vec3f(normalized(transform.rotation * normal))};
}

}  // namespace kodet::viewer
