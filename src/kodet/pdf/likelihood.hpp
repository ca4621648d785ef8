#pragma once

#include <kodet/backends/sort.hpp>
#include <kodet/pdf/likelihood_terms.hpp>
#include <kodet/photon/photon.hpp>

namespace kodet {

/// The likelihood of observed events under one hypothesis, from that hypothesis's simulated hits:
/// clear(), add() the hits of many events, finish(), and then evaluate() as often as wanted.
template <class Exec>
class Likelihood {
 public:
  Likelihood(Exec const& exec, DaqResponse const& response, std::uint32_t channels);

  void clear() { size_ = 0; }
  void add(Exec const& exec, Array<Hit const, Exec> const& hits);

  /// `events` is how many were simulated. It waits for `exec`.
  std::vector<ChannelLight> const& finish(Exec const& exec, std::uint64_t events);

  /// The negative log-likelihood and its Monte Carlo uncertainty, for each variation: the chance that the
  /// other channels stay dark, and the density of each hit channel's first time and, with `use_charge`,
  /// its charge. It waits for `exec`.
  std::vector<Estimate> evaluate(Exec const& exec, Observation const& observed,
                                 std::vector<Variation> const& variations, bool use_charge = true);

 private:
  std::uint32_t channels_;
  ResponseModel response_;
  Array<ResponseModel::Point, Exec> delays_;

  std::size_t size_ = 0;
  std::uint64_t events_ = 0;
  Array<Arrival, Exec> arrivals_, sorted_;
  PairSorter<Exec, std::uint32_t> sorter_;
  Array<ChannelLight, Exec> light_;
  std::vector<ChannelLight> host_light_;

  Array<Readout, Exec> observed_;
  Array<Variation, Exec> variations_;
  Array<HitTerm, Exec> terms_;
};

}  // namespace kodet
