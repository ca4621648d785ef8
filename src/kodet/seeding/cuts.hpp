#pragma once

#include <array>
#include <optional>
#include <vector>

#include <kodet/core/math.hpp>

namespace kodet::seeding {

struct ConfirmationRange {
  float zMinSeedConf = -infinity;
  float zMaxSeedConf = infinity;
  float rMaxSeedConf = infinity;
  int nTopForLargeR = 0;
  int nTopForSmallR = 0;
  float seedConfMinBottomRadius = 60;
  float seedConfMaxZOrigin = 150;
  float minImpactSeedConf = 1;
};

inline constexpr int max_compat_seed_limit = 16;

/// The options of ACTS's grid triplet seeding, under its names and with its defaults, in mm, rad, MeV and
/// tesla. docs/seeding-cuts.md explains each.
struct Cuts {
  double bFieldInZ = 2;
  double minPt = 400;
  float cotThetaMax = 10.01788F;
  float impactMax = 20;

  float rMax = 600;
  float zMin = -2800, zMax = 2800;
  float phiMin = -pi_f, phiMax = pi_f;
  float deltaRMin = 5, deltaRMax = 270;
  int phiBinDeflectionCoverage = 1;
  int maxPhiBins = 10000;
  int numPhiNeighbors = 1;
  std::vector<float> zBinEdges;
  std::vector<std::array<int, 2>> zBinNeighborsBottom, zBinNeighborsTop;
  std::vector<int> zBinsCustomLooping;

  bool useVariableMiddleSPRange = false;
  float rMinMiddle = 60, rMaxMiddle = 120;
  std::vector<std::array<float, 2>> rRangeMiddleSP;
  float deltaRMiddleMinSPRange = 10, deltaRMiddleMaxSPRange = 10;

  /// Where unset, these are deltaRMin and deltaRMax.
  std::optional<float> deltaRMinBottom, deltaRMaxBottom, deltaRMinTop, deltaRMaxTop;
  float deltaZMin = -infinity, deltaZMax = infinity;
  float collisionRegionMin = -150, collisionRegionMax = 150;
  bool interactionPointCut = false;
  float helixCutTolerance = 1;

  float sigmaScattering = 5;
  float radLengthPerSeed = 0.05F;

  float deltaInvHelixDiameter = 3e-5F;
  float compatSeedWeight = 200;
  int compatSeedLimit = 2;
  float impactWeightFactor = 1;
  float zOriginWeightFactor = 1;
  float seedWeightIncrement = 0;
  float numSeedIncrement = infinity;
  bool useDeltaRinsteadOfTopRadius = false;

  int maxSeedsPerSpM = 5;
  int maxSeedsPerSpMConf = 5;
  int maxQualitySeedsPerSpMConf = 5;
  bool seedConfirmation = false;
  ConfirmationRange centralSeedConfirmationRange, forwardSeedConfirmationRange;
};

/// Throws InputError, naming the option, if the cuts are out of range or contradict each other.
void validate(Cuts const& cuts);

}  // namespace kodet::seeding
