#include <kodet/seeding/weights.hpp>

namespace kodet::seeding {
namespace {

struct WeighTriplets {
  GridData grid;
  WeightRules rules;
  int first_middle;
  TripletData data;

  KODET_FUNCTION void operator()(int task) const {
    int const count = data.counts[task];
    if (count == 0) return;
    Triplet* const triplets = data.triplets + data.begins[task];
    PointRZ const middle = grid.rz(grid.middles[first_middle + task].point);
    for (int i = crew::lane(); i < count; i += crew::size) {
      int const supporters = triplets[i].group_size > 1 ? count_supporters(triplets, count, i, middle) : 0;
      float weight = -triplets[i].impact * rules.impact_factor;
      for (int n = 0; n < supporters; ++n) weight += rules.support_weight;
      if (static_cast<float>(supporters) > rules.increment_above) weight += rules.increment;
      triplets[i].weight = weight;
      triplets[i].supporters = supporters;
    }
  }

  KODET_FUNCTION float distance(int top, PointRZ middle) const {
    PointRZ const point = grid.rz(top);
    return rules.distance_from_middle ? std::sqrt(square(point.r - middle.r) + square(point.z - middle.z))
                                      : point.r;
  }

  KODET_FUNCTION int count_supporters(Triplet const* triplets, int count, int i, PointRZ middle) const {
    int const bottom = triplets[i].bottom;
    Interval const window{triplets[i].curvature - rules.curvature_window,
                          triplets[i].curvature + rules.curvature_window};
    auto const is_near = [&](int j) {
      return triplets[j].bottom == bottom && window.holds(triplets[j].curvature);
    };
    int j = i;
    while (j > 0 && is_near(j - 1)) --j;

    float taken[max_compat_seed_limit + 1];
    taken[0] = distance(triplets[i].top, middle);
    int supporters = 0;
    for (; j < count && supporters < rules.max_supporters && is_near(j); ++j) {
      float const candidate = distance(triplets[j].top, middle);
      bool apart = j != i;
      for (int n = 0; n <= supporters; ++n) apart &= std::fabs(candidate - taken[n]) >= rules.min_separation;
      if (apart) taken[++supporters] = candidate;
    }
    return supporters;
  }
};

}  // namespace

template <class Exec>
void weigh_triplets(Exec const& exec, Grid<Exec> const& grid, Triplets<Exec>& triplets) {
  crew::for_each_task(
      exec, "kodet::seeding::weigh_triplets", triplets.range().count,
      WeighTriplets{grid.data(), grid.rules().weights, triplets.range().first, triplets.data()});
}

#define KODET_INSTANTIATE_WEIGHTS(Exec) \
  template void weigh_triplets(Exec const&, Grid<Exec> const&, Triplets<Exec>&);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_WEIGHTS)

}  // namespace kodet::seeding
