#include <kodet/backends/crew_tasks.hpp>
#include <kodet/seeding/parameters.hpp>

namespace kodet::seeding {
namespace {

struct FitHelices {
  SpacePoint const* points;
  Seed const* seeds;
  double field;
  TrackParameters* parameters;

  KODET_FUNCTION void operator()(std::int64_t i) const {
    parameters[i] = fit_helix(points[seeds[i].bottom], points[seeds[i].middle], points[seeds[i].top], field);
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
  Kokkos::parallel_for("kodet::seeding::fit_helices", crew::light_range(exec, seeds.size()),
                       FitHelices{points.data(), seeds.data(), field, parameters.data()});
}

#define KODET_INSTANTIATE_PARAMETERS(Exec)                                             \
  template void estimate_parameters(Exec const&, Array<SpacePoint const, Exec> const&, \
                                    Array<Seed const, Exec> const&, double,            \
                                    Array<TrackParameters, Exec> const&);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_PARAMETERS)

}  // namespace kodet::seeding
