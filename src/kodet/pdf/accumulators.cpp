#include <kodet/backends/atomics.hpp>
#include <kodet/pdf/accumulators.hpp>

namespace kodet {
namespace {

constexpr std::int32_t not_observed = -1;

/// Counts each readout as a hit, and hands those inside the window to `add`.
template <class Add>
struct Accumulate {
  Readout const* readouts;
  std::uint32_t* hits;
  std::uint32_t channels;
  Window window;
  Add add;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Readout const readout = readouts[i];
    if (readout.count == 0 || static_cast<std::uint32_t>(readout.channel) >= channels) return;
    Kokkos::atomic_add(hits + readout.channel, 1U);
    if (window.holds(readout)) add(readout);
  }
};

template <class Exec, class Add>
void accumulate(Exec const& exec, Array<Readout const, Exec> const& readouts,
                Array<std::uint32_t, Exec> const& hits, Window const& window, Add const& add) {
  Kokkos::parallel_for(
      "kodet::pdf::accumulate", Range<Exec>(exec, 0, readouts.size()),
      Accumulate<Add>{readouts.data(), hits.data(), static_cast<std::uint32_t>(hits.size()), window, add});
}

struct AddToHistogram {
  Binning binning;
  std::uint32_t* counts;

  KOKKOS_FUNCTION void operator()(Readout const& readout) const {
    Kokkos::atomic_add(counts + readout.channel * binning.bins() + binning.bin(readout), 1U);
  }
};

struct AddNeighbour {
  NeighbourOptions options;
  Readout const* observed;
  std::int32_t const* places;
  std::uint32_t* in_window;
  std::uint32_t* in_bin;
  std::int32_t* distances;  ///< The bits of positive floats, which order alike.

  KOKKOS_FUNCTION void operator()(Readout const& readout) const {
    std::int32_t const place = places[readout.channel];
    if (place == not_observed) return;
    Kokkos::atomic_add(in_window + place, 1U);
    float const distance = options.distance(observed[place], readout);
    if (distance <= 1) return Kokkos::atomic_add(in_bin + place, 1U);

    // Each slot keeps the lesser value and passes the other on, which sorts under any interleaving.
    std::uint32_t const needed = options.neighbours - kodet::min(recent(in_bin + place), options.neighbours);
    std::int32_t* const slots = distances + std::size_t{options.neighbours} * place;
    auto carried = bit_cast<std::int32_t>(distance);
    if (needed == 0 || carried >= recent(slots + needed - 1)) return;
    for (std::uint32_t slot = 0; slot < needed; ++slot) {
      if (carried < recent(slots + slot))
        carried = kodet::max(carried, Kokkos::atomic_fetch_min(slots + slot, carried));
    }
  }
};

struct AddMoments {
  Window window;
  std::uint64_t* sums;

  KOKKOS_FUNCTION void operator()(Readout const& readout) const {
    constexpr auto steps = static_cast<std::uint32_t>(Moments::steps);
    std::uint64_t const time = Binning::place(window.time, steps, readout.time);
    std::uint64_t const charge =
        window.has_charge() ? Binning::place(window.charge, steps, readout.charge) : 0;
    std::uint64_t const row[] = {1, time, time * time, charge, charge * charge};
    for (int column = 0; column < Moments::columns; ++column)
      Kokkos::atomic_add(sums + readout.channel * Moments::columns + column, row[column]);
  }
};

struct AddKernel {
  Window window;
  Readout const* observed;
  Bandwidth const* bandwidths;
  std::int32_t const* places;
  std::uint64_t* sums;

  KOKKOS_FUNCTION void operator()(Readout const& readout) const {
    std::int32_t const place = places[readout.channel];
    Bandwidth const width = bandwidths[readout.channel];
    if (place == not_observed || width.time == 0) return;
    float kernel = bounded_kernel(window.time, width.time, readout.time, observed[place].time);
    if (window.has_charge())
      kernel *= bounded_kernel(window.charge, width.charge, readout.charge, observed[place].charge);
    float const row[] = {1, std::rint(kernel / KernelSums::unit),
                         std::rint(square(kernel) / KernelSums::unit)};
    for (int column = 0; column < KernelSums::columns; ++column) {
      Kokkos::atomic_add(sums + place * KernelSums::columns + column,
                         static_cast<std::uint64_t>(row[column]));
    }
  }
};

template <class T, class Exec>
Array<T, Exec> filled(Exec const& exec, std::size_t size, T value = 0) {
  auto array = allocate<T>(exec, "kodet::pdf::sums", size);
  Kokkos::deep_copy(exec, array, value);
  return array;
}

/// For each channel, its place in the observation.
template <class Exec>
Array<std::int32_t, Exec> places_in(Exec const& exec, Observation const& observed, std::size_t channels) {
  validate(observed, static_cast<std::uint32_t>(channels));
  std::vector<std::int32_t> places(channels, not_observed);
  for (std::size_t i = 0; i < observed.size(); ++i)
    places[observed[i].channel] = static_cast<std::int32_t>(i);
  return upload(exec, "kodet::pdf::places", places);
}

template <class Exec>
Occupancy occupancy_of(Exec const& exec, Array<std::uint32_t, Exec> const& hits, std::uint64_t events,
                       std::uint32_t copies) {
  require_trials(events, copies);
  return {events * copies, copies, download(exec, hits)};
}

}  // namespace

