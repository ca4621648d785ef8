#include <algorithm>

#include <kodet/core/error.hpp>
#include <kodet/core/random.hpp>
#include <kodet/seeding/generator.hpp>

namespace kodet::seeding {
namespace {

enum Purpose : std::uint8_t { birth, scattering, smearing, noise };

/// A place on a helix. Steps are measured across the beam.
struct Flight {
  double x, y, z, phi, cot_theta;
  double turning;  ///< 1 / radius, positive if anticlockwise.

  Flight(TrackParameters const& track, double field)
      : x(-track.d0 * std::sin(double{track.phi})),
        y(track.d0 * std::cos(double{track.phi})),
        z(track.z0),
        phi(track.phi),
        cot_theta(std::sinh(double{track.eta})),
        turning(-track.charge * mev_per_tesla_mm * field / track.pt) {}

  double radius() const { return std::hypot(x, y); }

  Flight after(double step) const {
    Flight moved = *this;
    double const chord = turning == 0 ? step : 2 * std::sin(turning * step / 2) / turning;
    moved.x += chord * std::cos(phi + turning * step / 2);
    moved.y += chord * std::sin(phi + turning * step / 2);
    moved.z += step * cot_theta;
    moved.phi += turning * step;
    return moved;
  }

  /// The step to a larger radius; infinite if the track turns back first.
  double step_to(double target) const {
    double const outward = x * std::cos(phi) + y * std::sin(phi),
                 left = y * std::cos(phi) - x * std::sin(phi);
    double const gap = square(target) - square(radius());
    // With t = (2 / turning) tan(turning * step / 2), the radius is reached where a t^2 + 2 outward t = gap.
    double const a = 1 + turning * left - square(turning) * gap / 4;
    double const discriminant = square(outward) + a * gap;
    if (gap <= 0 || discriminant < 0) return infinity;
    double const t = gap / (outward + std::sqrt(discriminant));
    return turning == 0 ? t : 2 * std::atan(turning * t / 2) / turning;
  }
};

using Hit = std::pair<SpacePoint, std::uint64_t>;

SpacePoint measured(Flight const& at, bool on_disc, double resolution, NormalPair error) {
  double const phi = std::atan2(at.y, at.x) + resolution * error.a / at.radius();
  double const r = at.radius() + (on_disc ? resolution * error.b : 0);
  auto const variance = static_cast<float>(square(resolution));
  return {static_cast<float>(r * std::cos(phi)), static_cast<float>(r * std::sin(phi)),
          static_cast<float>(at.z + (on_disc ? 0 : resolution * error.b)), on_disc ? variance : 0,
          on_disc ? 0 : variance};
}

void follow(GeneratorOptions const& options, TrackParameters const& track, RandomStream const& random,
            std::vector<Hit>& hits) {
  Flight flight(track, options.field);
  double const secant = std::cosh(track.eta);
  double const kick = 13.6 / (track.pt * secant) * std::sqrt(options.radiation_lengths);
  std::uint32_t layer = 0;
  auto const cross = [&](double step, bool on_disc) {
    flight = flight.after(step);
    Uniforms const error = random.draw(smearing, layer), turn = random.draw(scattering, layer);
    ++layer;
    hits.emplace_back(measured(flight, on_disc, options.resolution, normal_pair(error.a, error.b)),
                      random.item);
    NormalPair const angle = normal_pair(turn.a, turn.b);
    flight.phi += kick * angle.a * secant;
    flight.cot_theta += kick * angle.b * square(secant);
  };
  for (double const radius : options.barrel_radii) {
    double const step = flight.step_to(radius);
    if (!std::isfinite(step) || std::abs(flight.after(step).z) > options.barrel_half_length) break;
    cross(step, false);
  }
  for (double const position : options.disc_positions) {
    double const step = (std::copysign(position, flight.cot_theta) - flight.z) / flight.cot_theta;
    if (!(step > 0 && std::abs(step * flight.turning) < pi / 2)) break;
    double const radius = flight.after(step).radius();
    if (!(radius < options.barrel_radii.back())) break;
    if (radius > options.barrel_radii.front()) cross(step, true);
  }
}

SpacePoint noise_point(GeneratorOptions const& options, std::uint64_t index) {
  Uniforms const u = RandomStream{options.seed, 0, index}.draw(noise, 0);
  Flight at({.pt = 1}, 0);
  double const r = options.barrel_radii[static_cast<std::size_t>(double{u.a} * options.barrel_radii.size())];
  at.x = r * std::cos(2 * pi * u.b);
  at.y = r * std::sin(2 * pi * u.b);
  at.z = (2 * u.c - 1) * options.barrel_half_length;
  return measured(at, false, options.resolution, {0, 0});
}

void validate(GeneratorOptions const& options) {
  if (options.tracks < 0) throw InputError("tracks is ", options.tracks, "; use 0 or more");
  if (!(options.min_pt > 0 && options.mean_pt >= options.min_pt)) {
    throw InputError("min_pt (", options.min_pt, ") must be above 0, and at most mean_pt (", options.mean_pt,
                     ")");
  }
  if (!(options.radiation_lengths >= 0 && options.noise_per_track >= 0)) {
    throw InputError("radiation_lengths and noise_per_track must not be negative");
  }
  if (options.barrel_radii.empty() || !(options.barrel_radii.front() > 0) ||
      !std::ranges::is_sorted(options.barrel_radii) || !std::ranges::is_sorted(options.disc_positions)) {
    throw InputError("barrel_radii and disc_positions must rise, and there must be a barrel radius above 0");
  }
}

}  // namespace

Event generate_event(GeneratorOptions const& options) {
  validate(options);
  Event event;
  std::vector<Hit> hits;
  for (int number = 1; number <= options.tracks; ++number) {
    RandomStream const random{options.seed, 0, static_cast<std::uint64_t>(number)};
    Uniforms const u = random.draw(birth, 0), vertex = random.draw(birth, 1);
    TrackParameters const track{
        .pt = static_cast<float>(options.min_pt - (options.mean_pt - options.min_pt) * std::log(u.a)),
        .charge = u.b < 0.5F ? 1 : -1,
        .eta = static_cast<float>((2 * u.c - 1) * options.max_eta),
        .phi = (2 * u.d - 1) * pi_f,
        .z0 = static_cast<float>(options.vertex_sigma_z * normal_pair(vertex.a, vertex.b).a)};
    event.particles.push_back({random.item, track.pt, track.eta, 0});
    follow(options, track, random, hits);
  }
  auto const noise_points = static_cast<std::uint64_t>(options.noise_per_track * options.tracks);
  for (std::uint64_t i = 0; i < noise_points; ++i) hits.emplace_back(noise_point(options, i), 0);

  std::ranges::stable_sort(hits, {}, [](Hit const& hit) { return hit.first.z; });
  for (auto const& [point, particle] : hits) {
    event.points.push_back(point);
    event.particle_ids.push_back(particle);
  }
  return event;
}

std::optional<SpacePoint> point_at_radius(TrackParameters const& track, double field, double radius) {
  Flight const start(track, field);
  double const step = start.step_to(radius);
  if (!std::isfinite(step)) return std::nullopt;
  Flight const end = start.after(step);
  return SpacePoint{static_cast<float>(end.x), static_cast<float>(end.y), static_cast<float>(end.z), 0, 0};
}

}  // namespace kodet::seeding
