#include <algorithm>
#include <future>

#include <omp.h>

#include <kodet/io/tomo/readers.hpp>

namespace kodet::tomo {

void read_in_parallel(std::size_t count, std::size_t working_bytes,
                      std::function<void(std::size_t, std::vector<std::byte>&)> const& read) {
  // Four overlap their waits for the disk even on one core. They are not OpenMP's, which would spin between
  // chunks while the reconstruction needs the cores.
  constexpr std::size_t budget = 256 << 20;
  std::size_t const wanted = std::clamp(omp_get_max_threads(), 4, 32);
  std::size_t const threads = std::min({wanted, count, budget / (working_bytes + 1) + 1});
  auto const read_share = [&](std::size_t first) {
    std::vector<std::byte> scratch;
    for (std::size_t i = first; i < count; i += threads) read(i, scratch);
  };
  std::vector<std::future<void>> shares(threads);
  for (std::size_t i = 0; i < threads; ++i) shares[i] = std::async(std::launch::async, read_share, i);
  for (auto& share : shares) share.get();
}

}  // namespace kodet::tomo
