#include "oracle.hpp"

#include <algorithm>
#include <map>

namespace kodet::seeding {
namespace {

struct Point : SpacePoint {
  std::uint32_t index;
  float r;
  float best = -infinity;
};

struct Dublet {
  Point* point;
  float cot, variance, inverse_length, u, v;
};

struct Candidate {
  Point *bottom, *top;
  float curvature, d0, z0;
  float weight = 0;
  int supporters = 0;
};

using Candidates = std::vector<Candidate>;

void keep_heaviest(Candidates& list, int most) {
  std::ranges::stable_sort(list, std::greater(), &Candidate::weight);
  if (std::ssize(list) > most) list.resize(most);
}

class Oracle {
 public:
  explicit Oracle(Cuts const& cuts) : c_(cuts), edges_(cuts.zBinEdges) {
    auto const p = static_cast<float>(c_.minPt * 1e-3);
    auto const f = static_cast<float>(std::abs(c_.bFieldInZ) * 0.000299792458);
    double const q = std::sqrt(c_.radLengthPerSeed);
    auto const h = static_cast<float>(0.0136 * q * (1 + 0.076 * std::log(q)));
    diameter2_ = square(p * 2 / f) * c_.helixCutTolerance;
    k1_ = square(h / p) * square(c_.sigmaScattering);
    k2_ = square(h / f) * square(2 * c_.sigmaScattering);

    auto const arcsine = [](float x) { return std::asin(std::min(x, 1.0F)); };
    auto const turned = [&](float r) { return arcsine(r / (2 * (p / f))); };
    float const ri = c_.rMax - c_.deltaRMax;
    float const span = ri > 0 ? turned(c_.rMax) - turned(ri) +
                                    std::abs(arcsine(c_.impactMax / ri) - arcsine(c_.impactMax / c_.rMax))
                              : turned(c_.rMax);
    phi_bins_ =
        std::min(c_.maxPhiBins, static_cast<int>(std::ceil(2 * pi * c_.phiBinDeflectionCoverage / span)));
    if (edges_.empty()) {
      int const n = std::max(1, static_cast<int>((c_.zMax - c_.zMin) / (c_.cotThetaMax * c_.deltaRMax)));
      for (int k = 0; k <= n; ++k)
        edges_.push_back(static_cast<float>(c_.zMin + (double{c_.zMax} - c_.zMin) / n * k));
    }
  }

  OracleResult run(std::vector<SpacePoint> const& points) {
    fill_cells(points);
    std::vector<int> z_order = c_.zBinsCustomLooping;
    for (int k = 1; c_.zBinsCustomLooping.empty() && k < std::ssize(edges_); ++k) z_order.push_back(k);
    for (int i = 0; i < phi_bins_; ++i) {
      for (int const k : z_order) {
        for (Point& middle : cells_[{i, k - 1}]) {
          auto const [low, high] = middle_radii(i, k - 1);
          if (middle.r >= low && middle.r <= high)
            seed_from(middle, dublets(middle, i, k - 1, -1), dublets(middle, i, k - 1, 1));
        }
      }
    }
    return result_;
  }

 private:
  void fill_cells(std::vector<SpacePoint> const& points) {
    for (std::uint32_t index = 0; index < points.size(); ++index) {
      SpacePoint const& p = points[index];
      auto const r = static_cast<float>(std::sqrt(double{p.x} * p.x + double{p.y} * p.y));
      double const phi = static_cast<float>(std::atan2(double{p.y}, double{p.x}));
      if (phi < c_.phiMin || phi >= c_.phiMax || p.z < edges_.front() || p.z >= edges_.back() || r >= c_.rMax)
        continue;
      auto const i = static_cast<int>((phi - c_.phiMin) / ((double{c_.phiMax} - c_.phiMin) / phi_bins_));
      auto const k = static_cast<int>(std::ranges::upper_bound(edges_, p.z) - edges_.begin()) - 1;
      cells_[{i, k}].push_back({p, index, r});
      lowest_r_ = std::min(lowest_r_, r);
      highest_r_ = std::max(highest_r_, r);
    }
    for (auto& [place, cell] : cells_) std::ranges::stable_sort(cell, {}, &Point::r);
  }

  std::array<float, 2> middle_radii(int i, int k) {
    if (c_.useVariableMiddleSPRange) {
      return {2 * std::floor(lowest_r_ / 2) + c_.deltaRMiddleMinSPRange,
              2 * std::floor(highest_r_ / 2) - c_.deltaRMiddleMaxSPRange};
    }
    if (c_.rRangeMiddleSP.empty()) return {c_.rMinMiddle, c_.rMaxMiddle};
    return c_.rRangeMiddleSP[k > 0 && cells_[{i, k}].front().z == edges_[k] ? k - 1 : k];
  }

