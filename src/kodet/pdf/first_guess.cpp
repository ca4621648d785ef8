#include <algorithm>

#include <Eigen/Cholesky>

#include <kodet/pdf/first_guess.hpp>
#include <kodet/photon/name_index.hpp>
#include <kodet/photon/part_surfaces.hpp>

namespace kodet {
namespace {

double weight_of(Readout const& readout) { return std::fabs(readout.charge) + 1e-30; }

}  // namespace

std::vector<Vec3d> channel_centres(SceneDescription const& scene) {
  NameIndex const surface_named("surface", scene.surfaces);
  PartSurfaces const surfaces(scene);
  auto const detects = [&](std::string const& name) { return scene.surfaces[surface_named(name)].detects(); };
  std::vector<Vec3d> local_centres;
  for (Solid const& solid : scene.solids) {
    Boxd box;
    for (Part const& part : solid.parts) {
      if (std::ranges::none_of(surfaces.of(part), detects)) continue;
      for (Vec3f const vertex : part.mesh.vertices) box.grow(Vec3d(vertex));
    }
    local_centres.push_back(is_finite(box.low) ? box.centre() : Vec3d{});
  }
  NameIndex const solid_named("solid", scene.solids);
  std::vector<Vec3d> centres;
  for (Placement const& placement : scene.placements) {
    if (!placement.channels) continue;
    for (Transform const& transform : placement.transforms)
      centres.push_back(transform(local_centres[solid_named(placement.solid)]));
  }
  return centres;
}

Vec3d mean_direction(Observation const& observed, std::vector<Vec3d> const& centres, Vec3d point) {
  Vec3d sum;
  for (Readout const& readout : observed) {
    Vec3d const path = centres[readout.channel] - point;
    sum = sum + (weight_of(readout) / (length(path) + 1e-9)) * path;
  }
  return length(sum) > 0 ? normalized(sum) : Vec3d{0, 0, 1};
}

FirstGuess::FirstGuess(Observation const& observed, std::vector<Vec3d> const& centres, Boxd const& bounds,
                       double speed, double time_sigma) {
  double total = 0;
  for (Readout const& readout : observed) {
    double const weight = weight_of(readout);
    centroid = centroid + weight * centres[readout.channel];
    total += weight;
  }
  centroid = (1 / total) * centroid;
  vertex = 0.5 * (centroid + bounds.centre());

  // Times are taken as lengths. Gauss-Newton steps count the hits within a tolerance that narrows, so
  // that late light drops out.
  auto const start_of = [&](Readout const& readout) {
    return speed * readout.time - length(centres[readout.channel] - vertex);
  };
  std::vector<double> starts;
  for (Readout const& readout : observed) starts.push_back(start_of(readout));
  std::ranges::sort(starts);
  double start = starts[starts.size() / 2];
  double const size = largest_magnitude(bounds.size());
  for (int iteration = 0; iteration < 40; ++iteration) {
    double const tolerance = std::max(size / 2 * std::pow(0.8, iteration), 2 * speed * time_sigma);
    Eigen::Matrix4d normal = 1e-2 * Eigen::Matrix4d::Identity();
    Eigen::Vector4d pull = Eigen::Vector4d::Zero();

    for (Readout const& readout : observed) {
      Vec3d const path = centres[readout.channel] - vertex;
      Vec3d const outward = (1 / (length(path) + 1e-9)) * path;
      double const residual = start_of(readout) - start;
      double const weight = std::exp(-square(residual / tolerance) / 2);
      Eigen::Vector4d const slope{-outward.x, -outward.y, -outward.z, 1};
      normal += weight * slope * slope.transpose();
      pull += weight * residual * slope;
    }
    Eigen::Vector4d step = normal.llt().solve(pull);
    step /= std::max(step.head<3>().norm() / (size / 8), 1.0);
    auto const moved = [&](int axis) {
      return clamp(vertex[axis] + step[axis], bounds.low[axis], bounds.high[axis]);
    };
    vertex = {moved(0), moved(1), moved(2)};
    start += step[3];
  }
  direction = mean_direction(observed, centres, vertex);
}

std::vector<Vec3d> FirstGuess::candidates(Boxd const& bounds, bool directed) const {
  // Where timing says little the centroid does better; in a sphere it lies two thirds of the way out.
  std::vector<Vec3d> places{vertex, centroid, bounds.centre() + 1.5 * (centroid - bounds.centre()),
                            bounds.centre()};
  // The times of a ring give its axis, but hardly say how far along it, or on which side, its source lies.
  Vec3d const inward = bounds.centre() - centroid;
  for (Vec3d const axis : {direction, -direction, length(inward) > 0 ? normalized(inward) : direction}) {
    for (int sixteenth = 1; directed && sixteenth < 24; ++sixteenth) {
      Vec3d const place = centroid + largest_magnitude(bounds.size()) * sixteenth / 16 * axis;
      if (bounds.distance_to(place) == 0) places.push_back(place);
    }
  }
  return places;
}

}  // namespace kodet
