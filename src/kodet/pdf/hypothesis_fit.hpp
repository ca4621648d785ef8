#pragma once

#include <kodet/pdf/analyzer.hpp>
#include <kodet/pdf/noisy_minimizer.hpp>

namespace kodet {

struct FitOptions {
  std::uint64_t seed = 0;
  bool free_yield = false;
  bool use_charge = true;
  /// Multiplies the photons simulated. By default the Monte Carlo noise adds a few percent to the errors.
  double effort = 1;
  std::function<void()> on_probe{};  ///< Called before each simulation; it may throw to stop the fit.
};

/// A family of hypotheses. Their time, and on request their yield, are fitted without simulating again.
struct Hypothesis {
  /// The light of so many events. What it points to must stay valid until the next call.
  std::function<Light(std::vector<double> const& parameters, std::uint64_t events)> light;
  std::vector<double> start;
  std::vector<double> steps;  ///< Changes that would move a hit's time or rate noticeably.
};

/// The likeliest of several sets of parameters, by a rough simulation of each: a start for a fit.
std::vector<double> likeliest(Analyzer& analyzer, Hypothesis const& hypothesis,
                              std::vector<std::vector<double>> const& candidates, Observation const& observed,
                              FitOptions const& options = {});

/// The values are the parameters, the shift in time, and with `free_yield` the factor on the light.
Minimum fit_hypothesis(Analyzer& analyzer, Hypothesis const& hypothesis, Observation const& observed,
                       FitOptions const& options = {});

}  // namespace kodet
