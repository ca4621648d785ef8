#pragma once

#include <kodet/backends/sort.hpp>
#include <kodet/daq/digitizer.hpp>

namespace kodet {

/// Turns hits into channel readouts. Time and memory follow the hits, not events times channels.
/// The result is the same however the hits are split over calls.
///
/// Readouts are ordered by event, channel and copy, and every channel that was hit has all its copies. A
/// copy that kept none of its weighted hits has count 0. Each call waits for `exec`, and its result is
/// valid until the next one.
template <class Exec>
class Daq {
 public:
  using Readouts = Array<Readout const, Exec>;

  Daq(Exec const& exec, DaqResponse const& response, std::uint32_t channels);

  /// Takes part of a stream of hits, and reads out all but its latest event, which may go on in the
  /// next call. No later call may bring an earlier event, or other options, before read_out().
  Readouts add(Exec const& exec, Array<Hit const, Exec> const& hits, DaqOptions const& options = {});

  /// Reads out every event: those of `hits`, in any order, and the one that add() held back.
  Readouts read_out(Exec const& exec, Array<Hit const, Exec> const& hits, DaqOptions const& options = {});

  /// Forgets what add() held back.
  void reset() { held_ = 0; }

 private:
  Readouts process(Exec const& exec, Array<Hit const, Exec> const& hits, DaqOptions const& options,
                   bool hold_latest);

  std::uint32_t channels_;
  Array<DistributionPoint, Exec> points_;
  Digitizer digitizer_;

  PairSorter<Exec, std::uint64_t> sorter_;
  Array<std::uint32_t, Exec> cell_offsets_;
  Array<std::uint64_t, Exec> cell_keys_;
  Array<Signal, Exec> signals_;
  Array<Readout, Exec> readouts_;

  std::size_t held_ = 0;  ///< Channels of the event that is held back.
  std::uint32_t held_event_ = 0;
  std::uint32_t held_copies_ = 0;
  Array<std::uint32_t, Exec> held_channels_;
  Array<Signal, Exec> held_signals_;
};

}  // namespace kodet
