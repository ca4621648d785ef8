#include <algorithm>
#include <bit>

#include <kodet/backends/launch.hpp>
#include <kodet/pdf/likelihood.hpp>

namespace kodet {
namespace {

struct KeepArrivals {
  Hit const* hits;
  std::uint32_t channels;
  Arrival* arrivals;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    arrivals[i] = {kodet::min(static_cast<std::uint32_t>(hits[i].channel), channels), hits[i].time,
                   hits[i].weight};
  }
};

struct WriteKeys {
  Arrival const* arrivals;
  std::uint32_t* keys;
  std::uint32_t* indices;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    keys[i] = arrivals[i].channel;
    indices[i] = static_cast<std::uint32_t>(i);
  }
};

struct Reorder {
  Arrival const* arrivals;
  std::uint32_t const* order;
  Arrival* sorted;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { sorted[i] = arrivals[order[i]]; }
};

struct SummariseChannels {
  Arrival const* arrivals;
  std::uint32_t size;
  double events;
  ResponseModel response;
  ChannelLight* light;

  KOKKOS_FUNCTION std::uint32_t first_of(std::int64_t channel) const {
    std::uint32_t low = 0;
    for (std::uint32_t high = size; low < high;) {
      std::uint32_t const middle = low + (high - low) / 2;
      if (arrivals[middle].channel < channel) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t channel) const {
    std::uint32_t const first = first_of(channel);
    std::uint32_t const end = first_of(channel + 1);
    double sum = 0;
    double squares = 0;
    float earliest = infinity;
    for (std::uint32_t i = first; i < end; ++i) {
      sum += arrivals[i].weight;
      squares += square(arrivals[i].weight);
      earliest = kodet::min(earliest, arrivals[i].time);
    }
    int late = 1;
    for (std::uint32_t i = first; i < end; ++i) late += lateness(arrivals[i], earliest, response) > 0 ? 1 : 0;
    light[channel] = {first,
                      end - first,
                      static_cast<float>(sum / events),
                      static_cast<float>(squares / square(events)),
                      earliest,
                      kodet::min(1.5F / std::cbrt(static_cast<float>(late)), 0.6F)};
  }
};

struct EvaluateTerms {
  HitModel model;
  ChannelLight const* light;
  Readout const* observed;
  Variation const* variations;
  std::int64_t variation_count;
  HitTerm* terms;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Readout const readout = observed[i / variation_count];
    terms[i] = model.term(light[readout.channel], readout, variations[i % variation_count]);
  }
};

template <class Exec, class T>
T const* copy_into(Exec const& exec, Array<T, Exec>& buffer, std::vector<T> const& values) {
  Kokkos::deep_copy(exec, reserve<T>(exec, buffer, "kodet::likelihood::inputs", values.size()),
                    HostSpan<T const>(values.data(), values.size()));
  return buffer.data();
}

}  // namespace

template <class Exec>
Likelihood<Exec>::Likelihood(Exec const& exec, DaqResponse const& response, std::uint32_t channels)
    : channels_(channels), light_(allocate<ChannelLight>(exec, "kodet::likelihood::light", channels)) {
  std::vector<ResponseModel::Point> delays;
  response_ = model_of(response, delays);
  delays_ = upload(exec, "kodet::likelihood::delays", delays);
}

template <class Exec>
void Likelihood<Exec>::add(Exec const& exec, Array<Hit const, Exec> const& hits) {
  if (size_ + hits.size() > arrivals_.size()) {
    auto const larger = allocate<Arrival>(exec, "kodet::likelihood::arrivals", 2 * (size_ + hits.size()));
    Kokkos::deep_copy(exec, slice(larger, 0, size_), slice(arrivals_, 0, size_));
    exec.fence();
    arrivals_ = larger;
  }
  Kokkos::parallel_for("kodet::likelihood::keep", Range<Exec>(exec, 0, hits.size()),
                       KeepArrivals{hits.data(), channels_, arrivals_.data() + size_});
  size_ += hits.size();
}

template <class Exec>
std::vector<ChannelLight> const& Likelihood<Exec>::finish(Exec const& exec, std::uint64_t events) {
  if (events == 0) throw InputError("a likelihood needs at least one simulated event");
  events_ = events;
  auto const input = sorter_.input(exec, size_);
  Kokkos::parallel_for("kodet::likelihood::keys", Range<Exec>(exec, 0, size_),
                       WriteKeys{arrivals_.data(), input.keys.data(), input.values.data()});
  auto const order = sorter_.sort(exec, static_cast<int>(std::bit_width(channels_))).values;
  auto const sorted = reserve<Arrival>(exec, sorted_, "kodet::likelihood::sorted", size_);
  Kokkos::parallel_for("kodet::likelihood::reorder", Range<Exec>(exec, 0, size_),
                       Reorder{arrivals_.data(), order.data(), sorted.data()});
  for_each_uneven<4>("kodet::likelihood::channels", exec, channels_,
                     SummariseChannels{sorted.data(), static_cast<std::uint32_t>(size_),
                                       static_cast<double>(events), response_, light_.data()});
  download(exec, light_, host_light_);
  return host_light_;
}

template <class Exec>
std::vector<Estimate> Likelihood<Exec>::evaluate(Exec const& exec, Observation const& observed,
                                                 std::vector<Variation> const& variations, bool use_charge) {
  if (events_ == 0) throw InputError("no hypothesis has been simulated");
  validate(observed, channels_);
  for (Variation const variation : variations) {
    if (!(std::isfinite(variation.time + variation.yield) && variation.yield > 0))
      throw InputError("a variation needs a finite time and a yield above 0");
  }
  double span = 20 * response_.sigma;
  if (!observed.empty())
    span += std::ranges::max(observed, {}, &Readout::time).time -
            std::ranges::min(observed, {}, &Readout::time).time;
  HitModel const model{response_,      delays_.data(),
                       sorted_.data(), static_cast<double>(events_),
                       span,           use_charge && response_.charge_mean != 0};
  auto const terms =
      reserve<HitTerm>(exec, terms_, "kodet::likelihood::terms", observed.size() * variations.size());
  for_each_uneven<4>("kodet::likelihood::terms", exec, terms.size(),
                     EvaluateTerms{model, light_.data(), copy_into(exec, observed_, observed),
                                   copy_into(exec, variations_, variations),
                                   static_cast<std::int64_t>(variations.size()), terms.data()});

  // Summed on the host, in a fixed order.
  HitTerm dark{};
  for (ChannelLight const& light : host_light_)
    dark = {dark.value + light.mean, dark.variance + light.variance};
  auto const host_terms = download(exec, terms);
  std::vector<Estimate> estimates;
  for (Variation const variation : variations) {
    HitTerm sum{variation.yield * dark.value, square(variation.yield) * dark.variance};
    for (std::size_t i = estimates.size(); i < host_terms.size(); i += variations.size()) {
      sum = {sum.value + host_terms[i].value, sum.variance + host_terms[i].variance};
    }
    estimates.push_back({sum.value, std::sqrt(std::max(sum.variance, 0.0))});
  }
  return estimates;
}

#define KODET_INSTANTIATE(Exec) template class Likelihood<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
