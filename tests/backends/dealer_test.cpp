#include <vector>

#include <gtest/gtest.h>

#include <kodet/backends/dealer.hpp>

namespace kodet {
namespace {

TEST(Dealer, DealsEachItemOnceHoweverManyThreadsTakePart) {
  for (int const count : {0, 1, 63, 1000, 100'003}) {
    for (int const threads : {1, 3, 16, 200}) {
      for (int const takers : {1, threads}) {
        Dealer dealer(count, threads, count % 2 == 0 ? 1 : 64);
        std::vector<Dealer::Hand> hands;
        hands.reserve(takers);
        for (int thread = 0; thread < takers; ++thread) hands.emplace_back(dealer, thread);
        std::vector<int> times(count);
        for (Dealer::Hand& hand : hands) {
          for (Dealer::Run run = hand.take(); !run.empty(); ++run.first) ++times.at(run.first);
        }
        for (Dealer::Hand& hand : hands) hand.for_each([&](std::int64_t i) { ++times.at(i); });
        EXPECT_EQ(times, std::vector<int>(count, 1)) << count << " items, " << threads << " threads";
      }
    }
  }
}

}  // namespace
}  // namespace kodet
