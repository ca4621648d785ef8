#pragma once

#include <memory>

#include <kodet/backends/backend.hpp>
#include <kodet/daq/run_description.hpp>
#include <kodet/pdf/histograms.hpp>
#include <kodet/pdf/kernel_density.hpp>
#include <kodet/pdf/likelihood_types.hpp>
#include <kodet/pdf/neighbours.hpp>
#include <kodet/pdf/optical_map.hpp>
#include <kodet/photon/scene_description.hpp>

namespace kodet {

/// What one simulation of a hypothesis gave.
struct HypothesisLight {
  std::vector<ChannelLight> channels;
  std::uint64_t photons = 0;  ///< Simulated, over all events.
};

/// Where a map's histograms end unless the user chooses: twice the scene's diagonal over c.
inline float default_longest_time(Boxd const& bounds) {
  return static_cast<float>(2 * length(bounds.size()) / speed_of_light);
}

/// PDFs, likelihoods and maps from host data, on a back end chosen at run time. Kokkos must be initialised
/// while it lives, but callers need not include it. Light may be of any kind but a reader, whose events
/// cannot be counted beforehand.
class Analyzer {
 public:
  static std::unique_ptr<Analyzer> create(Backend backend, SceneDescription const& scene,
                                          DaqResponse const& response = {});
  virtual ~Analyzer() = default;

  virtual Histograms histograms(Light const& light, Binning const& binning, RunOptions const& options) = 0;
  virtual Neighbours neighbours(Light const& light, Observation const& observed, NeighbourOptions const& bins,
                                RunOptions const& options) = 0;
  virtual Moments moments(Light const& light, Window const& window, RunOptions const& options) = 0;
  virtual KernelSums kernel_sums(Light const& light, Observation const& observed, Moments const& moments,
                                 RunOptions const& options) = 0;

  /// Simulates the hypothesis that likelihood() then judges.
  virtual HypothesisLight simulate_hypothesis(Light const& light, TransportOptions const& options) = 0;
  /// See Likelihood::evaluate.
  virtual std::vector<Estimate> likelihood(Observation const& observed,
                                           std::vector<Variation> const& variations, bool use_charge) = 0;

  /// Throws std::bad_alloc at once if the host's memory cannot hold the map.
  virtual MapPart map(MapRequest const& request, std::uint64_t seed) = 0;
  /// Hands the map to `take` in parts, so that memory stays bounded.
  virtual void map(MapRequest const& request, std::uint64_t seed,
                   std::function<void(MapPart const&)> const& take) = 0;

  virtual DaqResponse const& response() const = 0;
  virtual std::uint32_t channels() const = 0;
  virtual Boxd bounds() const = 0;
  /// See Scene::medium_at.
  virtual std::uint32_t medium_at(Vec3d point) const = 0;
};

}  // namespace kodet