  std::vector<Dublet> dublets(Point const& m, int i, int k, int side) {
    auto const& neighbours = side > 0 ? c_.zBinNeighborsTop : c_.zBinNeighborsBottom;
    auto const [below, above] = neighbours.empty() ? std::array{-1, 1} : neighbours[k];
    int const n = c_.numPhiNeighbors;
    bool const all = 2 * n >= phi_bins_;
    std::vector<Dublet> found;
    for (int phi = all ? 0 : i - n; phi <= (all ? phi_bins_ - 1 : i + n); ++phi) {
      for (int z = k + below; z <= k + above; ++z) {
        for (Point& other : cells_[{(phi + phi_bins_) % phi_bins_, z}]) {
          if (auto const dublet = pair_up(m, other, side)) found.push_back(*dublet);
        }
      }
    }
    std::ranges::stable_sort(found, {}, &Dublet::cot);
    return found;
  }

  std::optional<Dublet> pair_up(Point const& m, Point& o, int side) const {
    float const dr = side > 0 ? o.r - m.r : m.r - o.r, dz = side > 0 ? o.z - m.z : m.z - o.z;
    if (dr <= 0 || dr < (side > 0 ? c_.deltaRMinTop : c_.deltaRMinBottom).value_or(c_.deltaRMin)) return {};
    if (dr > (side > 0 ? c_.deltaRMaxTop : c_.deltaRMaxBottom).value_or(c_.deltaRMax)) return {};
    if (dz < c_.deltaZMin || dz > c_.deltaZMax || std::abs(dz) > c_.cotThetaMax * dr) return {};
    float const origin = m.z * dr - m.r * dz;
    if (origin < c_.collisionRegionMin * dr || origin > c_.collisionRegionMax * dr) return {};

    float const w = 1 / m.r, cs = m.x * w, sn = m.y * w, dx = o.x - m.x, dy = o.y - m.y;
    float const x = dx * cs + dy * sn, y = dy * cs - dx * sn, q = 1 / (dx * dx + dy * dy);
    float const u = x * q, v = y * q, s = std::sqrt(q), cot = dz * s;
    float const d = side > 0 ? c_.impactMax : -c_.impactMax;
    if (c_.interactionPointCut && std::abs(m.r * y) > d * x) {
      float const v0 = (y > 0 ? -d : d) * (w * w), a = (v - v0) / (u + w), h = v0 + a * w;
      if (h * h * diameter2_ > 1 + a * a) return {};
    }
    return Dublet{&o, cot, q * ((m.var_z + o.var_z) + (cot * cot) * (m.var_r + o.var_r)), s, u, v};
  }

  Candidates walk(Point const& m, Dublet const& b, std::vector<Dublet> const& tops,
                  std::size_t& cursor) const {
    Candidates group;
    for (std::size_t j = cursor; j < tops.size(); ++j) {
      Dublet const& t = tops[j];
      float const g = 1 + b.cot * b.cot, kink = square(b.cot - t.cot);
      float const error = t.variance + b.variance +
                          2 * ((b.cot * t.cot) * m.var_r + m.var_z) * b.inverse_length * t.inverse_length;
      if (kink > error + k1_ * g) {
        if (t.cot > b.cot) break;
        cursor = j + 1;
        continue;
      }
      if (t.u - b.u == 0) continue;
      float const a = (t.v - b.v) / (t.u - b.u), s = 1 + a * a, offset = b.v - a * b.u;
      if (s < offset * offset * diameter2_) continue;
      if (kink > error + (offset * offset / s) * (g * k2_)) {
        if (t.cot > b.cot) break;
        cursor = j;
        continue;
      }
      float const d0 = std::abs((a - offset * m.r) * m.r);
      if (d0 <= c_.impactMax)
        group.push_back({b.point, t.point, offset / std::sqrt(s), d0, m.z - m.r * b.cot});
    }
    std::ranges::stable_sort(group, {}, &Candidate::curvature);
    return group;
  }

  void weigh(Point const& m, Candidates& group) const {
    auto const rho = [&](Candidate const& x) {
      return c_.useDeltaRinsteadOfTopRadius ? std::sqrt(square(x.top->r - m.r) + square(x.top->z - m.z))
                                            : x.top->r;
    };
    for (Candidate& own : group) {
      own.weight = -own.d0 * c_.impactWeightFactor;
      std::vector<float> seen{rho(own)};
      for (Candidate const& other : group) {
        if (&other == &own || own.supporters == c_.compatSeedLimit) continue;
        if (other.curvature < own.curvature - c_.deltaInvHelixDiameter) continue;
        if (other.curvature > own.curvature + c_.deltaInvHelixDiameter) continue;
        if (std::ranges::any_of(seen, [&](float r) { return std::abs(r - rho(other)) < c_.deltaRMin; }))
          continue;
        seen.push_back(rho(other));
        own.weight += c_.compatSeedWeight;
        ++own.supporters;
      }
      if (static_cast<float>(own.supporters) > c_.numSeedIncrement) own.weight += c_.seedWeightIncrement;
    }
  }

