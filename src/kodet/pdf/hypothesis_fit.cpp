#include <algorithm>

#include <Eigen/LU>

#include <kodet/pdf/hypothesis_fit.hpp>
#include <kodet/pdf/response_model.hpp>

namespace kodet {
namespace {

constexpr double hits_per_channel = 70;  // simulated at each full probe, in a typical observed channel
constexpr double least_events = 40;
constexpr double rough_share = 0.2;
constexpr double rise_per_hit = 0.035;  // moves each hit by about a third of its resolution
constexpr double noise_share = 0.4;     // of the rise; a full probe that is noisier gets more events
constexpr double most_extra_effort = 5;

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  auto const middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// The likelihood as a function of a hypothesis's parameters, at the time and yield that suit each best.
class ProfiledLikelihood {
 public:
  ProfiledLikelihood(Analyzer& analyzer, Hypothesis const& hypothesis, Observation const& observed,
                     FitOptions const& options)
      : analyzer_(analyzer), hypothesis_(hypothesis), observed_(observed), options_(options) {
    std::vector<ResponseModel::Point> table;
    response_ = model_of(analyzer.response(), table);
    validate(observed, analyzer.channels());
    if (!(options.effort >= 0.01 && options.effort <= 1000))
      throw InputError("the effort is ", options.effort, "; it must be from 0.01 to 1000");
  }

  /// How many events a full probe needs; 0 if the hypothesis sends no light to any channel.
  double events_needed(std::vector<double> const& parameters) {
    for (std::uint64_t events = 4;; events *= 4) {
      simulate(parameters, events, 0);
      std::vector<double> means;
      for (Readout const& readout : observed_) means.push_back(light_.channels[readout.channel].mean);
      double const typical =
          std::max(median(means), expected_hits() / static_cast<double>(light_.channels.size()));
      bool const exhausted = light_.photons > (1 << 25) || events > (1 << 20);
      if (typical * static_cast<double>(events) < 1.5 && !exhausted) continue;
      if (typical == 0) return 0;
      return options_.effort *
             std::max(std::min(hits_per_channel / typical, 64.0 * static_cast<double>(events)), least_events);
    }
  }

  Probe operator()(std::vector<double> const& parameters, double events, int replica) {
    simulate(parameters, static_cast<std::uint64_t>(std::ceil(events)), replica);
    std::vector<double> delays;
    for (Readout const& readout : observed_) {
      ChannelLight const& light = light_.channels[readout.channel];
      if (light.count > 0) delays.push_back(double{readout.time} - light.earliest);
    }
    // The best values lie about as far from these rough ones as they did at the last probe.
    Eigen::Vector2d const rough{
        median(delays),
        options_.free_yield ? -std::log(std::max(expected_hits(), 1e-3) / observed_pulses()) : 0};
    Eigen::Vector2d best = rough + offset_;
    Estimate const value = descend(best);
    offset_ = best - rough;
    return {value, options_.free_yield ? std::vector{best[0], best[1]} : std::vector{best[0]}};
  }

  double observed_pulses() const {
    bool const has_charge = options_.use_charge && response_.charge_mean != 0;
    double pulses = 0;
    for (Readout const& readout : observed_)
      pulses += has_charge ? std::max(readout.charge / response_.charge_mean, 1.0F) : 1;
    return pulses;
  }

  /// Of the time and the yield's logarithm, with the parameters held, as last seen at a centre.
  Eigen::Matrix2d const& covariance() const { return covariance_; }

 private:
  double expected_hits() const {
    double sum = 0;
    for (ChannelLight const& light : light_.channels) sum += light.mean;
    return sum;
  }

  void simulate(std::vector<double> const& parameters, std::uint64_t events, int replica) {
    if (options_.on_probe) options_.on_probe();
    // The offset keeps a fit from replaying the very photons of an event simulated with the same seed.
    std::uint64_t const seed = options_.seed + 0x9E3779B97F4A7C15 * static_cast<std::uint64_t>(replica + 1);
    light_ = analyzer_.simulate_hypothesis(hypothesis_.light(parameters, events),
                                           {.seed = seed, .weighted = true, .roulette_weight = 0.2F});
    at_centre_ = replica > 0;
  }

