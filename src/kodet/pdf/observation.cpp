#include <algorithm>

#include <kodet/pdf/observation.hpp>

namespace kodet {

void validate(Observation const& observation, std::uint32_t channels) {
  std::vector<bool> seen(channels);
  for (Readout const& readout : observation) {
    if (static_cast<std::uint32_t>(readout.channel) >= channels)
      throw InputError("channel ", readout.channel, " was observed, but there are ", channels, " channels");
    if (seen[readout.channel])
      throw InputError("channel ", readout.channel, " was observed twice in one event");
    if (!std::isfinite(readout.time + readout.charge))
      throw InputError("channel ", readout.channel, " has a time or charge that is not finite");
    seen[readout.channel] = true;
  }
}

void Window::validate() const {
  if (!(time.width() > 0 && time.width() < infinity && charge.width() >= 0 && charge.width() < infinity)) {
    throw InputError("a window's ranges must be finite and rise");
  }
}

void require_trials(std::uint64_t events, std::uint32_t copies) {
  if (events == 0 || copies == 0 || events > max_trials / copies) {
    throw InputError("there are ", events, " events in ", copies,
                     " DAQ copies; their product must be from 1 to ", max_trials);
  }
}

void Occupancy::merge(Occupancy const& other) {
  require_mergeable(copies == other.copies);
  if (trials + other.trials > max_trials)
    throw InputError("an accumulator holds at most ", max_trials, " trials");
  add_to(hits, other.hits);
  trials += other.trials;
}

void require_mergeable(bool same) {
  if (!same) throw InputError("accumulators with different settings cannot be merged");
}

bool same_values(Observation const& a, Observation const& b) {
  return std::ranges::equal(a, b, [](Readout const& x, Readout const& y) {
    return x.channel == y.channel && x.time == y.time && x.charge == y.charge;
  });
}

}  // namespace kodet
