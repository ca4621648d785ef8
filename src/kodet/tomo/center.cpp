#include <algorithm>
#include <cmath>
#include <numeric>

#include <kodet/core/blocks.hpp>
#include <kodet/core/error.hpp>
#include <kodet/core/math.hpp>
#include <kodet/tomo/angles.hpp>
#include <kodet/tomo/center.hpp>

namespace kodet::tomo {
namespace {

using Profile = std::vector<float>;

/// A projection's share in the estimate of the view at some angle.
struct Term {
  std::size_t projection;
  double weight;
};
using View = std::vector<Term>;

/// Views that are half a turn apart.
struct Opposites {
  View front;
  View back;
};

/// The projections in order round the circle, starting after the widest gap.
struct Sweep {
  explicit Sweep(std::vector<double> const& given) : projections(given.size()) {
    std::vector<double> turned(given.size());
    std::ranges::transform(given, turned.begin(), [](double angle) { return folded(angle, 2 * pi); });
    std::iota(projections.begin(), projections.end(), 0);
    if (!std::ranges::is_sorted(turned))
      std::ranges::stable_sort(projections, {}, [&](std::size_t i) { return turned[i]; });
    auto const gap_before = [&](std::size_t i) {
      return turned[projections[i]] -
             (i > 0 ? turned[projections[i - 1]] : turned[projections.back()] - 2 * pi);
    };
    std::size_t start = 0;
    for (std::size_t i = 1; i < given.size(); ++i) {
      if (gap_before(i) > gap_before(start)) start = i;
    }
    std::rotate(projections.begin(), projections.begin() + start, projections.end());
    angles.reserve(given.size());
    for (std::size_t const i : projections)
      angles.push_back(folded(turned[i] - turned[projections.front()], 2 * pi));
  }

  double range() const { return angles.back(); }

  /// A straight line through the projections nearest to `angle`, which may lie beyond the ends.
  View view_at(double angle) const {
    // Enough of them that the line is not carried much further than it is long.
    double const beyond = std::max({-angle, angle - range(), 0.0});
    std::size_t first = std::ranges::lower_bound(angles, angle) - angles.begin();
    std::size_t end = first;
    while (end - first < angles.size() && (end - first < 2 || angles[end - 1] - angles[first] <= beyond)) {
      bool const down =
          end == angles.size() || (first > 0 && angle - angles[first - 1] < angles[end] - angle);
      down ? --first : ++end;
    }
    double const count = end - first;
    double const mean = std::accumulate(angles.begin() + first, angles.begin() + end, 0.0) / count;
    double spread = 1e-12;
    for (std::size_t i = first; i < end; ++i) spread += square(angles[i] - mean);
    View view;
    for (std::size_t i = first; i < end; ++i) {
      view.push_back({projections[i], 1 / count + (angles[i] - mean) * (angle - mean) / spread});
    }
    return view;
  }

