#include <cstring>
#include <numeric>

#include <kodet/daq/shared_run.hpp>
#include <kodet/mpi/communicator.hpp>
#include <kodet/pdf/shared_analysis.hpp>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

TEST(Communicator, KeepsToTheRanksAndOffTheMessagesOfItsCaller) {
  mpi::Communicator const world(MPI_COMM_WORLD);
  MPI_Comm alike = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world.rank() % 2, 0, &alike);
  mpi::Communicator ranks(alike);
  int const sent = 7;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(&sent, 1, MPI_INT, (ranks.rank() + 1) % ranks.size(), 0, alike, &request);

  int sum = 0;
  ranks.together([&] { sum = ranks.sum(world.rank() + 1); });
  int expected = 0;
  for (int rank = world.rank() % 2; rank < world.size(); rank += 2) expected += rank + 1;
  EXPECT_EQ(sum, expected);

  int received = 0;
  MPI_Recv(&received, 1, MPI_INT, MPI_ANY_SOURCE, 0, alike, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, sent);
  MPI_Comm_free(&alike);
}

TEST(Communicator, GivesEveryRankTheErrorOfOneAndCanBeUsedAgain) {
  mpi::Communicator ranks(MPI_COMM_WORLD);
  std::vector<int> numbers(700'001);
  std::iota(numbers.begin(), numbers.end(), 0);
  for (int failing = 0; failing < ranks.size(); ++failing) {
    auto const fail_with_much_under_way = [&] {
      ranks.send((ranks.rank() + 1) % ranks.size(), numbers);
      if (ranks.rank() == failing) throw InputError("a flaw");
      for (;;) ranks.check();
    };
    EXPECT_REFUSED(ranks.together(fail_with_much_under_way),
                   ranks.rank() == failing ? "a flaw" : text("rank ", failing, ": a flaw"));

    std::vector<int> copy = ranks.rank() == 0 ? numbers : std::vector<int>();
    ranks.together([&] { ranks.broadcast(copy); });
    EXPECT_TRUE(copy == numbers);
  }
}

KODET_BACKEND_SUITE(SharedWork);

template <class Record>
bool same_bits(std::vector<Record> const& a, std::vector<Record> const& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(Record)) == 0;
}

TEST_P(SharedWork, SimulatesLightInMemoryAsOneRankDoes) {
  std::vector<ParticleStep> steps;
  std::vector<Vec3f> const directions(40, {1, 0, 0}), positions(40);
  std::vector<float> const wavelengths(40, 400);
  std::vector<std::uint32_t> events;
  for (std::uint32_t i = 0; i < 40; ++i) {
    steps.push_back({.start = {}, .displacement = {0, 0, 2}, .charge = 1, .event = 5 + i / 3 * 2});
    events.push_back(i / 3);
  }
  PhotonArrays const photons{positions, {}, directions, wavelengths, {}, {}, {}, events};
  FlashEvents const flashes{flash(), 300, 3, 9, {{1, 2, 3}, {50, 0, 0}, {0, 90, 0}}};

  mpi::Communicator ranks(MPI_COMM_WORLD);
  Simulator simulator(GetParam(), busy_detector(), {.time_sigma = 1});
  SimulationOptions options;
  options.keep_photons = FlagFilter{};
  options.batch_size = 100;
  for (Light const& light : {Light(ParticleSteps{steps}), Light(photons), Light(flashes)}) {
    std::vector<Photon> shared;
    FateCounts const fates = simulate(ranks, simulator, light, options, [&](Results const& part) {
      shared.insert(shared.end(), part.photons.begin(), part.photons.end());
    });
    Results const alone = simulator.run(light, options);
    EXPECT_GE(alone.photons.size(), 40);
    EXPECT_THAT(fates.counts, testing::ElementsAreArray(alone.fates.counts));
    EXPECT_TRUE(ranks.rank() == 0 ? same_bits(shared, alone.photons) : shared.empty());
  }
}

TEST_P(SharedWork, ReducesEachAccumulatorToThatOfOneRank) {
  mpi::Communicator ranks(MPI_COMM_WORLD);
  auto const analyzer = Analyzer::create(GetParam(), busy_detector(), {.time_sigma = 1});
  Window const window{{-10, 100}};
  Observation observed(2);
  observed[0].time = observed[1].time = 4;
  observed[1].channel = 7;

  for (std::uint64_t const events : {1, 25}) {
    FlashEvents const light{flash(), 1000, events};
    FlashEvents const share = share_of(ranks, light);
    auto const both = [&](auto const& analyse) {
      auto const whole = analyse(light);
      auto const reduced = reduce(ranks, share.events > 0 ? std::optional(analyse(share)) : std::nullopt);
      EXPECT_EQ(reduced.occupancy, whole.occupancy);
      EXPECT_THAT(whole.occupancy.hits, testing::Contains(testing::Gt(0)));
      return std::pair(reduced, whole);
    };
    auto const histograms = both([&](Light const& of) { return analyzer->histograms(of, {window}, {}); });
    EXPECT_EQ(histograms.first.counts, histograms.second.counts);
    auto const neighbours =
        both([&](Light const& of) { return analyzer->neighbours(of, observed, {window}, {}); });
    EXPECT_EQ(neighbours.first.in_bin, neighbours.second.in_bin);
    EXPECT_EQ(neighbours.first.distances, neighbours.second.distances);
    auto const moments = both([&](Light const& of) { return analyzer->moments(of, window, {}); });
    EXPECT_EQ(moments.first.sums, moments.second.sums);
    auto const kernels =
        both([&](Light const& of) { return analyzer->kernel_sums(of, observed, moments.first, {}); });
    EXPECT_EQ(kernels.first.sums, kernels.second.sums);
  }
}

TEST(Reduce, RefusesOtherSettingsOnEveryRank) {
  mpi::Communicator ranks(MPI_COMM_WORLD);
  EXPECT_REFUSED(reduce<Moments>(ranks, std::nullopt), "no rank has a result");
  if (ranks.size() == 1) return;
  Moments own;
  own.window.time = {0, ranks.rank() == 1 ? 2.0F : 1.0F};
  own.occupancy.trials = 1;
  EXPECT_REFUSED(reduce<Moments>(ranks, own), "different settings");
}

}  // namespace
}  // namespace kodet::test
