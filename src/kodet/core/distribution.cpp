#include <kodet/core/distribution.hpp>
#include <kodet/core/error.hpp>

namespace kodet {

void validate_density(Spectrum const& density) {
  if (density.points().size() < 2) throw InputError("a distribution needs a table of two points or more");
  if (density.smallest() < 0 || !std::isfinite(density.largest())) {
    throw InputError("a distribution cannot have a negative or infinite density");
  }
  if (density.largest() == 0) throw InputError("the distribution is 0 everywhere");
}

Distribution append_distribution(Spectrum const& density, std::vector<DistributionPoint>& points) {
  validate_density(density);
  auto const& given = density.points();
  std::vector<double> area(given.size());
  for (std::size_t i = 1; i < given.size(); ++i) {
    area[i] = area[i - 1] + (given[i].x - given[i - 1].x) * (given[i].value + given[i - 1].value);
  }
  Distribution const distribution{static_cast<std::uint32_t>(points.size()),
                                  static_cast<std::uint32_t>(given.size())};
  double const peak = density.largest();
  for (std::size_t i = 0; i < given.size(); ++i) {
    points.push_back({static_cast<float>(given[i].x), static_cast<float>(given[i].value / peak),
                      static_cast<float>(area[i] / area.back())});
  }
  return distribution;
}

}  // namespace kodet