  std::vector<std::size_t> projections;
  std::vector<double> angles;  ///< From the first.
};

std::vector<Opposites> choose_opposites(Sweep const& sweep, int most) {
  double const overlap = sweep.range() - pi;
  int const count = clamp(static_cast<int>(overlap / sweep.range() * sweep.angles.size()), 1, most);
  std::vector<Opposites> pairs;
  for (int i = 0; i < count; ++i) {
    double const angle = overlap * (i + 0.5) / count;
    pairs.push_back({sweep.view_at(angle), sweep.view_at(angle + pi)});
  }
  return pairs;
}

/// The view with each projection's axis shift undone, and with single bad columns taken out, since such
/// a column is its own mirror image.
Profile profile_of(Geometry const& geometry, float const* sinogram, View const& view) {
  int const last = geometry.columns - 1;
  Profile sum(geometry.columns), medians(geometry.columns);
  for (auto const& [projection, weight] : view) {
    float const* const row = sinogram + projection * geometry.columns;
    if (std::count_if(row, row + geometry.columns, [](float value) { return std::isfinite(value); }) <= last)
      throw InputError("projection ", projection, " holds a value that is not finite");
    for (int i = 1; i < last; ++i)
      medians[i] = min(max(row[i], min(row[i - 1], row[i + 1])), max(row[i - 1], row[i + 1]));
    double const shift = axis_at(geometry, projection) - geometry.center;
    int const whole = static_cast<int>(std::floor(shift));
    auto const fraction = static_cast<float>(shift - whole), share = static_cast<float>(weight);
    float left = medians[clamp(whole, 1, last - 1)];
    for (int column = 0; column <= last; ++column) {
      float const right = medians[clamp(column + whole + 1, 1, last - 1)];
      sum[column] += share * (left + fraction * (right - left));
      left = right;
    }
  }
  return sum;
}

/// How far the profiles differ where they overlap, if the axis is at half of `twice_center`: 0 for mirror
/// images, and about 1 for unrelated ones. `floor` keeps empty or very short overlaps from looking alike.
double mismatch_at(std::vector<Profile> const& fronts, std::vector<Profile> const& reversed_backs,
                   int twice_center, double floor) {
  int const columns = static_cast<int>(fronts.front().size());
  int const first = max(twice_center - columns + 1, 0);
  int const count = min(twice_center, columns - 1) - first + 1;
  double difference = floor;
  double variation = floor;
  for (std::size_t pair = 0; pair < fronts.size(); ++pair) {
    float const* const front = &fronts[pair][first];
    float const* const back = &reversed_backs[pair][columns - 1 - twice_center + first];
    float const level = front[count / 2];
    float differences = 0;
    float sum = 0;
    float squares = 0;
#pragma omp simd reduction(+ : differences, sum, squares)
    for (int i = 0; i < count; ++i) {
      differences += square(front[i] - back[i]);
      sum += (front[i] - level) + (back[i] - level);
      squares += square(front[i] - level) + square(back[i] - level);
    }
    difference += differences;
    variation += squares - square<double>(sum) / (2 * count);
  }
  return difference / variation;
}

double total_variation(std::vector<Profile> const& profiles) {
  double total = 0;
  for (Profile const& profile : profiles) {
    double const mean = std::reduce(profile.begin(), profile.end(), 0.0) / profile.size();
    total += std::transform_reduce(profile.begin(), profile.end(), 0.0, std::plus(),
                                   [&](float value) { return square(value - mean); });
  }
  return total;
}

/// Reads the best half-column off the mismatches, which start at `first`, and judges how clear it is.
CenterEstimate judge(std::vector<double> const& mismatches, int first, int columns, double pairs) {
  double const middle = (columns - 1) / 2.0;
  int const count = static_cast<int>(mismatches.size());
  int const best = static_cast<int>(std::ranges::min_element(mismatches) - mismatches.begin());
  double const least = mismatches[best];
  if (!(least < 0.5)) return {middle, "opposite projections match nowhere"};
  if (best == 0 || best == count - 1)
    return {(first + best) / 2.0, "the best match is at the detector's edge"};

  double const curvature = mismatches[best - 1] - 2 * least + mismatches[best + 1];
  double const offset = curvature > 0 ? (mismatches[best - 1] - mismatches[best + 1]) / (2 * curvature) : 0;
  CenterEstimate estimate = {std::round((first + best + offset) * 50) / 100};

  int left = best;
  int right = best;
  while (left > 0 && mismatches[left - 1] < 3 * least) --left;
  while (right + 1 < count && mismatches[right + 1] < 3 * least) ++right;
  for (int i = 0; i < count; ++i) {
    if ((i < left || i > right) && mismatches[i] < 2 * least) {
      estimate.doubt = text("opposite projections match nearly as well at ", (first + i) / 2.0);
    }
  }
  int const overlap = min(first + best, 2 * columns - 2 - first - best) + 1;
  // Two columns to either side, the mismatch should have risen by more than its own noise.
  double const beside = min(mismatches[max(best - 4, 0)], mismatches[min(best + 4, count - 1)]);
  if (beside < least * (1 + 4 / std::sqrt(pairs * overlap)))
    estimate.doubt = "the columns beside it match nearly as well";
  if (pairs * overlap < 64 && 2 * overlap < columns)
    estimate.doubt = text("the match rests on only ", overlap, " columns");
  if (least > 0.2) estimate.doubt = "opposite projections match poorly";
  return estimate;
}

}  // namespace

CenterEstimate find_center(Geometry const& geometry, std::span<float const> sinograms) {
  double const middle = (geometry.columns - 1) / 2.0;
  validate(Geometry{geometry.angles, geometry.columns, middle, geometry.shifts});
  std::size_t const sinogram_size = geometry.angles.size() * geometry.columns;
  int const slices = static_cast<int>(sinograms.size() / sinogram_size);
  if (slices == 0 || slices * sinogram_size != sinograms.size()) {
    throw InputError(text(sinograms.size()), " values are not one or more sinograms of ",
                     geometry.angles.size(), " x ", geometry.columns);
  }
  int const least_overlap = max(8, geometry.columns / 64);
  if (geometry.columns < 2 * least_overlap) return {middle, "the detector is too narrow to find it"};
  Sweep const sweep(geometry.angles);
  if (sweep.range() < 0.75 * pi) return {middle, "no projections are near to opposite"};

  constexpr int most_pairs = 128;
  auto const pairs = choose_opposites(sweep, max(most_pairs / slices, 1));
  std::vector<Profile> fronts(pairs.size() * slices), backs(fronts.size());
  for_each_in_blocks(fronts.size(), 4, [&](std::size_t i) {
    float const* const sinogram = &sinograms[i % slices * sinogram_size];
    fronts[i] = profile_of(geometry, sinogram, pairs[i / slices].front);
    backs[i] = profile_of(geometry, sinogram, pairs[i / slices].back);
    std::ranges::reverse(backs[i]);
  });

  double const floor = 1e-4 * (total_variation(fronts) + total_variation(backs)) + 1e-30;
  int const first = least_overlap - 1;
  std::vector<double> mismatches(2 * (geometry.columns - first) - 1);
  for_each_in_blocks(mismatches.size(), 8,
                     [&](std::size_t i) { mismatches[i] = mismatch_at(fronts, backs, first + i, floor); });

  CenterEstimate estimate = judge(mismatches, first, geometry.columns, fronts.size());
  double const missing_degrees = (pi - sweep.range()) * 180 / pi;
  if (missing_degrees > 5) {
    estimate.doubt = text("the angles stop ", std::round(missing_degrees), " degrees short of a half turn");
  }
  return estimate;
}

}  // namespace kodet::tomo
