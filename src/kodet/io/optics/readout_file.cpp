#include <algorithm>
#include <cmath>

#include <kodet/io/optics/readout_file.hpp>
#include <kodet/io/records.hpp>

namespace kodet {

void require_known_event_format(Records const& records) {
  if (records.attribute("format_version").value_or(1) > event_format_version) {
    throw InputError(records.path().string(), ": is from a newer kodet; this one reads format version ",
                     event_format_version);
  }
}

ReadoutFile::ReadoutFile(Path const& path, std::uint32_t channels)
    : path_(path), channels_(channels), records_(std::make_shared<Records>(path, "channels", "event")) {
  require_known_event_format(*records_);
  if (auto const stored = records_->attribute("channels"); stored && *stored != channels) {
    throw InputError(path.string(), ": is for a detector with ", *stored, " channels, but the scene has ",
                     channels);
  }
  constexpr std::size_t block = 1 << 20;
  for (std::size_t row = 0; row < records_->size();) {
    for (std::uint32_t const event :
         records_->read_indices("event", row, std::min(block, records_->size() - row))) {
      if (runs_.empty() || runs_.back().event != event) runs_.push_back({event, row, 0});
      ++runs_.back().count;
      ++row;
    }
  }
  std::ranges::stable_sort(runs_, {}, &Run::event);
  events_ = std::max(std::min(records_->attribute("events").value_or(0), std::uint64_t{1} << 32),
                     runs_.empty() ? 0 : runs_.back().event + std::uint64_t{1});
}

bool ReadoutFile::has_charge() const { return records_->has("charge"); }

std::vector<Readout> ReadoutFile::read(std::uint32_t event) const {
  std::vector<Readout> readouts;
  for (Run const& run : std::span(std::ranges::lower_bound(runs_, event, {}, &Run::event),
                                  std::ranges::upper_bound(runs_, event, {}, &Run::event))) {
    auto const column_or = [&](char const* name, double absent) {
      return records_->has(name) ? records_->read({name, Quantity::any}, run.first, run.count)
                                 : std::vector(run.count, absent);
    };
    auto const channels = records_->read_indices("channel", run.first, run.count);
    auto const times = records_->read({"time", Quantity::time}, run.first, run.count);
    auto const copies = column_or("copy", 0);
    auto const charges = column_or("charge", 1);
    auto const counts = column_or("count", 1);
    auto const flags = column_or("flags", 0);
    for (std::size_t i = 0; i < run.count; ++i) {
      if (copies[i] != 0) continue;
      auto const time = static_cast<float>(times[i]);
      auto const charge = static_cast<float>(charges[i]);
      if (channels[i] >= channels_)
        throw InputError(path_.string(), ": event ", event, " has channel ", channels[i],
                         ", but the scene has ", channels_, " channels, counted from 0");
      if (!(std::isfinite(time) && std::isfinite(charge) && counts[i] >= 0 && counts[i] < 0x1p63 &&
            flags[i] >= 0 && flags[i] < 0x1p32)) {
        throw InputError(path_.string(), ": channel ", channels[i], " of event ", event,
                         " has a value that is not finite or out of range");
      }
      readouts.push_back({event, static_cast<std::int32_t>(channels[i]), 0,
                          static_cast<std::uint32_t>(flags[i]), time, charge,
                          static_cast<std::uint64_t>(counts[i])});
    }
  }
  std::ranges::sort(readouts, {}, &Readout::channel);
  if (auto const twice = std::ranges::adjacent_find(readouts, {}, &Readout::channel);
      twice != readouts.end()) {
    throw InputError(path_.string(), ": event ", event, " has channel ", twice->channel, " twice");
  }
  return readouts;
}

}  // namespace kodet
