#pragma once

#include <kodet/pdf/likelihood_types.hpp>
#include <kodet/pdf/response_model.hpp>

// A channel's pulses are a Poisson process. Its rate is the simulated arrivals, each spread by the DAQ's
// response, so that the DAQ adds no noise and the prompt peak needs no bandwidth.
namespace kodet {

struct Arrival {
  std::uint32_t channel;
  float time;
  float weight;
};

/// How long after the prompt light of its channel an arrival comes.
KODET_FUNCTION float lateness(Arrival const& arrival, float earliest, ResponseModel const& response) {
  return kodet::max(arrival.time - earliest - 2 * response.sigma, 0.0F);
}

/// The logarithm of a factor of the likelihood, and its derivative by the pulses expected after the first.
struct LaterPulses {
  double logarithm, slope;
};

/// The sum over k later pulses of mean^k / k! times the density of the charge, which is taken as Gaussian.
KODET_FUNCTION LaterPulses charge_factor(double mean, float charge, ResponseModel const& response) {
  double const pulses = clamp<double>(charge / response.charge_mean, 0, 1e9);
  double const spread = std::fabs(response.charge_sigma / response.charge_mean);
  double const reach = 1 + 6 * spread * std::sqrt(pulses + 1);
  // Wide sums are smooth, so every few terms are enough.
  double const stride = std::ceil(reach / 32);
  double peak = -infinity;
  double sum = 0;
  double moment = 0;
  double const first = kodet::max(std::floor(pulses - 1 - reach), 0.0);
  for (int term = 0; first + term * stride <= pulses + reach; ++term) {
    double const k = first + term * stride;
    double const variance = (k + 1) * square(spread);
    double const logarithm = k * std::log(mean) - std::lgamma(k + 1) -
                             square(pulses - k - 1) / (2 * variance) - std::log(2 * pi * variance) / 2;
    double const rescale = std::exp(kodet::min(peak - logarithm, 0.0));
    peak = kodet::max(peak, logarithm);
    double const share = std::exp(logarithm - peak);
    sum = sum * rescale + share;
    moment = moment * rescale + k * share;
  }
  return {peak + std::log(sum * stride / std::fabs(response.charge_mean)), moment / (sum * mean)};
}

struct HitTerm {
  double value;     ///< Added to the channel's mean, it is its negative log-likelihood.
  double variance;  ///< Added to that of the mean, it is the Monte Carlo variance.
};

struct HitModel {
  ResponseModel response;
  ResponseModel::Point const* delays;
  Arrival const* arrivals;
  double events;
  double time_span;  ///< Over which hits that the hypothesis cannot explain are spread.
  bool use_charge;

  KODET_FUNCTION HitTerm term(ChannelLight const& light, Readout const& observed, Variation variation) const {
    auto const time = static_cast<float>(observed.time - variation.time);
    double rate = 0;
    double later = 0;
    double squares[5] = {};  // of weights, times: rate, later, rate^2, later^2, rate later
    for (std::uint32_t i = light.first; i < light.first + light.count; ++i) {
      Arrival const arrival = arrivals[i];
      // Late light is sparse, so its kernels are stretched.
      float const squeeze = inverse_sqrt(
          1 + square(light.smoothing * lateness(arrival, light.earliest, response) / response.sigma));
      auto const point =
          response.at(delays, response.median + squeeze * (time - arrival.time - response.median));
      float const own_rate = arrival.weight * squeeze * point.density;
      float const own_later = arrival.weight * point.later;
      rate += own_rate;
      later += own_later;
      float const products[] = {arrival.weight * own_rate, arrival.weight * own_later, square(own_rate),
                                square(own_later), own_rate * own_later};
      for (int j = 0; j < 5; ++j) squares[j] += products[j];
    }
    // What a fraction of one more arrival would add keeps an unexplained hit from deciding everything.
    // It must not grow with the yield, or a dark hypothesis with a huge yield would explain any event.
    rate += (0.1 / variation.yield + 1e-3 * light.mean * events) / time_span;
    later += 0.1 / variation.yield;

    double const scale = variation.yield / events;
    LaterPulses const pulses =
        use_charge ? charge_factor(scale * later, observed.charge, response) : LaterPulses{scale * later, 1};
    double const a = 1 / rate;
    double const b = scale * pulses.slope;
    double const rate_noise = a * a * squares[2];
    // The logarithm of a noisy rate is too low by half its relative variance.
    return {-std::log(scale * rate) - rate_noise / 2 - pulses.logarithm,
            rate_noise + b * b * squares[3] + 2 * a * b * squares[4] -
                2 * scale * (a * squares[0] + b * squares[1])};
  }
};

}  // namespace kodet