template <class Exec>
HistogramAccumulator<Exec>::HistogramAccumulator(Exec const& exec, std::uint32_t channels,
                                                 Binning const& binning)
    : binning_(binning) {
  binning.validate(channels);
  hits_ = filled<std::uint32_t>(exec, channels);
  counts_ = filled<std::uint32_t>(exec, channels * binning.bins());
}

template <class Exec>
void HistogramAccumulator<Exec>::add(Exec const& exec, Array<Readout const, Exec> const& readouts) {
  accumulate(exec, readouts, hits_, binning_.window, AddToHistogram{binning_, counts_.data()});
}

template <class Exec>
Histograms HistogramAccumulator<Exec>::result(Exec const& exec, std::uint64_t events, std::uint32_t copies,
                                              std::vector<std::uint32_t> storage) const {
  download(exec, counts_, storage);
  return {binning_, occupancy_of(exec, hits_, events, copies), std::move(storage)};
}

template <class Exec>
NeighbourAccumulator<Exec>::NeighbourAccumulator(Exec const& exec, std::uint32_t channels,
                                                 Observation const& observed, NeighbourOptions const& options)
    : options_(options) {
  options.validate();
  observed_ = upload(exec, "kodet::pdf::observed", observed);
  places_ = places_in(exec, observed, channels);
  distances_ = filled(exec, observed.size() * options.neighbours, bit_cast<std::int32_t>(float{infinity}));
  hits_ = filled<std::uint32_t>(exec, channels);
  in_window_ = filled<std::uint32_t>(exec, observed.size());
  in_bin_ = filled<std::uint32_t>(exec, observed.size());
}

template <class Exec>
void NeighbourAccumulator<Exec>::add(Exec const& exec, Array<Readout const, Exec> const& readouts) {
  accumulate(exec, readouts, hits_, options_.window,
             AddNeighbour{options_, observed_.data(), places_.data(), in_window_.data(), in_bin_.data(),
                          distances_.data()});
}

template <class Exec>
Neighbours NeighbourAccumulator<Exec>::result(Exec const& exec, std::uint64_t events,
                                              std::uint32_t copies) const {
  Neighbours state{options_,
                   download(exec, observed_),
                   occupancy_of(exec, hits_, events, copies),
                   download(exec, in_window_),
                   download(exec, in_bin_),
                   {}};
  for (std::int32_t const bits : download(exec, distances_)) state.distances.push_back(bit_cast<float>(bits));
  state.prune();
  return state;
}

template <class Exec>
MomentAccumulator<Exec>::MomentAccumulator(Exec const& exec, std::uint32_t channels, Window const& window)
    : window_(window),
      hits_(filled<std::uint32_t>(exec, channels)),
      sums_(filled<std::uint64_t>(exec, std::size_t{channels} * Moments::columns)) {
  window.validate();
}

template <class Exec>
void MomentAccumulator<Exec>::add(Exec const& exec, Array<Readout const, Exec> const& readouts) {
  accumulate(exec, readouts, hits_, window_, AddMoments{window_, sums_.data()});
}

template <class Exec>
Moments MomentAccumulator<Exec>::result(Exec const& exec, std::uint64_t events, std::uint32_t copies) const {
  return {window_, occupancy_of(exec, hits_, events, copies), download(exec, sums_)};
}

template <class Exec>
KernelAccumulator<Exec>::KernelAccumulator(Exec const& exec, Observation const& observed,
                                           Moments const& moments)
    : window_(moments.window),
      observed_(upload(exec, "kodet::pdf::observed", observed)),
      bandwidths_(upload(exec, "kodet::pdf::bandwidths", moments.bandwidths())),
      places_(places_in(exec, observed, bandwidths_.size())),
      hits_(filled<std::uint32_t>(exec, bandwidths_.size())),
      sums_(filled<std::uint64_t>(exec, observed.size() * KernelSums::columns)) {}

template <class Exec>
void KernelAccumulator<Exec>::add(Exec const& exec, Array<Readout const, Exec> const& readouts) {
  accumulate(exec, readouts, hits_, window_,
             AddKernel{window_, observed_.data(), bandwidths_.data(), places_.data(), sums_.data()});
}

template <class Exec>
KernelSums KernelAccumulator<Exec>::result(Exec const& exec, std::uint64_t events,
                                           std::uint32_t copies) const {
  return {window_, download(exec, observed_), download(exec, bandwidths_),
          occupancy_of(exec, hits_, events, copies), download(exec, sums_)};
}

#define KODET_INSTANTIATE(Exec)              \
  template class HistogramAccumulator<Exec>; \
  template class NeighbourAccumulator<Exec>; \
  template class MomentAccumulator<Exec>;    \
  template class KernelAccumulator<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
