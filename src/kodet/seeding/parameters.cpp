#include <kodet/backends/crew_tasks.hpp>
#include <kodet/seeding/parameters.hpp>

namespace kodet::seeding {
namespace {

struct FitHelices {
  SpacePoint const* points;
  std::size_t point_count;
  Seed const* seeds;
  double field;
  TrackParameters* parameters;

  KODET_FUNCTION void operator()(std::int64_t i, std::int64_t& first_bad) const {
    Seed const seed = seeds[i];
    if (kodet::max(seed.bottom, kodet::max(seed.middle, seed.top)) < point_count) {
      parameters[i] = fit_helix(points[seed.bottom], points[seed.middle], points[seed.top], field);
    } else {
      first_bad = kodet::min(first_bad, i);
    }
  }
};

}  // namespace

template <class Exec>
void estimate_parameters(Exec const& exec, Array<SpacePoint const, Exec> const& points,
                         Array<Seed const, Exec> const& seeds, double field,
                         Array<TrackParameters, Exec> const& parameters) {
  if (parameters.size() != seeds.size()) {
    throw InputError("there are ", seeds.size(), " seeds but room for the parameters of ", parameters.size());
  }
  if (!std::isfinite(field) || field == 0)
    throw InputError("a field of ", field, " tesla measures no momentum");
  if (seeds.size() == 0) return;
  std::int64_t first_bad = 0;
  Kokkos::parallel_reduce("kodet::seeding::fit_helices", crew::light_range(exec, seeds.size()),
                          FitHelices{points.data(), points.size(), seeds.data(), field, parameters.data()},
                          Kokkos::Min<std::int64_t>(first_bad));
  if (static_cast<std::size_t>(first_bad) < seeds.size())
    throw InputError("seed ", first_bad, " names a point beyond the ", points.size(), " that were given");
}

#define KODET_INSTANTIATE_PARAMETERS(Exec)                                             \
  template void estimate_parameters(Exec const&, Array<SpacePoint const, Exec> const&, \
                                    Array<Seed const, Exec> const&, double,            \
                                    Array<TrackParameters, Exec> const&);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_PARAMETERS)

}  // namespace kodet::seeding
