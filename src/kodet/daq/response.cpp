#include <kodet/daq/response.hpp>
#include <kodet/photon/checks.hpp>

namespace kodet {

void DaqResponse::validate() const {
  check::within("time_sigma", time_sigma, 0, 1e15);
  check::within("charge_mean", charge_mean, -1e20, 1e20);
  check::within("charge_sigma", charge_sigma, 0, 1e20);
  if (time_response) check::density("time_response", *time_response);
  if (charge_response) check::density("charge_response", *charge_response);
  if (time_response && time_sigma > 0) throw InputError("give time_sigma or time_response, not both");
  if (charge_response && (charge_sigma > 0 || charge_mean != 1)) {
    throw InputError("give charge_mean and charge_sigma, or charge_response, not both");
  }
}

double DaqResponse::largest_charge() const {
  if (!charge_response) return std::fabs(charge_mean) + 7 * charge_sigma;
  return std::max(std::fabs(charge_response->points().front().x),
                  std::fabs(charge_response->points().back().x));
}

}  // namespace kodet