  ConfirmationRange const& settings(Point const& p) const {
    ConfirmationRange const& central = c_.centralSeedConfirmationRange;
    return p.z >= central.zMinSeedConf && p.z <= central.zMaxSeedConf ? central
                                                                      : c_.forwardSeedConfirmationRange;
  }

  int need(Point const& p) const {
    return p.r > settings(p).rMaxSeedConf ? settings(p).nTopForLargeR : settings(p).nTopForSmallR;
  }

  static bool beaten(Point const& m, Candidate const& x) {
    return x.weight < m.best && x.weight < x.bottom->best && x.weight < x.top->best;
  }

  void confirm(Point const& m, Point const& b, Candidates const& group, Candidates& confirmed,
               Candidates& plain) const {
    if (std::ssize(group) < (b.r > settings(m).rMaxSeedConf ? 1 : 2) + (confirmed.empty() ? 0 : 1)) return;
    std::optional<Candidate> best_plain;
    for (Candidate candidate : group) {
      int const x = candidate.supporters + 1 - need(b);
      if (x < 0 || (x == 0 && !confirmed.empty())) continue;
      if (x == 0 && candidate.d0 > settings(b).minImpactSeedConf &&
          (b.r < settings(b).seedConfMinBottomRadius ||
           std::abs(candidate.z0) > settings(b).seedConfMaxZOrigin)) {
        continue;
      }
      candidate.weight += c_.compatSeedWeight - std::abs(candidate.z0) * c_.zOriginWeightFactor;
      if (beaten(m, candidate)) continue;
      if (x > 0) {
        confirmed.push_back(candidate);
        keep_heaviest(confirmed, c_.maxQualitySeedsPerSpMConf);
      } else if (!best_plain || candidate.weight > best_plain->weight) {
        best_plain = candidate;
      }
    }
    if (best_plain && confirmed.empty()) plain.push_back(*best_plain);
  }

  void seed_from(Point& m, std::vector<Dublet> const& bottoms, std::vector<Dublet> const& tops) {
    if (bottoms.empty() || tops.empty() || (c_.seedConfirmation && std::ssize(tops) < need(m))) return;
    count(bottoms.size(), tops.size());
    Candidates confirmed, plain;
    std::size_t cursor = 0;
    for (Dublet const& bottom : bottoms) {
      Candidates group = walk(m, bottom, tops, cursor);
      weigh(m, group);
      if (c_.seedConfirmation) {
        confirm(m, *bottom.point, group, confirmed, plain);
      } else {
        plain.insert(plain.end(), group.begin(), group.end());
      }
    }
    keep_heaviest(plain, c_.maxSeedsPerSpMConf);
    int written = 0;
    for (Candidate const& seed : confirmed.empty() ? plain : confirmed) {
      if (c_.seedConfirmation && beaten(m, seed)) continue;
      result_.seeds.push_back({seed.bottom->index, m.index, seed.top->index, seed.weight, seed.z0});
      for (Point* point : {seed.bottom, &m, seed.top}) point->best = std::max(point->best, seed.weight);
      if (++written > c_.maxSeedsPerSpM) break;
    }
  }

  void count(std::size_t bottoms, std::size_t tops) {
    DubletCounts& counts = result_.counts;
    counts.bottoms += bottoms;
    counts.tops += tops;
    counts.candidates += bottoms * tops;
    counts.most_candidates = std::max(counts.most_candidates, bottoms * tops);
    counts.most_bottoms = std::max<std::uint32_t>(counts.most_bottoms, bottoms);
    counts.most_tops = std::max<std::uint32_t>(counts.most_tops, tops);
  }

  Cuts c_;
  std::vector<float> edges_;
  float diameter2_, k1_, k2_;
  int phi_bins_;
  std::map<std::pair<int, int>, std::vector<Point>> cells_;
  float lowest_r_ = infinity, highest_r_ = 0;
  OracleResult result_;
};

}  // namespace

OracleResult oracle_seeds(std::vector<SpacePoint> const& points, Cuts const& cuts) {
  return Oracle(cuts).run(points);
}

}  // namespace kodet::seeding
