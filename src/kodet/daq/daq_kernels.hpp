#pragma once

#include <kodet/backends/kokkos.hpp>
#include <kodet/daq/digitizer.hpp>

// Items (the held channels, then the hits) are sorted by a key made of event and channel. A run of equal
// keys is a cell, and has one signal for each copy.
namespace kodet::daq_kernels {

struct CellKeys {
  std::uint32_t first_event;
  std::uint64_t channels;
  std::uint64_t unread;  ///< The key of hits that have no channel, above all others.

  KOKKOS_FUNCTION std::uint64_t operator()(std::uint32_t event, std::uint32_t channel) const {
    return (event - first_event) * channels + channel;
  }
};

/// Hits that the DAQ cannot take show as an event of -1.
struct EventRange {
  Hit const* hits;
  std::int64_t channels;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Kokkos::MinMaxScalar<std::int64_t>& range) const {
    Hit const& hit = hits[i];
    bool const sound = hit.channel >= no_channel && hit.channel < channels && hit.weight >= 0 &&
                       hit.weight <= max_weight && std::isfinite(hit.time);
    range.min_val = kodet::min<std::int64_t>(range.min_val, sound ? std::int64_t{hit.event} : -1);
    range.max_val = kodet::max<std::int64_t>(range.max_val, hit.event);
  }
};

struct Items {
  std::uint32_t held;
  std::uint32_t held_event;
  std::uint32_t* held_channels;
  Signal* held_signals;
  Hit const* hits;
};

struct WriteKeys {
  Items items;
  CellKeys key_of;
  std::uint64_t* keys;
  std::uint32_t* indices;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    indices[i] = static_cast<std::uint32_t>(i);
    if (i < items.held) {
      keys[i] = key_of(items.held_event, items.held_channels[i]);
    } else {
      Hit const& hit = items.hits[i - items.held];
      keys[i] = hit.channel == no_channel ? key_of.unread : key_of(hit.event, hit.channel);
    }
  }
};

/// Marks each cell's last item, and counts the cells below `open_key`, which are finished.
struct MarkCellEnds {
  std::uint64_t const* keys;
  std::int64_t items;
  std::uint64_t open_key;
  std::uint64_t unread;
  std::uint32_t* ends;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& finished) const {
    bool const is_end = keys[i] != unread && (i + 1 == items || keys[i + 1] != keys[i]);
    ends[i] = is_end ? 1 : 0;
    if (is_end && keys[i] < open_key) ++finished;
  }
};

struct ClearSignals {
  Signal* signals;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { signals[i] = Signal(); }
};

/// Each thread sums a short run of items for one copy, and needs atomics only for cells that go beyond it.
struct SumSignals {
  static constexpr std::int64_t run = 16;

  Items items;
  Digitizer digitizer;
  DaqOptions options;
  std::int64_t count;
  std::uint64_t unread;
  std::uint64_t const* keys;
  std::uint32_t const* indices;
  std::uint32_t const* cells;
  std::uint64_t* cell_keys;
  Signal* signals;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    auto const copy = static_cast<std::uint32_t>(thread % options.copies);
    std::int64_t const first = thread / options.copies * run;
    std::int64_t const end = kodet::min(first + run, count);
    bool began_here = first == 0 || keys[first - 1] != keys[first];
    Signal sum;
    for (std::int64_t i = first; i < end && keys[i] != unread; ++i) {
      std::size_t const item = indices[i];
      sum.add(item < items.held ? items.held_signals[item * options.copies + copy]
                                : digitizer.signal(items.hits[item - items.held], options.seed, copy));
      bool const ends_here = cells[i + 1] != cells[i];
      if (!ends_here && i + 1 < end) continue;

      Signal& total = signals[std::size_t{cells[i]} * options.copies + copy];
      if (began_here && ends_here) {
        total = sum;
      } else {
        Kokkos::atomic_add(&total.charge, sum.charge);
        Kokkos::atomic_add(&total.count, sum.count);
        Kokkos::atomic_fetch_min(&total.time, sum.time);
        Kokkos::atomic_fetch_or(&total.flags, sum.flags);
      }
      if (ends_here && copy == 0) cell_keys[cells[i]] = keys[i];
      sum = Signal();
      began_here = true;
    }
  }
};

/// Finished cells become readouts, and the others are held.
struct FinishCells {
  Items items;
  CellKeys key_of;
  std::uint32_t copies;
  std::int64_t finished;
  float charge_quantum;
  std::uint64_t const* cell_keys;
  Signal const* signals;
  Readout* readouts;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    std::int64_t const cell = i / copies;
    auto const copy = static_cast<std::uint32_t>(i - cell * copies);
    std::uint64_t const event = cell_keys[cell] / key_of.channels;
    auto const channel = static_cast<std::int32_t>(cell_keys[cell] - event * key_of.channels);
    Signal const signal = signals[i];
    if (cell < finished) {
      readouts[i] = {static_cast<std::uint32_t>(key_of.first_event + event),
                     channel,
                     copy,
                     signal.flags,
                     bit_cast<float>(Signal::ordered(signal.time)),
                     static_cast<float>(signal.charge) * charge_quantum,
                     signal.count};
    } else {
      items.held_signals[i - finished * copies] = signal;
      if (copy == 0) items.held_channels[cell - finished] = channel;
    }
  }
};

}  // namespace kodet::daq_kernels
