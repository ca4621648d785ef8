#include <algorithm>
#include <limits>

#include <kodet/seeding/plan.hpp>

// The constants are rounded where ACTS rounds them, so that borderline seeds fall the same way.
namespace kodet::seeding {
namespace {

float min_pt_in_gev(Cuts const& cuts) { return static_cast<float>(cuts.minPt * 1e-3); }

float gev_per_mm(Cuts const& cuts) { return static_cast<float>(std::abs(cuts.bFieldInZ) * 0.000299792458); }

DubletRules dublet_rules(Cuts const& cuts, Side side) {
  bool const top = side == top_side;
  // Points at one radius, such as a point and its copy, have no slope.
  float const near = std::max((top ? cuts.deltaRMinTop : cuts.deltaRMinBottom).value_or(cuts.deltaRMin),
                              std::numeric_limits<float>::min());
  float const far = (top ? cuts.deltaRMaxTop : cuts.deltaRMaxBottom).value_or(cuts.deltaRMax);
  float const z_low = cuts.collisionRegionMin, z_high = cuts.collisionRegionMax;
  if (top) return {1, {near, far}, {cuts.deltaZMin, cuts.deltaZMax}, {z_low, z_high}, cuts.cotThetaMax};
  return {-1, {-far, -near}, {-cuts.deltaZMax, -cuts.deltaZMin}, {z_high, z_low}, -cuts.cotThetaMax};
}

TripletRules triplet_rules(Cuts const& cuts) {
  float const pt = min_pt_in_gev(cuts), field = gev_per_mm(cuts);
  double const root = std::sqrt(cuts.radLengthPerSeed);
  auto const highland = static_cast<float>(root > 0 ? 0.0136 * root * (1 + 0.076 * std::log(root)) : 0);
  return {.impact_max = cuts.impactMax,
          .min_diameter_squared = square(pt * 2 / field) * cuts.helixCutTolerance,
          .scattering_at_min_pt = square(highland / pt) * square(cuts.sigmaScattering),
          .scattering_per_curvature = square(highland / field) * square(2 * cuts.sigmaScattering),
          .interaction_point_cut = cuts.interactionPointCut};
}

std::vector<ZBin> make_z_bins(Cuts const& cuts) {
  int const count = static_cast<int>(z_bin_count(cuts));
  std::vector<ZBin> bins(count);
  int place = 0;
  for (int const listed : cuts.zBinsCustomLooping) {
    bins[listed - 1].supplies_middles = true;
    bins[listed - 1].place = place++;
  }
  for (int k = 0; k < count; ++k) {
    ZBin& bin = bins[k];
    double const even_edge = cuts.zMin + k * ((static_cast<double>(cuts.zMax) - cuts.zMin) / count);
    bin.lower_edge = cuts.zBinEdges.empty() ? static_cast<float>(even_edge) : cuts.zBinEdges[k];
    if (!bin.supplies_middles) bin.place = place++;
    bins[bin.place].placed_here = k;
    if (cuts.zBinsCustomLooping.empty()) bin.supplies_middles = true;
    bin.middle_radii = cuts.rRangeMiddleSP.empty()
                           ? Interval{cuts.rMinMiddle, cuts.rMaxMiddle}
                           : Interval{cuts.rRangeMiddleSP[k][0], cuts.rRangeMiddleSP[k][1]};
    for (Side const side : {bottom_side, top_side}) {
      auto const& listed = side == top_side ? cuts.zBinNeighborsTop : cuts.zBinNeighborsBottom;
      auto const [low, high] = listed.empty() ? std::array{-1, 1} : listed[k];
      bin.first_neighbour[side] = std::max(k + low, 0);
      bin.neighbours[side] = std::max(std::min(k + high + 1, count) - bin.first_neighbour[side], 0);
    }
  }
  return bins;
}

}  // namespace

int phi_bin_count(Cuts const& cuts) {
  float const diameter = 2 * (min_pt_in_gev(cuts) / gev_per_mm(cuts));
  auto const angle = [](float sine) { return std::asin(std::min(sine, 1.0F)); };
  float span = angle(cuts.rMax / diameter);
  if (float const inner = cuts.rMax - cuts.deltaRMax; inner > 0) {
    span = span - angle(inner / diameter) +
           std::abs(angle(cuts.impactMax / inner) - angle(cuts.impactMax / cuts.rMax));
  }
  double const wanted = std::ceil(2 * pi * cuts.phiBinDeflectionCoverage / std::max(span, 1e-20F));
  return static_cast<int>(std::min<double>(cuts.maxPhiBins, wanted));
}

double z_bin_count(Cuts const& cuts) {
  if (!cuts.zBinEdges.empty()) return static_cast<double>(cuts.zBinEdges.size() - 1);
  return std::max(1.0F, std::floor((cuts.zMax - cuts.zMin) / (cuts.cotThetaMax * cuts.deltaRMax)));
}

Plan::Plan(Cuts const& cuts) {
  validate(cuts);
  z_bins = make_z_bins(cuts);
  int const phi_bins = phi_bin_count(cuts);
  rules.grid = {.phi_bins = phi_bins,
                .z_bins = static_cast<int>(z_bins.size()),
                .phi_neighbours = cuts.numPhiNeighbors,
                .phi_min = cuts.phiMin,
                .phi_max = cuts.phiMax,
                .phi_width = (static_cast<double>(cuts.phiMax) - cuts.phiMin) / phi_bins,
                .z_max = cuts.zBinEdges.empty() ? cuts.zMax : cuts.zBinEdges.back(),
                .r_max = cuts.rMax,
                .variable_middle_radii = cuts.useVariableMiddleSPRange,
                .middle_margin_low = cuts.deltaRMiddleMinSPRange,
                .middle_margin_high = cuts.deltaRMiddleMaxSPRange};
  rules.bottoms = dublet_rules(cuts, bottom_side);
  rules.tops = dublet_rules(cuts, top_side);
  rules.triplets = triplet_rules(cuts);
  rules.weights = {.impact_factor = cuts.impactWeightFactor,
                   .curvature_window = cuts.deltaInvHelixDiameter,
                   .min_separation = cuts.deltaRMin,
                   .support_weight = cuts.compatSeedWeight,
                   .max_supporters = cuts.compatSeedLimit,
                   .increment = cuts.seedWeightIncrement,
                   .increment_above = cuts.numSeedIncrement,
                   .distance_from_middle = cuts.useDeltaRinsteadOfTopRadius};
  rules.selection = {.max_seeds = cuts.maxSeedsPerSpM + 1,
                     .max_plain = cuts.maxSeedsPerSpMConf,
                     .max_confirmed = cuts.maxQualitySeedsPerSpMConf,
                     .confirmation = cuts.seedConfirmation,
                     .z_origin_factor = cuts.zOriginWeightFactor,
                     .central = cuts.centralSeedConfirmationRange,
                     .forward = cuts.forwardSeedConfirmationRange};
}

}  // namespace kodet::seeding
