#include <algorithm>
#include <numeric>

#include <kodet/core/error.hpp>
#include <kodet/geometry/polygon.hpp>

namespace kodet {
namespace {

double turn(Point2 a, Point2 b, Point2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

void require_size_limit(std::vector<Point2> const& outline) {
  if (outline.size() > max_polygon_corners) {
    throw InputError("a polygon has ", outline.size(), " corners; the limit is ", max_polygon_corners);
  }
}

}  // namespace

double signed_area(std::vector<Point2> const& outline) {
  double sum = 0;
  for (std::size_t i = 2; i < outline.size(); ++i) sum += turn(outline[0], outline[i - 1], outline[i]);
  return sum / 2;
}

bool crosses_itself(std::vector<Point2> const& outline) {
  require_size_limit(outline);
  auto const straddles = [&](std::size_t edge, std::size_t other) {
    auto const side = [&](std::size_t corner) {
      return turn(outline[edge], outline[(edge + 1) % outline.size()], outline[corner % outline.size()]);
    };
    return side(other) * side(other + 1) < 0;
  };
  for (std::size_t i = 0; i < outline.size(); ++i) {
    for (std::size_t j = i + 2; j < outline.size() - (i == 0 ? 1 : 0); ++j) {
      if (straddles(i, j) && straddles(j, i)) return true;
    }
  }
  return false;
}

std::vector<std::array<std::uint32_t, 3>> triangulate(std::vector<Point2> const& outline) {
  require_size_limit(outline);
  std::vector<std::uint32_t> left(outline.size());
  std::iota(left.begin(), left.end(), 0);
  auto const is_ear = [&](Point2 a, Point2 b, Point2 c) {
    return turn(a, b, c) > 0 && std::ranges::none_of(left, [&](std::uint32_t index) {
             Point2 const p = outline[index];
             return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && p != a && p != b &&
                    p != c;
           });
  };

  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::size_t tried = 0;
  for (std::size_t i = 0; left.size() >= 3; i = (i + 1) % left.size()) {
    std::array const corners{left[(i + left.size() - 1) % left.size()], left[i], left[(i + 1) % left.size()]};
    auto const [a, b, c] = std::array{outline[corners[0]], outline[corners[1]], outline[corners[2]]};
    // Where no ear is left, corners that enclose nothing may go.
    if (is_ear(a, b, c) || (tried >= left.size() && turn(a, b, c) == 0)) {
      triangles.push_back(corners);
      left.erase(left.begin() + static_cast<std::ptrdiff_t>(i));
      tried = 0;
    } else if (++tried > 2 * left.size()) {
      throw InputError("a polygon crosses itself");
    }
  }
  return triangles;
}

}  // namespace kodet
