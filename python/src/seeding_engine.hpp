#pragma once

#include <vector>

#include <kodet/seeding/cuts.hpp>
#include <kodet/seeding/types.hpp>

#include "memory.hpp"

namespace kodet::python {

/// Both hold indices into the input.
struct Dublet {
  std::uint32_t middle, partner;
};
struct MiddlePoint {
  std::uint32_t middle, bottoms, tops;
};

struct SeedBuffers {
  Buffer seeds, parameters;
  std::vector<std::size_t> event_starts{};
};

struct DubletBuffers {
  Buffer middles, bottoms, tops;
};

/// Seeding for arrays on either side of the bus.
class SeedingEngine {
 public:
  using Points = Placed<seeding::SpacePoint const>;
  using Starts = std::span<std::uint32_t const>;

  static std::unique_ptr<SeedingEngine> create(Backend backend, seeding::Cuts const& cuts);
  virtual ~SeedingEngine() = default;

  virtual seeding::Statistics find(Points points, Starts event_starts, SeedBuffers& found) = 0;

  /// Without `found`, it only counts.
  virtual seeding::Statistics dublets(Points points, Starts event_starts, DubletBuffers* found) = 0;
};

seeding::DubletCounts count_dublets(Backend backend, Placed<std::uint32_t const> bottoms,
                                    Placed<std::uint32_t const> tops);

}  // namespace kodet::python
