#pragma once

#include <functional>

#include <kodet/pdf/observation.hpp>

namespace kodet {

/// One evaluation of a noisy objective.
struct Probe {
  Estimate objective;
  std::vector<double> riders{};  ///< Other smooth functions of the parameters, wanted at the minimum.
};

struct ProbeEffort {
  bool full;    ///< False while the minimum is still being sought, when a rough value will do.
  int replica;  ///< Probes with the same replica should share their random numbers.
};

using NoisyObjective = std::function<Probe(std::vector<double> const& parameters, ProbeEffort effort)>;

struct Minimum {
  bool converged = false;
  double objective = 0;
  std::vector<double> values;  ///< The parameters, then the riders.
  std::vector<double>
      covariance;  ///< Of the values, row by row; the noise's share included. Empty unless converged.
};

/// Minimises a noisy negative log-likelihood by fitting quadratics to probes on an ellipsoid, which is
/// moved and reshaped until the objective rises by about `rise` in every direction. That should be well
/// above the noise, and low enough for a quadratic. `steps` are the first ellipsoid's half axes.
Minimum minimize_noisy(NoisyObjective const& objective, std::vector<double> const& start,
                       std::vector<double> const& steps, double rise);

}  // namespace kodet
