#include <algorithm>

#include <kodet/core/error.hpp>
#include <kodet/core/math.hpp>
#include <kodet/core/spectrum.hpp>

namespace kodet {

Spectrum::Spectrum(std::vector<Point> points) : points_(std::move(points)) {
  if (points_.empty()) throw InputError("the table is empty");
  for (Point const point : points_) {
    if (!(std::fabs(point.x) < 1e30) || std::isnan(point.value)) {
      throw InputError("the point (", point.x, ", ", point.value, ") is not a pair of usable numbers");
    }
  }
  if (points_.front().x > points_.back().x) std::ranges::reverse(points_);
  std::ranges::stable_sort(points_, {}, &Point::x);
  for (std::size_t i = 1; i < points_.size(); ++i) {
    auto const previous = static_cast<float>(points_[i - 1].x);
    if (static_cast<float>(points_[i].x) <= previous) {
      points_[i].x = std::max(std::nextafter(previous, infinity), previous + 1e-30F);
    }
  }
}

double Spectrum::operator()(double x) const {
  auto const above = std::ranges::upper_bound(points_, x, {}, &Point::x);
  if (above == points_.begin()) return above->value;
  Point const below = *(above - 1);
  if (above == points_.end() || x == below.x) return below.value;
  double const share = (x - below.x) / (above->x - below.x);
  return (1 - share) * below.value + share * above->value;
}

double Spectrum::smallest() const { return std::ranges::min(points_, {}, &Point::value).value; }

double Spectrum::largest() const { return std::ranges::max(points_, {}, &Point::value).value; }

std::vector<double> joint_knots(std::vector<Spectrum const*> const& spectra) {
  std::vector<double> knots;
  for (Spectrum const* spectrum : spectra) {
    if (spectrum->points().size() == 1) continue;
    for (auto const point : spectrum->points()) knots.push_back(point.x);
  }
  if (knots.empty()) return {0};
  std::ranges::sort(knots);
  auto const same_float = [](double a, double b) { return static_cast<float>(a) == static_cast<float>(b); };
  knots.erase(std::unique(knots.begin(), knots.end(), same_float), knots.end());
  return knots;
}

}  // namespace kodet
