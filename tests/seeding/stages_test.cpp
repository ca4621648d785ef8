#include <random>

#include <kodet/backends/allocation_watch.hpp>
#include <kodet/backends/out_of_memory.hpp>
#include <kodet/backends/streams.hpp>
#include <kodet/seeding/parameters.hpp>
#include <kodet/seeding/seeder.hpp>

#include "../support/held_memory.hpp"
#include "../support/testing.hpp"
#include "oracle.hpp"
#include "samples.hpp"

namespace kodet::seeding {
namespace {

KODET_BACKEND_SUITE(Stages);

template <class Exec>
void check_counting(Exec const& exec) {
  std::mt19937 random(0);
  std::vector<std::uint32_t> bottoms(300'007), tops(bottoms.size());
  for (std::uint32_t& count : bottoms) count = random() % 100'000;
  for (std::uint32_t& count : tops) count = random() % 90'000;
  bottoms.back() = 0xFFFFFFFF;
  tops.back() = 0x80000001;
  auto const bottom_view = upload(exec, "bottoms", bottoms), top_view = upload(exec, "tops", tops);

  // The odd start is not aligned for wide loads.
  for (auto const& [begin, end] :
       {std::pair<std::size_t, std::size_t>{0, bottoms.size()}, {1, bottoms.size()}, {0, 3}, {0, 0}}) {
    DubletCounts expected;
    for (std::size_t i = begin; i < end; ++i) {
      expected.bottoms += bottoms[i];
      expected.tops += tops[i];
      expected.candidates += std::uint64_t{bottoms[i]} * tops[i];
      expected.most_candidates = std::max(expected.most_candidates, std::uint64_t{bottoms[i]} * tops[i]);
      expected.most_bottoms = std::max(expected.most_bottoms, bottoms[i]);
      expected.most_tops = std::max(expected.most_tops, tops[i]);
    }
    EXPECT_EQ(count_dublets(exec, slice(bottom_view, begin, end), slice(top_view, begin, end)), expected);
  }
  DubletCounts const all = count_dublets(exec, bottom_view, top_view);
  EXPECT_GT(std::min({all.bottoms, all.tops, all.most_candidates}), std::uint64_t{1} << 32);
  EXPECT_REFUSED(count_dublets(exec, bottom_view, slice(top_view, 0, 5)), "but 5 of tops");
}

TEST_P(Stages, CountsAreExactPast32Bits) {
  with_backend(GetParam(), [](auto const& exec) { check_counting(exec); });
}

template <class Exec>
void check_stages(Exec const& exec, Cuts const& cuts) {
  auto const points = layered_event(3, 400).points;
  OracleResult const expected = oracle_seeds(points, cuts);
  Grid<Exec> grid(exec, cuts);
  Dublets<Exec> dublets;
  Triplets<Exec> triplets;
  SeedList<Exec> seeds;
  Confirmation<Exec> confirmation;

  grid.build(exec, upload(exec, "points", points));
  EXPECT_REFUSED(dublets.find(exec, grid, {1, grid.middle_count()}), "middle points");
  EXPECT_GT(dublets.find(exec, grid, {0, grid.middle_count()}, 100), 100U);
  EXPECT_EQ(dublets.range().count, 0);
  dublets.find(exec, grid, {0, grid.middle_count()});
  DubletCounts const counts = count_dublets(exec, dublets.counts(bottom_side), dublets.counts(top_side));
  EXPECT_EQ(counts, expected.counts);
  triplets.find(exec, grid, dublets);
  weigh_triplets(exec, grid, triplets);
  if (cuts.seedConfirmation) {
    confirmation.select(exec, grid, triplets, seeds);
  } else {
    select_seeds(exec, grid, triplets, seeds);
  }
  EXPECT_EQ(download(exec, seeds.seeds()), expected.seeds);
}

TEST_P(Stages, CalledOneByOneOnAnotherStreamGiveTheOraclesSeeds) {
  for (Cuts const& cuts : {pixel_cuts(), confirming_cuts()}) {
    with_backend(GetParam(), [&](auto const& exec) { check_stages(another_stream(exec), cuts); });
  }
}

template <class Exec>
void check_steady_state(Exec const& exec, Cuts const& cuts) {
  auto const large = upload(exec, "large", layered_event(4, 1000).points);
  auto const small = upload(exec, "small", layered_event(5, 600).points);
  AllocationWatch const watch;
  Seeder<Exec> seeder(exec, cuts);
  auto const first = download(exec, seeder.find(exec, large).seeds);
  std::int64_t const allocations = watch.count();
  ASSERT_GT(allocations, 10);
  for (int i = 0; i < 3; ++i) {
    EXPECT_LT(seeder.find(exec, small).seeds.size(), first.size());
    EXPECT_EQ(download(exec, seeder.find(exec, large).seeds), first);
  }
  EXPECT_EQ(watch.count(), allocations);
}

TEST_P(Stages, RepeatExactlyAndAllocateNothingInTheSteadyState) {
  for (Cuts const& cuts : {pixel_cuts(), confirming_cuts()}) {
    with_backend(GetParam(), [&](auto const& exec) { check_steady_state(exec, cuts); });
  }
}

template <class Exec>
void check_foreign_seeds(Exec const& exec) {
  auto const points = upload(exec, "points", layered_event(3, 10).points);
  auto const beyond = static_cast<std::uint32_t>(points.size());
  auto const seeds = upload(exec, "seeds", std::vector<Seed>{{0, 1, 2}, {0, 1, beyond}});
  auto const parameters = allocate<TrackParameters>(exec, "parameters", 2);
  EXPECT_REFUSED(estimate_parameters(exec, points, seeds, 2, parameters), "seed 1 names a point beyond");
  EXPECT_REFUSED(estimate_parameters(exec, points, slice(seeds, 0, 1), 2, parameters),
                 "1 seeds but room for");
}

TEST_P(Stages, RefuseSeedsOfOtherPoints) {
  with_backend(GetParam(), [](auto const& exec) { check_foreign_seeds(exec); });
}

template <class Exec>
void check_small_gpu(Exec const& exec, Cuts const& cuts) {
  auto const points = upload(exec, "points", layered_event(6, 15000).points);
  auto const seeds_of = [&](Seeder<Exec>& seeder) { return download(exec, seeder.find(exec, points).seeds); };
  constexpr std::int64_t small = 100 << 20;
  std::vector<Seed> expected;
  {
    AllocationWatch const watch;
    Seeder<Exec> seeder(exec, cuts);
    expected = seeds_of(seeder);
    ASSERT_GT(watch.peak_bytes(), 3 * small);
  }
  // These two expect a whole GPU.
  Seeder<Exec> surprised(exec, cuts), starved(exec, cuts);
  {
    auto const held = test::hold_all_but(exec, 4 << 20);
    EXPECT_THAT([&] { seeds_of(starved); },
                testing::ThrowsMessage<OutOfMemory>(testing::HasSubstr("fewer points")));
  }
  {
    auto const held = test::hold_all_but(exec, small);
    Seeder<Exec> seeder(exec, cuts);
    EXPECT_TRUE(seeds_of(seeder) == expected);
  }
  {
    auto const held = test::hold_all_but(exec, small);
    EXPECT_TRUE(seeds_of(surprised) == expected);
  }
  EXPECT_TRUE(seeds_of(starved) == expected);
}

TEST_P(Stages, ASmallGpuFindsTheSameSeedsAndAFullOneSaysWhatToDo) {
  if (GetParam() == Backend::openmp) GTEST_SKIP();
  for (Cuts const& cuts : {pixel_cuts(), confirming_cuts()}) {
    with_backend(GetParam(), [&](auto const& exec) { check_small_gpu(exec, cuts); });
  }
}

}  // namespace
}  // namespace kodet::seeding
