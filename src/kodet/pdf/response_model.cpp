#include <algorithm>

#include <kodet/pdf/response_model.hpp>

namespace kodet {
namespace {

constexpr int points = ResponseModel::points;

/// A density at evenly spaced points, scaled to sum to 1.
struct Sampled {
  double low, step;
  std::vector<double> shares;

  template <class Density>
  Sampled(double first, double last, Density const& density)
      : low(first), step((last - first) / (points - 1)), shares(points) {
    double total = 0;
    for (int i = 0; i < points; ++i) total += shares[i] = density(at(i));
    for (double& share : shares) share /= total;
  }
  explicit Sampled(Spectrum const& table)
      : Sampled(table.points().front().x, table.points().back().x, table) {}

  double at(int i) const { return low + step * i; }

  double quantile(double wanted) const {
    int i = 0;
    for (; i + 1 < points && wanted > shares[i]; ++i) wanted -= shares[i];
    return at(i);
  }

  double moment(int order, double about) const {
    double sum = 0;
    for (int i = 0; i < points; ++i) sum += shares[i] * std::pow(at(i) - about, order);
    return sum;
  }
};

}  // namespace

ResponseModel model_of(DaqResponse const& response, std::vector<ResponseModel::Point>& table) {
  response.validate();
  double const sigma = std::max(response.time_sigma, least_time_sigma);
  Sampled const delay =
      response.time_response
          ? Sampled(*response.time_response)
          : Sampled(-8 * sigma, 8 * sigma, [&](double t) { return std::exp(-square(t / sigma) / 2); });
  table.clear();
  double later = 1;
  for (double const share : delay.shares) {
    table.push_back(
        {static_cast<float>(share / delay.step), static_cast<float>(std::max(later - share / 2, 0.0))});
    later -= share;
  }

  double charge_mean = response.charge_mean;
  double charge_sigma = response.charge_sigma;
  if (response.charge_response) {
    Sampled const charge(*response.charge_response);
    charge_mean = charge.moment(1, 0);
    charge_sigma = std::sqrt(charge.moment(2, charge_mean));
  }
  return {static_cast<float>(delay.low), static_cast<float>(1 / delay.step),
          static_cast<float>(delay.quantile(0.5)),
          static_cast<float>(std::max((delay.quantile(0.75) - delay.quantile(0.25)) / 1.349, delay.step)),
          static_cast<float>(charge_mean),
          // A trace of spread lets charges that are not whole multiples count too.
          static_cast<float>(std::max(charge_sigma, 0.1 * std::fabs(charge_mean)))};
}

}  // namespace kodet
