#include <future>

#include <omp.h>

#include <kodet/backends/streams.hpp>
#include <kodet/daq/pipeline.hpp>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

/// Calls work(instance, 0) and work(instance, 1) at once, each on a thread with an instance of its own.
template <class Exec, class Work>
void on_two_instances(Exec const& exec, Work const& work) {
#if KOKKOS_VERSION < 40000
  int const levels = omp_get_max_active_levels();
  omp_set_max_active_levels(2);
  Exec::partition_master([&](int thread, int) { work(exec, thread); }, 2, 1);
  omp_set_max_active_levels(levels);
#else
  auto const own_instance = [&] {
    if constexpr (is_gpu<Exec>) {
      return another_stream(exec);
    } else {
      return Exec(2);
    }
  };
  auto other = std::async(std::launch::async, work, own_instance(), 1);
  work(own_instance(), 0);
  other.get();
#endif
}

template <class Exec>
std::vector<std::pair<std::uint64_t, float>> hit_times(Exec const& exec, Scene<Exec> const& scene, int seed) {
  std::vector<std::pair<std::uint64_t, float>> times;
  typename Pipeline<Exec>::Observer observer;
  observer.on_end = [&](Array<Photon const, Exec> const&, Tally<Exec> const& tally) {
    for (Hit const& hit : download(exec, tally.hits)) times.emplace_back(hit.photon, hit.time);
  };
  RunOptions options;
  options.transport.seed = seed;
  options.batch_size = 5000;
  Pipeline<Exec>(exec, scene, {}).run(FlashEvents{flash({100, 0, 0}, 380), 10000, 4}, options, observer);
  return times;
}

template <class Exec>
void check_sharing(Exec const& exec) {
  Scene<Exec> const scene(exec, busy_detector());
  exec.fence();
  std::vector<std::pair<std::uint64_t, float>> together[2];
  on_two_instances(exec,
                   [&](Exec const& own, int thread) { together[thread] = hit_times(own, scene, thread); });
  for (int thread = 0; thread < 2; ++thread) {
    EXPECT_GT(together[thread].size(), 100U);
    EXPECT_EQ(together[thread], hit_times(exec, scene, thread));
  }
}

KODET_BACKEND_SUITE(SharedScene);

TEST_P(SharedScene, GivesTwoThreadsTheHitsThatEachGetsAlone) {
  if (KOKKOS_VERSION < 40000 && omp_get_max_threads() < 2) GTEST_SKIP() << "one thread cannot be partitioned";
  with_backend(GetParam(), [](auto const& exec) { check_sharing(exec); });
}

}  // namespace
}  // namespace kodet::test
