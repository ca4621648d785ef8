#include <algorithm>

#include <Eigen/Core>

#include <kodet/pdf/first_guess.hpp>
#include <kodet/pdf/response_model.hpp>
#include <kodet/pdf/source_fit.hpp>
#include <kodet/photon/name_index.hpp>

namespace kodet {
namespace {

/// Directions near `forward`, by their two slopes against it.
struct Bearing {
  Vec3d forward;
  std::array<Vec3d, 2> across{perpendicular(forward), cross(forward, perpendicular(forward))};

  Vec3d unscaled(std::vector<double> const& parameters) const {
    return forward + parameters[3] * across[0] + parameters[4] * across[1];
  }
};

/// Turns the fit's x, y, z, (two slopes), t, (yield) into the values that SourceFitter::names lists.
void report(Minimum const& minimum, std::optional<Bearing> const& bearing, SourceFit& fit) {
  auto const fitted = static_cast<Eigen::Index>(minimum.values.size());
  auto const reported = static_cast<Eigen::Index>(fit.values.size());
  Eigen::Index const time = bearing ? 5 : 3;
  Eigen::MatrixXd jacobian = Eigen::MatrixXd::Zero(reported, fitted);
  auto const copy = [&](Eigen::Index to, Eigen::Index from) {
    fit.values[to] = minimum.values[from];
    jacobian(to, from) = 1;
  };
  for (int axis = 0; axis < 3; ++axis) copy(axis, axis);
  copy(3, time);
  if (time + 1 < fitted) copy(reported - 1, fitted - 1);
  if (bearing) {
    Vec3d const unscaled = bearing->unscaled(minimum.values);
    Vec3d const direction = normalized(unscaled);
    for (int axis = 0; axis < 3; ++axis) {
      fit.values[4 + axis] = direction[axis];
      for (int slope = 0; slope < 2; ++slope) {
        Vec3d const across = bearing->across[slope];
        jacobian(4 + axis, 3 + slope) =
            (across - dot(across, direction) * direction)[axis] / length(unscaled);
      }
    }
  }
  fit.status = minimum.converged ? FitStatus::converged : FitStatus::not_converged;
  fit.negative_log_likelihood = minimum.objective;
  if (!minimum.converged) return;
  Eigen::Map<Eigen::MatrixXd>(fit.covariance.data(), reported, reported) =
      jacobian * Eigen::Map<Eigen::MatrixXd const>(minimum.covariance.data(), fitted, fitted) *
      jacobian.transpose();
}

}  // namespace

SourceFitter::SourceFitter(Backend backend, SceneDescription const& scene, DaqResponse const& response,
                           Source const& source, std::uint64_t photons, SourceFitOptions options)
    : source_(source),
      photons_(photons),
      options_(std::move(options)),
      analyzer_(Analyzer::create(backend, scene, response)),
      centres_(channel_centres(scene)) {
  std::visit([](auto const& light) { light.validate(); }, source);
  auto const* flash = std::get_if<Flash>(&source);
  if (flash != nullptr && photons == 0) throw InputError("a flash needs its number of photons");
  if (flash != nullptr && !flash->direction && options_.free_direction)
    throw InputError("an isotropic source has no direction to fit");
  if (centres_.empty()) throw InputError("the scene has no channels; place a solid with channels = true");

  std::uint32_t const medium = analyzer_->medium_at(analyzer_->bounds().centre());
  Material const& material =
      scene
          .materials[medium != unknown_medium ? medium : NameIndex("material", scene.materials)(scene.world)];
  double const wavelength =
      flash != nullptr ? (flash->shortest_wavelength + flash->longest_wavelength) / 2 : 400;
  speed_ = speed_of_light /
           material.group_index.value_or(derived_group_index(material.refractive_index))(wavelength);
  std::vector<ResponseModel::Point> table;
  time_sigma_ = model_of(response, table).sigma;
}

std::vector<std::string> SourceFitter::names() const {
  std::vector<std::string> result{"x", "y", "z", "t"};
  if (options_.free_direction) result.insert(result.end(), {"dx", "dy", "dz"});
  if (options_.free_yield) result.emplace_back("yield");
  return result;
}

SourceFit SourceFitter::fit(Observation const& observed) {
  std::size_t const size = names().size();
  SourceFit result{FitStatus::no_hits, NAN, std::vector<double>(size, NAN),
                   std::vector<double>(size * size, NAN)};
  if (observed.empty()) return result;
  validate(observed, analyzer_->channels());

  Boxd const bounds = analyzer_->bounds();
  FirstGuess const guess(observed, centres_, bounds, speed_, time_sigma_);
  auto const light_at = [&](std::vector<double> const& parameters, std::optional<Vec3d> aim,
                            std::uint64_t events) {
    // A fit that runs away must end as not converged, and not as a refused source.
    auto const bounded = [&](int axis) { return clamp(parameters[axis], -max_coordinate, max_coordinate); };
    Source source = source_;
    std::visit(
        [&](auto& light) {
          light.position = {bounded(0), bounded(1), bounded(2)};
          light.time = 0;
          if (aim) light.direction = Vec3f(normalized(*aim));
        },
        source);
    return events_from(source, photons_, events);
  };

  // A candidate is a start and a direction, and the guesses are for the middle of a track.
  auto const* track = std::get_if<Track>(&source_);
  std::vector<std::vector<double>> candidates;
  for (Vec3d const middle :
       guess.candidates(bounds, track != nullptr || std::get<Flash>(source_).direction)) {
    Vec3d const aim = mean_direction(observed, centres_, middle);
    Vec3d const start =
        track == nullptr ? middle
                         : middle - track->length / 2 *
                                        (options_.free_direction ? aim : normalized(Vec3d(track->direction)));
    candidates.push_back({start.x, start.y, start.z, aim.x, aim.y, aim.z});
  }
  auto const aim_of = [&](std::vector<double> const& candidate) {
    return options_.free_direction ? std::optional(Vec3d{candidate[3], candidate[4], candidate[5]})
                                   : std::nullopt;
  };
  Hypothesis hypothesis;
  hypothesis.light = [&](std::vector<double> const& candidate, std::uint64_t events) {
    return light_at(candidate, aim_of(candidate), events);
  };
  hypothesis.start = likeliest(*analyzer_, hypothesis, candidates, observed, options_);

  std::optional<Bearing> bearing;
  if (auto const aim = aim_of(hypothesis.start)) bearing = Bearing{*aim};
  hypothesis.start.resize(3);
  if (bearing) hypothesis.start.resize(5);
  hypothesis.light = [&](std::vector<double> const& parameters, std::uint64_t events) {
    return light_at(parameters, bearing ? std::optional(bearing->unscaled(parameters)) : std::nullopt,
                    events);
  };
  double const extent = largest_magnitude(bounds.size());
  hypothesis.steps.assign(3, clamp(0.5 * speed_ * time_sigma_, extent / 2000, extent / 16));
  if (bearing) hypothesis.steps.resize(5, 0.02);

  report(fit_hypothesis(*analyzer_, hypothesis, observed, options_), bearing, result);
  return result;
}

}  // namespace kodet
