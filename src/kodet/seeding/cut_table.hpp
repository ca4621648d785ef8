#pragma once

#include <kodet/seeding/cuts.hpp>

// Each option's name and range, for whatever reads or checks them all.
namespace kodet::seeding {

struct Allowed {
  double low, high;
};

namespace allowed {
inline constexpr double most = 1e9;
inline constexpr Allowed anything{-infinity, infinity};
inline constexpr Allowed finite{-most, most};
inline constexpr Allowed positive{1e-6, most};
inline constexpr Allowed not_negative{0, most};
inline constexpr Allowed up_to_infinity{0, infinity};
inline constexpr Allowed azimuth{-pi_f, pi_f};
inline constexpr Allowed from_one{1, most};
}  // namespace allowed

#define KODET_OPTION(name, range) visit(#name, options.name, range)

/// Calls visit(name, member, Allowed) for each option of a ConfirmationRange.
template <class Options, class Visit>
void for_each_range_option(Options& options, Visit const& visit) {
  using namespace allowed;
  KODET_OPTION(zMinSeedConf, anything);
  KODET_OPTION(zMaxSeedConf, anything);
  KODET_OPTION(rMaxSeedConf, up_to_infinity);
  KODET_OPTION(nTopForLargeR, not_negative);
  KODET_OPTION(nTopForSmallR, not_negative);
  KODET_OPTION(seedConfMinBottomRadius, up_to_infinity);
  KODET_OPTION(seedConfMaxZOrigin, up_to_infinity);
  KODET_OPTION(minImpactSeedConf, up_to_infinity);
}

/// The same for Cuts. The range of a list holds for each number in it.
template <class Options, class Visit>
void for_each_option(Options& options, Visit const& visit) {
  using namespace allowed;
  KODET_OPTION(bFieldInZ, (Allowed{-1000, 1000}));
  KODET_OPTION(minPt, positive);
  KODET_OPTION(cotThetaMax, positive);
  KODET_OPTION(impactMax, not_negative);
  KODET_OPTION(rMax, positive);
  KODET_OPTION(zMin, finite);
  KODET_OPTION(zMax, finite);
  KODET_OPTION(phiMin, azimuth);
  KODET_OPTION(phiMax, azimuth);
  KODET_OPTION(deltaRMin, not_negative);
  KODET_OPTION(deltaRMax, (Allowed{1e-6, infinity}));
  KODET_OPTION(phiBinDeflectionCoverage, from_one);
  KODET_OPTION(maxPhiBins, from_one);
  KODET_OPTION(numPhiNeighbors, not_negative);
  KODET_OPTION(zBinEdges, finite);
  KODET_OPTION(zBinNeighborsBottom, finite);
  KODET_OPTION(zBinNeighborsTop, finite);
  KODET_OPTION(zBinsCustomLooping, from_one);
  KODET_OPTION(useVariableMiddleSPRange, anything);
  KODET_OPTION(rMinMiddle, not_negative);
  KODET_OPTION(rMaxMiddle, up_to_infinity);
  KODET_OPTION(rRangeMiddleSP, up_to_infinity);
  KODET_OPTION(deltaRMiddleMinSPRange, finite);
  KODET_OPTION(deltaRMiddleMaxSPRange, finite);
  KODET_OPTION(deltaRMinBottom, not_negative);
  KODET_OPTION(deltaRMaxBottom, up_to_infinity);
  KODET_OPTION(deltaRMinTop, not_negative);
  KODET_OPTION(deltaRMaxTop, up_to_infinity);
  KODET_OPTION(deltaZMin, anything);
  KODET_OPTION(deltaZMax, anything);
  KODET_OPTION(collisionRegionMin, anything);
  KODET_OPTION(collisionRegionMax, anything);
  KODET_OPTION(interactionPointCut, anything);
  KODET_OPTION(helixCutTolerance, positive);
  KODET_OPTION(sigmaScattering, not_negative);
  KODET_OPTION(radLengthPerSeed, not_negative);
  KODET_OPTION(deltaInvHelixDiameter, up_to_infinity);
  KODET_OPTION(compatSeedWeight, finite);
  KODET_OPTION(compatSeedLimit, (Allowed{1, max_compat_seed_limit}));
  KODET_OPTION(impactWeightFactor, finite);
  KODET_OPTION(zOriginWeightFactor, finite);
  KODET_OPTION(seedWeightIncrement, finite);
  KODET_OPTION(numSeedIncrement, up_to_infinity);
  KODET_OPTION(useDeltaRinsteadOfTopRadius, anything);
  KODET_OPTION(maxSeedsPerSpM, not_negative);
  KODET_OPTION(maxSeedsPerSpMConf, not_negative);
  KODET_OPTION(maxQualitySeedsPerSpMConf, not_negative);
  KODET_OPTION(seedConfirmation, anything);
  KODET_OPTION(centralSeedConfirmationRange, anything);
  KODET_OPTION(forwardSeedConfirmationRange, anything);
}

#undef KODET_OPTION

}  // namespace kodet::seeding
