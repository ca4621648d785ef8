#include "seeding_engine.hpp"

#include <kodet/backends/scan.hpp>
#include <kodet/core/stop.hpp>
#include <kodet/seeding/parameters.hpp>
#include <kodet/seeding/seeder.hpp>

#include "views.hpp"

namespace kodet::python {
namespace {

using seeding::bottom_side;
using seeding::top_side;

struct ListMiddlePoints {
  seeding::GridData grid;
  int first;
  seeding::DubletData bottoms, tops;
  MiddlePoint* middles;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    middles[i] = {grid.input_index[grid.middles[first + i].point], bottoms.counts[i], tops.counts[i]};
  }
};

struct WidenCounts {
  std::uint32_t const* counts;
  std::uint64_t* offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { offsets[i] = counts[i]; }
};

/// `lanes` threads share the list of each middle point.
struct ListDublets {
  int lanes;
  std::uint32_t const* input_index;
  MiddlePoint const* middles;
  seeding::DubletData side;
  std::uint64_t const* offsets;
  Dublet* dublets;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    std::int64_t const i = thread / lanes;
    for (std::uint32_t j = thread % lanes; j < side.counts[i]; j += lanes)
      dublets[offsets[i] + j] = {middles[i].middle, input_index[side.partners[side.begins[i] + j]]};
  }
};

template <class Exec>
class SeedingOn final : public SeedingEngine {
 public:
  SeedingOn(Exec const& exec, seeding::Cuts const& cuts)
      : exec_(exec), field_(cuts.bFieldInZ), seeder_(exec, cuts), grid_(exec, cuts) {}

  seeding::Statistics find(Points given, Starts event_starts, SeedBuffers& found) override {
    auto const points = view_of<Exec>(bring(given, points_));
    auto const result = seeder_.find(exec_, points, event_starts);
    std::size_t const count = result.seeds.size();
    found.seeds.append(backend_of<Exec>, std::span(result.seeds.data(), count));
    fill<Exec>(found.parameters.extend<seeding::TrackParameters>(count), stage_, [&](auto const& parameters) {
      seeding::estimate_parameters(exec_, points, result.seeds, field_, parameters);
    });
    download(exec_, result.event_starts, found.event_starts);
    return result.statistics;
  }

  seeding::Statistics dublets(Points given, Starts event_starts, DubletBuffers* found) override {
    grid_.build(exec_, view_of<Exec>(bring(given, points_)), event_starts);
    seeding::Statistics statistics{
        static_cast<std::size_t>(grid_.point_count()), static_cast<std::size_t>(grid_.middle_count()), {}};
    int const at_once = is_gpu<Exec> ? 1 << 16 : 1 << 12;
    for (int first = 0; first < grid_.middle_count(); first += at_once) {
      StopCheck::poll();
      dublets_.find(exec_, grid_, {first, std::min(at_once, grid_.middle_count() - first)});
      seeding::merge_counts(statistics.counts, seeding::count_dublets(exec_, dublets_.counts(bottom_side),
                                                                      dublets_.counts(top_side)));
      if (found != nullptr) list(*found);
    }
    return statistics;
  }

 private:
  void list(DubletBuffers& found) {
    auto const [first, count] = dublets_.range();
    auto const middles = reserve<MiddlePoint>(exec_, middles_, "kodet::python::middles", count);
    Kokkos::parallel_for("kodet::python::list_middles", Range<Exec>(exec_, 0, count),
                         ListMiddlePoints{grid_.data(), first, dublets_.data(bottom_side),
                                          dublets_.data(top_side), middles.data()});
    found.middles.append(backend_of<Exec>, std::span<MiddlePoint const>(middles.data(), count));
    list_side(dublets_.data(bottom_side), count, found.bottoms);
    list_side(dublets_.data(top_side), count, found.tops);
  }

  void list_side(seeding::DubletData const& side, int middles, Buffer& found) {
    auto const offsets = reserve<std::uint64_t>(exec_, offsets_, "kodet::python::offsets", middles + 1);
    Kokkos::parallel_for("kodet::python::widen_counts", Range<Exec>(exec_, 0, middles),
                         WidenCounts{side.counts, offsets.data()});
    fill<Exec>(found.extend<Dublet>(counts_to_offsets(exec_, offsets)), stage_, [&](auto const& dublets) {
      int const lanes = is_gpu<Exec> ? 32 : 1;
      Kokkos::parallel_for("kodet::python::list_dublets", Range<Exec>(exec_, 0, middles * lanes),
                           ListDublets{lanes, grid_.data().input_index, middles_.data(), side, offsets.data(),
                                       dublets.data()});
    });
  }

  Exec exec_;
  double field_;
  seeding::Seeder<Exec> seeder_;
  seeding::Grid<Exec> grid_;
  seeding::Dublets<Exec> dublets_;
  Buffer points_{backend_of<Exec>}, stage_{backend_of<Exec>};
  Array<MiddlePoint, Exec> middles_;
  Array<std::uint64_t, Exec> offsets_;
};

}  // namespace

std::unique_ptr<SeedingEngine> SeedingEngine::create(Backend backend, seeding::Cuts const& cuts) {
  return with_backend(backend, [&]<class Exec>(Exec const& exec) -> std::unique_ptr<SeedingEngine> {
    return std::make_unique<SeedingOn<Exec>>(exec, cuts);
  });
}

seeding::DubletCounts count_dublets(Backend backend, Placed<std::uint32_t const> bottoms,
                                    Placed<std::uint32_t const> tops) {
  Buffer bottom_stage(backend), top_stage(backend);
  return with_backend(backend, [&]<class Exec>(Exec const& exec) {
    return seeding::count_dublets(exec, view_of<Exec>(bring(bottoms, bottom_stage)),
                                  view_of<Exec>(bring(tops, top_stage)));
  });
}

}  // namespace kodet::python
