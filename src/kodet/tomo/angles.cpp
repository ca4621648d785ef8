#include <algorithm>
#include <cmath>
#include <numeric>

#include <kodet/core/error.hpp>
#include <kodet/core/math.hpp>
#include <kodet/tomo/angles.hpp>
#include <kodet/tomo/geometry.hpp>

namespace kodet::tomo {
namespace {

/// Projections that look in one direction, and the angle from there to the next such group.
struct Group {
  std::vector<std::size_t> projections;
  double gap = 0;
};

std::vector<Group> groups_within(std::span<double const> angles, double period) {
  std::vector<std::pair<double, std::size_t>> sorted;
  sorted.reserve(angles.size());
  double const same = 0.01 * period / angles.size();
  // The offset keeps angles that round to either side of 0 together.
  for (std::size_t i = 0; i < angles.size(); ++i)
    sorted.emplace_back(folded(angles[i] + same / 2, period), i);
  std::ranges::sort(sorted);

  std::vector<Group> groups(1);
  double start = sorted.front().first;
  for (auto const& [angle, projection] : sorted) {
    if (angle - start > same) {
      groups.back().gap = angle - start;
      groups.emplace_back();
      start = angle;
    }
    groups.back().projections.push_back(projection);
  }
  groups.back().gap = sorted.front().first + period - start;
  return groups;
}

/// A gap this wide is a wedge that was not scanned, which its two neighbours cannot stand in for.
bool is_wedge(double gap, double period, std::size_t groups) {
  return gap > std::max(pi / 9, std::min(4 * period / groups, pi / 2));
}

/// Even steps, up to an encoder's jitter, that see no direction more often than the others.
bool evenly_spaced(std::span<double const> angles, double period) {
  if (angles.size() < 2) return true;
  std::vector<double> sorted(angles.begin(), angles.end());
  std::ranges::sort(sorted);
  double const range = sorted.back() - sorted.front();
  double const step = range / (sorted.size() - 1);
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (std::abs(sorted[i] - sorted[i - 1] - step) > step / 2) return false;
    if (std::abs(sorted[i] - sorted.front() - i * step) > std::max(step / 2, 1e-3)) return false;
  }
  return range < period || std::abs(std::remainder(range + step / 2, period)) <= std::max(step, 5e-3);
}

}  // namespace

double folded(double angle, double period) {
  double const rest = angle - period * std::floor(angle / period);
  return rest >= 0 && rest < period ? rest : 0;
}

void validate_angles(std::span<double const> angles) {
  if (angles.empty() || angles.size() > max_angles) {
    throw InputError("there are ", angles.size(), " angles; use 1 to ", max_angles);
  }
  for (std::size_t i = 0; i < angles.size(); ++i) {
    if (!std::isfinite(angles[i])) throw InputError("the angle of projection ", i, " is ", angles[i]);
  }
}

bool covers_full_turn(std::span<double const> angles) {
  auto const groups = groups_within(angles, 2 * pi);
  return std::ranges::none_of(groups,
                              [&](Group const& group) { return is_wedge(group.gap, 2 * pi, groups.size()); });
}

std::vector<double> angle_weights(std::span<double const> angles, double period) {
  std::vector<double> weights(angles.size(), pi / angles.size());
  if (evenly_spaced(angles, period)) return weights;

  auto const groups = groups_within(angles, period);
  auto const wedge = [&](double gap) { return is_wedge(gap, period, groups.size()); };
  for (std::size_t i = 0; i < groups.size(); ++i) {
    double const before = groups[(i + groups.size() - 1) % groups.size()].gap;
    double const after = groups[i].gap;
    double const width = wedge(before) || wedge(after) ? std::min(before, after) : (before + after) / 2;
    for (std::size_t const projection : groups[i].projections) {
      weights[projection] = width / groups[i].projections.size();
    }
  }
  double const total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight *= pi / total;
  return weights;
}

}  // namespace kodet::tomo
