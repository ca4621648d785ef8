#pragma once

#include <kodet/backends/kokkos.hpp>
#include <kodet/pdf/histograms.hpp>
#include <kodet/pdf/kernel_density.hpp>
#include <kodet/pdf/neighbours.hpp>

// Each accumulator sums readouts in the memory of `Exec`. add() enqueues its work and ignores channels
// that do not exist. result() waits, and needs to be told how many events and copies were added, since an
// event without hits leaves no readout. Results merge exactly, whatever the order.
namespace kodet {

template <class Exec>
class HistogramAccumulator {
 public:
  HistogramAccumulator(Exec const& exec, std::uint32_t channels, Binning const& binning);
  void add(Exec const& exec, Array<Readout const, Exec> const& readouts);
  /// The counts reuse the memory of `storage`, which saves the time of mapping it.
  Histograms result(Exec const& exec, std::uint64_t events, std::uint32_t copies,
                    std::vector<std::uint32_t> storage = {}) const;

 private:
  Binning binning_;
  Array<std::uint32_t, Exec> hits_, counts_;
};

template <class Exec>
class NeighbourAccumulator {
 public:
  NeighbourAccumulator(Exec const& exec, std::uint32_t channels, Observation const& observed,
                       NeighbourOptions const& options);
  void add(Exec const& exec, Array<Readout const, Exec> const& readouts);
  Neighbours result(Exec const& exec, std::uint64_t events, std::uint32_t copies) const;

 private:
  NeighbourOptions options_;
  Array<Readout, Exec> observed_;
  Array<std::int32_t, Exec> places_, distances_;
  Array<std::uint32_t, Exec> hits_, in_window_, in_bin_;
};

template <class Exec>
class MomentAccumulator {
 public:
  MomentAccumulator(Exec const& exec, std::uint32_t channels, Window const& window);
  void add(Exec const& exec, Array<Readout const, Exec> const& readouts);
  Moments result(Exec const& exec, std::uint64_t events, std::uint32_t copies) const;

 private:
  Window window_;
  Array<std::uint32_t, Exec> hits_;
  Array<std::uint64_t, Exec> sums_;
};

template <class Exec>
class KernelAccumulator {
 public:
  KernelAccumulator(Exec const& exec, Observation const& observed, Moments const& moments);
  void add(Exec const& exec, Array<Readout const, Exec> const& readouts);
  KernelSums result(Exec const& exec, std::uint64_t events, std::uint32_t copies) const;

 private:
  Window window_;
  Array<Readout, Exec> observed_;
  Array<Bandwidth, Exec> bandwidths_;
  Array<std::int32_t, Exec> places_;
  Array<std::uint32_t, Exec> hits_;
  Array<std::uint64_t, Exec> sums_;
};

}  // namespace kodet
