#include <kodet/core/random.hpp>

#include "../support/statistics.hpp"

namespace kodet {
namespace {

TEST(RandomStream, IsPhiloxWithTenRounds) {
  // The generator's published answer for a zero counter and key.
  Uniforms const u = RandomStream{}.draw(0, 0);
  EXPECT_FLOAT_EQ(u.a, static_cast<float>(0x6627e8d5 * 0x1p-32));
  EXPECT_FLOAT_EQ(u.d, static_cast<float>(0x9b00dbd8 * 0x1p-32));
}

TEST(RandomStream, NeighbouringDrawsAreIndependent) {
  std::vector<std::vector<double>> products(6);
  for (std::uint64_t item = 0; item < 100000; ++item) {
    RandomStream const stream{7, 3, item};
    float const neighbours[] = {stream.draw(0, 0).b,
                                stream.draw(0, 1).a,
                                stream.draw(1, 0).a,
                                RandomStream{8, 3, item}.draw(0, 0).a,
                                RandomStream{7, 4, item}.draw(0, 0).a,
                                RandomStream{7, 3, item + (std::uint64_t{1} << 32)}.draw(0, 0).a};
    for (int i = 0; i < 6; ++i) products[i].push_back((stream.draw(0, 0).a - 0.5) * (neighbours[i] - 0.5));
  }
  for (auto const& sample : products) EXPECT_TRUE(test::has_mean(sample, 0));
}

TEST(RandomStream, TheFifthNumberIsUniformAndIndependentOfTheFour) {
  std::vector<double> fifths;
  std::vector<std::vector<double>> sums(4);
  for (std::uint32_t i = 0; i < 100000; ++i) {
    FiveUniforms const u = RandomStream{5}.draw_five(0, i);
    fifths.push_back(u.e);
    float const others[] = {u.a, u.b, u.c, u.d};
    // Around a circle, a sum or difference stays uniform only if its terms do not follow each other.
    for (int j = 0; j < 4; ++j)
      sums[j].push_back(std::fmod(1.0 + u.e + (i % 2 == 0 ? others[j] : -others[j]), 1));
  }
  auto const uniform = [](double x) { return x; };
  EXPECT_TRUE(test::follows(fifths, uniform));
  for (auto const& sample : sums) EXPECT_TRUE(test::follows(sample, uniform));
}

TEST(RandomStream, GivesNormalNumbers) {
  std::vector<double> sample;
  for (std::uint32_t i = 0; i < 50000; ++i) {
    Uniforms const u = RandomStream{}.draw(0, i);
    sample.insert(sample.end(), {normal_pair(u.a, u.b).a, normal_pair(u.a, u.b).b});
  }
  EXPECT_TRUE(test::follows(sample, test::gaussian(0, 1)));
}

}  // namespace
}  // namespace kodet