  /// Newton's method over the time and the yield's logarithm, within a trust region.
  Estimate descend(Eigen::Vector2d& point) {
    Eigen::Vector2d const unit{0.15 * response_.sigma, 0.02};
    Eigen::Vector2d previous = Eigen::Vector2d::Zero();
    double radius = 8;
    for (int iteration = 0;; ++iteration) {
      std::vector<Variation> stencil;
      for (auto const& [t, y] : {std::pair{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}}) {
        if (options_.free_yield || y == 0)
          stencil.push_back({point[0] + t * unit[0], std::exp(point[1] + y * unit[1])});
      }
      std::vector<Estimate> const f = analyzer_.likelihood(observed_, stencil, options_.use_charge);
      auto const bend = [&](int i) { return f[i].value + f[i + 1].value - 2 * f[0].value; };
      Eigen::Vector2d gradient{(f[1].value - f[2].value) / 2, 0};
      Eigen::Matrix2d hessian = Eigen::Vector2d{bend(1), 1}.asDiagonal();
      if (options_.free_yield) {
        gradient[1] = (f[3].value - f[4].value) / 2;
        hessian(1, 1) = bend(3);
        hessian(0, 1) = hessian(1, 0) = (bend(5) - bend(1) - bend(3)) / 2;
      }
      bool const convex = hessian(0, 0) > 0 && hessian.determinant() > 0;
      Eigen::Vector2d step = convex ? Eigen::Vector2d(-hessian.inverse() * gradient)
                                    : Eigen::Vector2d(-radius * gradient.normalized());
      double const gain = -gradient.dot(step) / 2;
      if (gain < 0.05 || iteration == 40) {
        bool const found = convex && gain < 0.05;
        if (found) point += step.cwiseProduct(unit);
        if (at_centre_)
          covariance_ = found ? Eigen::Matrix2d(unit.asDiagonal() * hessian.inverse() * unit.asDiagonal())
                              : Eigen::Matrix2d::Constant(NAN);
        return {f[0].value - (found ? gain : 0), f[0].error};
      }
      radius = step.dot(previous) < 0 ? previous.norm() / 2 : std::max(radius, 1.5 * previous.norm());
      previous = step /= std::max(step.norm() / radius, 1.0);
      point += step.cwiseProduct(unit);
      point[1] = clamp(point[1], -30.0, 30.0);
    }
  }

  Analyzer& analyzer_;
  Hypothesis const& hypothesis_;
  Observation const& observed_;
  FitOptions const& options_;
  ResponseModel response_;
  HypothesisLight light_;
  bool at_centre_ = false;
  Eigen::Vector2d offset_ = Eigen::Vector2d::Zero();
  Eigen::Matrix2d covariance_ = Eigen::Matrix2d::Constant(NAN);
};

}  // namespace

std::vector<double> likeliest(Analyzer& analyzer, Hypothesis const& hypothesis,
                              std::vector<std::vector<double>> const& candidates, Observation const& observed,
                              FitOptions const& options) {
  if (candidates.empty()) throw InputError("there are no candidates to choose from");
  ProfiledLikelihood likelihood(analyzer, hypothesis, observed, options);
  double events = 0;
  for (std::size_t i = 0; i < candidates.size() && events == 0 && !observed.empty(); ++i)
    events = likelihood.events_needed(candidates[i]);
  if (events == 0) return candidates.front();
  std::vector<double> values;
  values.reserve(candidates.size());
  for (auto const& candidate : candidates) {
    // Each starts afresh: the best time of one says nothing about another's.
    values.push_back(ProfiledLikelihood(likelihood)(candidate, rough_share * events, 0).objective.value);
  }
  return candidates[std::ranges::min_element(values) - values.begin()];
}

Minimum fit_hypothesis(Analyzer& analyzer, Hypothesis const& hypothesis, Observation const& observed,
                       FitOptions const& options) {
  std::vector<double> const& start = hypothesis.start;
  auto const parameters = static_cast<Eigen::Index>(start.size());
  Eigen::Index const size = parameters + (options.free_yield ? 2 : 1);
  Minimum nothing{false, NAN, std::vector<double>(size, NAN), {}};
  if (static_cast<Eigen::Index>(observed.size()) < size) return nothing;

  ProfiledLikelihood likelihood(analyzer, hypothesis, observed, options);
  double events = likelihood.events_needed(start);
  if (events == 0) return nothing;

  // A channel's later pulses say less than its first.
  double const effective_hits =
      std::sqrt(likelihood.observed_pulses() * static_cast<double>(observed.size()));
  double const rise = std::max(rise_per_hit * effective_hits, 2.0);
  // Hits that only stray light explains, as outside a ring, are much noisier than the typical channel's.
  double const noise = ProfiledLikelihood(likelihood)(start, events, 0).objective.error;
  double const excess = options.effort * square(noise / (noise_share * rise));
  if (excess > 1) events *= std::min(excess, most_extra_effort);

  auto const probe = [&](std::vector<double> const& point, ProbeEffort effort) {
    return likelihood(point, effort.full ? events : rough_share * events, effort.replica);
  };
  Minimum minimum = minimize_noisy(probe, start, hypothesis.steps, rise);
  minimum.values.resize(size, NAN);
  if (options.free_yield) minimum.values.back() = std::exp(minimum.values.back());
  minimum.converged = minimum.converged && likelihood.covariance().allFinite();
  if (!minimum.converged) {
    minimum.covariance.clear();
    return minimum;
  }

  Eigen::Map<Eigen::MatrixXd> covariance(minimum.covariance.data(), size, size);
  covariance.bottomRightCorner(size - parameters, size - parameters) +=
      likelihood.covariance().topLeftCorner(size - parameters, size - parameters);
  if (options.free_yield) {
    covariance.rightCols(1) *= minimum.values.back();
    covariance.bottomRows(1) *= minimum.values.back();
  }
  return minimum;
}

}  // namespace kodet
