#pragma once

#include <vector>

#include <kodet/seeding/cuts.hpp>

// The cuts in the form that the kernels use.
namespace kodet::seeding {

/// Transverse momentum over field and radius of curvature.
inline constexpr double mev_per_tesla_mm = 0.299792458;

/// The most cells in the grid of one event.
inline constexpr int max_cells = 1 << 22;

/// Indexes what a middle point has one of for its bottoms and one for its tops.
enum Side : int { bottom_side, top_side };

struct Interval {
  float low, high;

  KODET_FUNCTION bool holds(float value) const { return (value >= low) & (value <= high); }
};

struct ZBin {
  float lower_edge;
  int place;  ///< Among the cells of one phi bin, which are stored in the order that they supply middles.
  int placed_here;  ///< In the k-th entry, the bin whose place is k.
  bool supplies_middles;
  Interval middle_radii;
  int first_neighbour[2], neighbours[2];
};

struct GridRules {
  int phi_bins, z_bins;
  int phi_neighbours;
  float phi_min, phi_max;
  double phi_width;
  float z_max, r_max;
  bool variable_middle_radii;
  float middle_margin_low, middle_margin_high;
};

/// Differences are the other point's value less the middle's, so negative in r for a bottom.
struct DubletRules {
  float sign;  ///< -1 for bottoms, +1 for tops.
  Interval dr, dz;
  Interval z_origin;  ///< With the ends swapped for bottoms, since they are multiplied by dr.
  float signed_cot_max;
};

struct TripletRules {
  float impact_max;
  float min_diameter_squared;
  float scattering_at_min_pt;      ///< The squared kink that the softest track may have.
  float scattering_per_curvature;  ///< The same for each squared inverse diameter.
  bool interaction_point_cut;
};

struct WeightRules {
  float impact_factor;
  float curvature_window;
  float min_separation;
  float support_weight;
  int max_supporters;
  float increment, increment_above;
  bool distance_from_middle;
};

struct SelectionRules {
  int max_seeds, max_plain, max_confirmed;
  bool confirmation;
  float z_origin_factor;
  ConfirmationRange central, forward;

  /// By value, as a kernel's arguments have no address.
  KODET_FUNCTION ConfirmationRange range_at(float z) const {
    if (z >= central.zMinSeedConf && z <= central.zMaxSeedConf) return central;
    return forward;
  }
  KODET_FUNCTION int tops_needed(float r, float z) const {
    ConfirmationRange const range = range_at(z);
    return r > range.rMaxSeedConf ? range.nTopForLargeR : range.nTopForSmallR;
  }
};

struct Rules {
  GridRules grid;
  DubletRules bottoms, tops;
  TripletRules triplets;
  WeightRules weights;
  SelectionRules selection;
};

struct Plan {
  /// Validates the cuts.
  explicit Plan(Cuts const& cuts);

  Rules rules{};
  std::vector<ZBin> z_bins;
};

int phi_bin_count(Cuts const& cuts);

/// A double, since careless cuts can ask for more than an int holds.
double z_bin_count(Cuts const& cuts);

}  // namespace kodet::seeding
