#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include <gtest/gtest.h>

// Checks of samples against closed forms. Each allows 4.5 standard deviations, or the equivalent.
namespace kodet::test {

inline constexpr double sigmas = 4.5;

inline testing::AssertionResult is_share(std::size_t count, std::size_t total, double share) {
  double const expected = share * static_cast<double>(total);
  if (std::fabs(static_cast<double>(count) - expected) <= sigmas * std::sqrt(expected * (1 - share)))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << count << " of " << total << ", but expected " << expected;
}

template <class Items, class Value>
std::vector<double> values_of(Items const& items, Value const& value) {
  std::vector<double> values;
  values.reserve(items.size());
  for (auto const& item : items) values.push_back(std::invoke(value, item));
  return values;
}

struct Mean {
  double value = 0;
  double deviation = 0;
  double error = 0;

  explicit Mean(std::vector<double> const& sample) {
    auto const size = static_cast<double>(sample.size());
    for (double const x : sample) value += x / size;
    for (double const x : sample) deviation += (x - value) * (x - value) / size;
    deviation = std::sqrt(deviation);
    error = deviation / std::sqrt(size);
  }
};

inline testing::AssertionResult has_mean(std::vector<double> const& sample, double expected) {
  Mean const mean(sample);
  if (sample.size() > 20 && std::fabs(mean.value - expected) <= sigmas * mean.error)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "mean " << mean.value << " +- " << mean.error << ", but expected "
                                     << expected;
}

/// Kolmogorov's test against a cumulative distribution.
inline testing::AssertionResult follows(std::vector<double> sample,
                                        std::function<double(double)> const& cumulative) {
  std::sort(sample.begin(), sample.end());
  auto const size = static_cast<double>(sample.size());
  double distance = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    distance = std::max(distance, std::fabs(cumulative(sample[i]) - (static_cast<double>(i) + 0.5) / size));
  }
  if (sample.size() > 100 && distance * std::sqrt(size) < 2.5) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "Kolmogorov distance " << distance << " in " << size << " values";
}

inline auto uniform(double low, double high) {
  return [=](double x) { return (x - low) / (high - low); };
}

inline auto exponential(double mean) {
  return [=](double x) { return 1 - std::exp(-x / mean); };
}

inline auto gaussian(double mean, double sigma) {
  return [=](double x) { return std::erfc((mean - x) / (sigma * std::sqrt(2.0))) / 2; };
}

}  // namespace kodet::test
