#pragma once

#include <kodet/core/ranks.hpp>
#include <kodet/pdf/analyzer.hpp>
#include <kodet/pdf/source_fit.hpp>

// Every rank makes these calls, with the same arguments unless they say otherwise.
namespace kodet {

/// This rank's stretch of the events. With fewer events than ranks, some get none.
FlashEvents share_of(Ranks const& ranks, FlashEvents const& light);

/// Gives every rank the exact merge of their accumulators' results. A rank with no events gives nothing.
/// `Result` is Histograms, Neighbours, Moments or KernelSums.
template <class Result>
Result reduce(Ranks& ranks, std::optional<Result> own);

/// Analyzer::map, with the voxels dealt out among the ranks. Rank 0's `take` gets them all, in order.
void make_map(Ranks& ranks, Analyzer& analyzer, MapRequest const& request, std::uint64_t seed,
              std::function<void(MapPart const&)> const& take);

struct FittedEvent {
  std::uint32_t event = 0;
  std::size_t channels_hit = 0;
  SourceFit fit{};
};

/// Fits the events below `events`, each on the rank that reads it. Rank 0's `take` gets them all, in order.
void fit_events(Ranks& ranks, SourceFitter& fitter, std::uint64_t events,
                std::function<Observation(std::uint32_t)> const& read,
                std::function<void(FittedEvent const&)> const& take);

}  // namespace kodet
