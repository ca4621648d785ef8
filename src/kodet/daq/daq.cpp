#include <bit>

#include <kodet/backends/scan.hpp>
#include <kodet/daq/daq.hpp>
#include <kodet/daq/daq_kernels.hpp>

namespace kodet {

template <class Exec>
Daq<Exec>::Daq(Exec const& exec, DaqResponse const& response, std::uint32_t channels) : channels_(channels) {
  at_place("daq", [&] { response.validate(); });
  std::vector<DistributionPoint> points;
  Distribution const time =
      response.time_response ? append_distribution(*response.time_response, points) : Distribution{};
  Distribution const charge =
      response.charge_response ? append_distribution(*response.charge_response, points) : Distribution{};
  points_ = upload(exec, "kodet::daq::response", points);
  digitizer_ = {points_.data(),
                time,
                charge,
                static_cast<float>(response.time_sigma),
                static_cast<float>(response.charge_mean),
                static_cast<float>(response.charge_sigma),
                std::ldexp(1.0F, std::ilogb(std::max(response.largest_charge(), 1e-30)) - 23)};
}

template <class Exec>
typename Daq<Exec>::Readouts Daq<Exec>::add(Exec const& exec, Array<Hit const, Exec> const& hits,
                                            DaqOptions const& options) {
  return process(exec, hits, options, true);
}

template <class Exec>
typename Daq<Exec>::Readouts Daq<Exec>::read_out(Exec const& exec, Array<Hit const, Exec> const& hits,
                                                 DaqOptions const& options) {
  return process(exec, hits, options, false);
}

template <class Exec>
typename Daq<Exec>::Readouts Daq<Exec>::process(Exec const& exec, Array<Hit const, Exec> const& hits,
                                                DaqOptions const& options, bool hold_latest) {
  using namespace daq_kernels;
  std::uint32_t const copies = options.copies;
  if (copies < 1 || copies > max_daq_copies)
    throw InputError("there are ", copies, " DAQ copies; use 1 to ", max_daq_copies);
  if (held_ > 0 && copies != held_copies_)
    throw InputError("the number of DAQ copies changed within an event");
  if (hits.size() == 0 && (hold_latest || held_ == 0)) return {};
  ProfiledRegion const region("kodet::daq");

  Kokkos::MinMaxScalar<std::int64_t> events{};
  Kokkos::parallel_reduce("kodet::daq::event_range", Range<Exec>(exec, 0, hits.size()),
                          EventRange{hits.data(), channels_}, Kokkos::MinMax<std::int64_t>(events));
  if (events.min_val < 0) throw InputError("a hit has a channel, time or weight out of range");
  if (held_ > 0) {
    if (events.min_val < held_event_)
      throw InputError("event ", events.min_val, " comes after event ", held_event_,
                       "; events must not fall");
    events.min_val = held_event_;
    events.max_val = std::max(events.max_val, events.min_val);
  }
  std::uint64_t const open_key = (events.max_val - events.min_val) * std::uint64_t{channels_};
  CellKeys const key_of{static_cast<std::uint32_t>(events.min_val), channels_, open_key + channels_};

  auto const count = static_cast<std::int64_t>(held_ + hits.size());
  Items items{static_cast<std::uint32_t>(held_), held_event_, held_channels_.data(), held_signals_.data(),
              hits.data()};
  auto const input = sorter_.input(exec, count);
  Kokkos::parallel_for("kodet::daq::keys", Range<Exec>(exec, 0, count),
                       WriteKeys{items, key_of, input.keys.data(), input.values.data()});
  auto const sorted = sorter_.sort(exec, static_cast<int>(std::bit_width(key_of.unread)));

  auto const cell_of = reserve<std::uint32_t>(exec, cell_offsets_, "kodet::daq::cells", count + 1);
  std::int64_t finished = 0;
  Kokkos::parallel_reduce("kodet::daq::cell_ends", Range<Exec>(exec, 0, count),
                          MarkCellEnds{sorted.keys.data(), count, hold_latest ? open_key : key_of.unread,
                                       key_of.unread, cell_of.data()},
                          finished);
  std::size_t const cells = counts_to_offsets(exec, cell_of);

  auto const cell_keys = reserve<std::uint64_t>(exec, cell_keys_, "kodet::daq::cell_keys", cells);
  auto const signals = reserve<Signal>(exec, signals_, "kodet::daq::signals", cells * copies);
  Kokkos::parallel_for("kodet::daq::clear", Range<Exec>(exec, 0, signals.size()),
                       ClearSignals{signals.data()});
  Kokkos::parallel_for("kodet::daq::sum", Range<Exec>(exec, 0, divide_up(count, SumSignals::run) * copies),
                       SumSignals{items, digitizer_, options, count, key_of.unread, sorted.keys.data(),
                                  sorted.values.data(), cell_of.data(), cell_keys.data(), signals.data()});

  held_ = cells - finished;
  held_event_ = static_cast<std::uint32_t>(events.max_val);
  held_copies_ = copies;
  exec.fence();  // the held arrays may be about to grow
  items.held_channels =
      reserve<std::uint32_t>(exec, held_channels_, "kodet::daq::held_channels", held_).data();
  items.held_signals =
      reserve<Signal>(exec, held_signals_, "kodet::daq::held_signals", held_ * copies).data();
  auto const readouts = reserve<Readout>(exec, readouts_, "kodet::daq::readouts", finished * copies);
  Kokkos::parallel_for("kodet::daq::finish", Range<Exec>(exec, 0, signals.size()),
                       FinishCells{items, key_of, copies, finished, digitizer_.charge_quantum,
                                   cell_keys.data(), signals.data(), readouts.data()});
  return readouts;
}

#define KODET_INSTANTIATE(Exec) template class Daq<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
