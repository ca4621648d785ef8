#include <map>
#include <random>

#include <kodet/backends/out_of_memory.hpp>
#include <kodet/daq/daq.hpp>

#include "../support/held_memory.hpp"
#include "../support/optics.hpp"
#include "../support/statistics.hpp"

namespace kodet::test {
namespace {

template <class Exec>
std::vector<Readout> read_on(Exec const& exec, DaqResponse const& response, std::vector<Hit> const& hits,
                             std::uint32_t copies, std::size_t at_once) {
  Daq<Exec> daq(exec, response, 1000000);
  auto const on_device = upload(exec, "hits", hits);
  std::vector<Readout> readouts;
  for (std::size_t first = 0; first < hits.size(); first += at_once) {
    auto const part = slice(on_device, first, std::min(first + at_once, hits.size()));
    bool const last = first + at_once >= hits.size();
    for (Readout const& readout :
         download(exec, last ? daq.read_out(exec, part, {0, copies}) : daq.add(exec, part, {0, copies})))
      readouts.push_back(readout);
  }
  return readouts;
}

std::vector<Readout> read(Backend backend, DaqResponse const& response, std::vector<Hit> const& hits,
                          std::uint32_t copies = 1, std::size_t at_once = 1 << 30) {
  return with_backend(backend,
                      [&](auto const& exec) { return read_on(exec, response, hits, copies, at_once); });
}

Hit const one_hit{0, 0, 5, -2, 400, 1, flag::detected};

KODET_BACKEND_SUITE(Readouts);

TEST_P(Readouts, HoldTheEarliestTimeTheCountAndTheFlagsHoweverTheHitsAreSplit) {
  std::mt19937 random(3);
  std::vector<Hit> hits;
  std::map<std::pair<std::uint32_t, int>, Readout> expected;
  for (std::uint32_t i = 0, event = 0; i < 20000; ++i, event += random() % 300 == 0 ? 40'000'000 : 0) {
    int const channel = i % 3 == 0 ? 999999 : static_cast<int>(random() % 50) - 1;
    hits.push_back(
        {i, event, channel, std::normal_distribution<float>(0, 9)(random), 400, 1, 1U << random() % 12});
    if (channel == no_channel) continue;
    Readout& readout =
        expected.try_emplace({event, channel}, Readout{event, channel, 0, 0, infinity, 0, 0}).first->second;
    readout.time = std::min(readout.time, hits.back().time);
    readout.flags |= hits.back().flags;
    readout.charge = static_cast<float>(++readout.count);
  }
  for (std::size_t const at_once : {20000, 777, 41}) {
    auto const readouts = read(GetParam(), {}, hits, 2, at_once);
    ASSERT_EQ(readouts.size(), 2 * expected.size());
    auto const fields = [](Readout const& r) {
      return std::tuple(r.event, r.channel, r.flags, r.time, r.charge, r.count);
    };
    Readout const* readout = readouts.data();
    for (auto const& entry : expected) {
      for (std::uint32_t copy = 0; copy < 2; ++copy, ++readout) {
        ASSERT_EQ(fields(*readout), fields(entry.second));
        ASSERT_EQ(readout->copy, copy);
      }
    }
  }
}

TEST_P(Readouts, CopiesAreSmearedByTheGaussiansAndNothingElse) {
  auto const readouts = read(GetParam(), {1.5, {}, 1.6e-12, 2e-13}, {one_hit}, 60000);
  EXPECT_TRUE(follows(values_of(readouts, &Readout::time), gaussian(-2, 1.5)));
  EXPECT_TRUE(follows(values_of(readouts, &Readout::charge), gaussian(1.6e-12, 2e-13)));
  EXPECT_TRUE(
      has_mean(values_of(readouts, [](Readout const& r) { return (r.time + 2) * (r.charge - 1.6e-12); }), 0));
}

TEST_P(Readouts, FollowTabulatedResponsesFromEndToEnd) {
  auto const readouts =
      read(GetParam(), {0, Spectrum{{-3, 1}, {5, 1}}, 1, 0, Spectrum{{0, 0}, {1.5, 1}}}, {one_hit}, 60000);
  EXPECT_TRUE(follows(values_of(readouts, &Readout::time), uniform(-5, 3)));
  EXPECT_TRUE(follows(values_of(readouts, &Readout::charge), [](double q) { return square(q / 1.5); }));
  EXPECT_TRUE(
      has_mean(values_of(readouts, [](Readout const& r) { return (r.time + 1) * (r.charge - 1); }), 0));
}

TEST_P(Readouts, CountAWeightedHitItsWeightOnAverage) {
  for (float const weight : {0.3F, 2.6F}) {
    Hit hit = one_hit;
    hit.weight = weight;
    EXPECT_TRUE(has_mean(values_of(read(GetParam(), {}, {hit}, 60000),
                                   [](Readout const& r) { return static_cast<double>(r.count); }),
                         weight));
  }
}

TEST_P(Readouts, OfARunStayWholeWhenABatchGivesThemInSeveralParts) {
  Bench bench;
  bench.add({sheet(100), "world", "world", "sensor"});
  Simulator simulator(GetParam(), bench, {.time_sigma = 1});
  FlashEvents const light{beam({0, 1, 2}, {0, 0, -1}), 100, 50};
  SimulationOptions options;
  options.daq_copies = 2048;
  Results const whole = simulator.run(light, options);
  options.batch_size = 330;
  Results const split = simulator.run(light, options);
  EXPECT_EQ(whole.readouts.size(), 50 * 2048);
  EXPECT_EQ(values_of(whole.readouts, &Readout::event), values_of(split.readouts, &Readout::event));
  EXPECT_EQ(values_of(whole.readouts, &Readout::time), values_of(split.readouts, &Readout::time));
}

TEST_P(Readouts, RefuseWhatTheyCannotCount) {
  Hit late = one_hit;
  late.event = 1;
  Hit stray = one_hit;
  stray.channel = 1000000;
  EXPECT_REFUSED(read(GetParam(), {}, {late, one_hit}, 1, 1), "events must not fall");
  EXPECT_REFUSED(read(GetParam(), {}, {stray}), "out of range");
  EXPECT_REFUSED(read(GetParam(), {}, {one_hit}, 0), "0 DAQ copies");
}

template <class Exec>
void check_small_gpu(Exec const& exec, Backend backend) {
  FlashEvents const light{flash({100, 0, 0}, 380), 4'000'000, 2};
  Results const roomy = Simulator(backend, busy_detector()).run(light);

  Simulator simulator(backend, busy_detector());
  auto const held = hold_all_but(exec, 200 << 20);
  Results const cramped = simulator.run(light);
  EXPECT_EQ(cramped.hits.size(), roomy.hits.size());
  EXPECT_EQ(cramped.hits.back().time, roomy.hits.back().time);
  EXPECT_EQ(cramped.readouts.back().charge, roomy.readouts.back().charge);

  SimulationOptions options;
  options.batch_size = 8'000'000;
  EXPECT_THAT([&] { simulator.run(light, options); },
              testing::ThrowsMessage<OutOfMemory>(testing::HasSubstr("smaller batch size")));
  EXPECT_EQ(simulator.run(light).hits.size(), roomy.hits.size());
}

TEST_P(Readouts, ASmallGpuGivesTheSameHitsAndAFullOneSaysWhatToDo) {
  if (GetParam() == Backend::openmp) GTEST_SKIP();
  with_backend(GetParam(), [&](auto const& exec) { check_small_gpu(exec, GetParam()); });
}

}  // namespace
}  // namespace kodet::test
