#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

#include <kodet/core/error.hpp>
#include <kodet/seeding/cut_table.hpp>
#include <kodet/seeding/plan.hpp>

namespace kodet::seeding {
namespace {

template <class T>
void require_range(std::string const& name, T const& value, Allowed allowed) {
  if constexpr (std::is_same_v<T, ConfirmationRange>) {
    for_each_range_option(value, [&](char const* member, auto const& inner, Allowed inner_allowed) {
      require_range(name + "." + member, inner, inner_allowed);
    });
  } else if constexpr (std::is_same_v<T, std::optional<float>>) {
    if (value) require_range(name, *value, allowed);
  } else if constexpr (std::ranges::range<T>) {
    for (auto const& element : value) require_range(name, element, allowed);
  } else if (!(value >= allowed.low && value <= allowed.high)) {
    std::ostringstream range;
    range.precision(9);
    range << allowed.low << " to " << allowed.high;
    throw InputError(name, ": ", value, " is outside its range, ", range.str());
  }
}

void require_below(std::string const& low_name, float low, std::string const& high_name, float high) {
  if (!(low < high)) throw InputError(low_name, " (", low, ") must be below ", high_name, " (", high, ")");
}

void require_rising_limits(Cuts const& cuts) {
  require_below("zMin", cuts.zMin, "zMax", cuts.zMax);
  require_below("phiMin", cuts.phiMin, "phiMax", cuts.phiMax);
  require_below("deltaZMin", cuts.deltaZMin, "deltaZMax", cuts.deltaZMax);
  require_below("collisionRegionMin", cuts.collisionRegionMin, "collisionRegionMax", cuts.collisionRegionMax);
  auto const require_gap = [&](std::string const& side, std::optional<float> low, std::optional<float> high) {
    require_below("deltaRMin" + (low ? side : ""), low.value_or(cuts.deltaRMin),
                  "deltaRMax" + (high ? side : ""), high.value_or(cuts.deltaRMax));
  };
  require_gap("Bottom", cuts.deltaRMinBottom, cuts.deltaRMaxBottom);
  require_gap("Top", cuts.deltaRMinTop, cuts.deltaRMaxTop);
  if (!cuts.useVariableMiddleSPRange && cuts.rRangeMiddleSP.empty()) {
    require_below("rMinMiddle", cuts.rMinMiddle, "rMaxMiddle", cuts.rMaxMiddle);
    require_below("rMinMiddle", cuts.rMinMiddle, "rMax", cuts.rMax);
  }
}

void require_z_lists(Cuts const& cuts) {
  auto const& edges = cuts.zBinEdges;
  if (edges.size() == 1 || std::ranges::adjacent_find(edges, std::greater_equal()) != edges.end()) {
    throw InputError("zBinEdges: must be empty, or two or more rising numbers");
  }
  double const bins = z_bin_count(cuts);
  if (bins * phi_bin_count(cuts) > max_cells) {
    throw InputError("the grid would have ", phi_bin_count(cuts), " x ", bins, " cells, above the limit of ",
                     max_cells, "; lower maxPhiBins or give fewer zBinEdges");
  }
  auto const require_pair_for_each_bin = [&](char const* name, auto const& pairs) {
    if (!pairs.empty() && pairs.size() != static_cast<std::size_t>(bins)) {
      throw InputError(name, ": has ", pairs.size(), " entries, but the number of z bins is ", bins);
    }
    for (auto const [low, high] : pairs) {
      if (low > high) throw InputError(name, ": [", low, ", ", high, "] must give the lower number first");
    }
  };
  require_pair_for_each_bin("zBinNeighborsBottom", cuts.zBinNeighborsBottom);
  require_pair_for_each_bin("zBinNeighborsTop", cuts.zBinNeighborsTop);
  require_pair_for_each_bin("rRangeMiddleSP", cuts.rRangeMiddleSP);

  std::set<int> listed;
  for (int const bin : cuts.zBinsCustomLooping) {
    if (bin > bins)
      throw InputError("zBinsCustomLooping: there is no bin ", bin, "; they run from 1 to ", bins);
    if (!listed.insert(bin).second) throw InputError("zBinsCustomLooping: lists bin ", bin, " twice");
  }
}

void require_usable_field(Cuts const& cuts) {
  if (std::abs(cuts.bFieldInZ) < 1e-6) {
    throw InputError(
        "bFieldInZ: is ", cuts.bFieldInZ,
        ", but the cuts judge momentum by curvature; for straight tracks give a weak field, such as 0.1");
  }
  double const diameter = 2 * cuts.minPt / (mev_per_tesla_mm * std::abs(cuts.bFieldInZ));
  if (diameter < cuts.rMax) {
    throw InputError("minPt: a track of ", cuts.minPt, " MeV turns back at a radius of ", diameter,
                     " mm, inside rMax (", cuts.rMax, "); raise minPt or lower rMax");
  }
}

}  // namespace

void validate(Cuts const& cuts) {
  for_each_option(cuts, [](char const* name, auto const& value, Allowed allowed) {
    require_range(name, value, allowed);
  });
  require_rising_limits(cuts);
  require_usable_field(cuts);
  require_z_lists(cuts);
  if (cuts.maxSeedsPerSpMConf == 0 && (!cuts.seedConfirmation || cuts.maxQualitySeedsPerSpMConf == 0)) {
    throw InputError("maxSeedsPerSpMConf: 0 leaves room for no seed");
  }
}

}  // namespace kodet::seeding
