#pragma once

#include <kodet/pdf/hypothesis_fit.hpp>

namespace kodet {

enum class FitStatus : std::uint8_t { converged, no_hits, not_converged };
inline constexpr std::array fit_status_names{"converged", "no_hits", "not_converged"};

struct SourceFitOptions : FitOptions {
  bool free_direction = false;  ///< Of a beam or a track.
};

struct SourceFit {
  FitStatus status = FitStatus::no_hits;
  double negative_log_likelihood = NAN;
  std::vector<double> values;      ///< See SourceFitter::names. NaN where there is no estimate.
  std::vector<double> covariance;  ///< Of the values, row by row; NaN unless the fit converged.
};

/// Fits a flash, beam or track to events, from its own starting guess.
class SourceFitter {
 public:
  /// `photons` is the number in each event; a track may leave it 0, for the physical one.
  SourceFitter(Backend backend, SceneDescription const& scene, DaqResponse const& response,
               Source const& source, std::uint64_t photons, SourceFitOptions options = {});

  /// x, y, z and t; then dx, dy and dz if the direction is free; then yield, a factor on the light, if that
  /// is.
  std::vector<std::string> names() const;

  SourceFit fit(Observation const& observed);

 private:
  Source source_;
  std::uint64_t photons_;
  SourceFitOptions options_;
  std::unique_ptr<Analyzer> analyzer_;
  std::vector<Vec3d> centres_;
  double speed_ = 0;
  double time_sigma_ = 0;
};

}  // namespace kodet
