#include <kodet/core/turns.hpp>
#include <kodet/pdf/shared_analysis.hpp>

namespace kodet {
namespace {

auto settings_and_sums(Histograms& of) { return std::tie(of.binning, of.counts); }
auto settings_and_sums(Neighbours& of) {
  return std::tie(of.options, of.observed, of.in_window, of.in_bin, of.distances);
}
auto settings_and_sums(Moments& of) { return std::tie(of.window, of.sums); }
auto settings_and_sums(KernelSums& of) { return std::tie(of.window, of.observed, of.bandwidths, of.sums); }

}  // namespace

FlashEvents share_of(Ranks const& ranks, FlashEvents const& light) {
  std::uint64_t const first = light.events * ranks.rank() / ranks.size();
  std::uint64_t const end = light.events * (ranks.rank() + 1) / ranks.size();
  return light.slice(first, end - first);
}

template <class Result>
Result reduce(Ranks& ranks, std::optional<Result> own) {
  Result result = std::move(own).value_or(Result{});
  auto const members = [](Result& of) {
    return std::tuple_cat(std::tie(of.occupancy.trials, of.occupancy.copies, of.occupancy.hits),
                          settings_and_sums(of));
  };
  ranks.together([&] {
    ranks.merge(result, members, [](Result& into, Result& other) {
      if (into.occupancy.trials == 0) std::swap(into, other);
      if (other.occupancy.trials > 0) into.merge(other);
    });
  });
  if (result.occupancy.trials == 0) throw InputError("no rank has a result to reduce");
  return result;
}

template Histograms reduce(Ranks&, std::optional<Histograms>);
template Neighbours reduce(Ranks&, std::optional<Neighbours>);
template Moments reduce(Ranks&, std::optional<Moments>);
template KernelSums reduce(Ranks&, std::optional<KernelSums>);

void make_map(Ranks& ranks, Analyzer& analyzer, MapRequest const& request, std::uint64_t seed,
              std::function<void(MapPart const&)> const& take) {
  if (ranks.size() == 1) return analyzer.map(request, seed, take);
  ranks.together([&] {
    request.validate(analyzer.channels());
    auto const members = [](auto& part) {
      return std::tie(part.first_voxel, part.voxels, part.hits, part.counts);
    };
    Turns<MapPart, decltype(members)> turns(ranks, take, members);
    std::uint64_t const end = request.first_voxel + request.voxels_to_make();
    // Several turns for each rank, of at most 2^24 photons and 16 MiB of results where a voxel allows.
    std::uint64_t const bins = std::uint64_t{analyzer.channels()} * request.time_bins;
    std::uint64_t const at_once = std::max<std::uint64_t>(
        std::min({request.voxels() / 16 / ranks.size(), (1 << 24) / request.photons, (1 << 22) / bins}), 1);
    for (MapRequest piece = request; piece.first_voxel < end; piece.first_voxel = piece.end_voxel) {
      piece.end_voxel = std::min(piece.first_voxel + at_once, end);
      turns.next([&](auto const& give) { analyzer.map(piece, seed, give); });
    }
    ranks.wait_for_all();
  });
}

void fit_events(Ranks& ranks, SourceFitter& fitter, std::uint64_t events,
                std::function<Observation(std::uint32_t)> const& read,
                std::function<void(FittedEvent const&)> const& take) {
  ranks.together([&] {
    if (events > max_events) throw InputError("events are numbered below 2^32");
    auto const members = [](auto& fitted) {
      return std::tie(fitted.event, fitted.channels_hit, fitted.fit.status,
                      fitted.fit.negative_log_likelihood, fitted.fit.values, fitted.fit.covariance);
    };
    Turns<FittedEvent, decltype(members)> turns(ranks, take, members);
    for (std::uint64_t i = 0; i < events; ++i) {
      turns.next([&, event = static_cast<std::uint32_t>(i)](auto const& give) {
        Observation const observed = read(event);
        give({event, observed.size(), fitter.fit(observed)});
      });
    }
    ranks.wait_for_all();
  });
}

}  // namespace kodet
