#include <kodet/tomo/chunks.hpp>

#include "phantom.hpp"

namespace kodet::tomo::test {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::Pointwise;
using Floats = std::vector<float>;

KODET_BACKEND_SUITE(Preparing);

struct Frames {
  Frames(ScanShape shape, Floats projections, Floats flats = {}, Floats darks = {})
      : shape(std::move(shape)),
        projections(std::move(projections)),
        flats(std::move(flats)),
        darks(std::move(darks)) {}

  ScanShape shape;
  Floats projections;
  Floats flats;
  Floats darks;
};

/// The transmissions that the scan's sinograms stand for, as (slice, angle, column).
Floats transmissions(Backend backend, Frames const& frames, Preparation const& preparation = {},
                     int rows_above = 0) {
  int const rows = frames.projections.size() / frames.shape.projections / frames.shape.columns;
  auto const processor = ChunkProcessor::create(backend, frames.shape, preparation);
  processor->prepare({rows, rows_above, (rows - rows_above) / preparation.binning,
                      std::span(frames.projections), std::span(frames.flats), std::span(frames.darks)});
  Floats values;
  for (float const value : processor->sinograms()) values.push_back(std::exp(-value));
  return values;
}

auto near(Floats const& expected) { return Pointwise(FloatNear(2e-7), expected); }

/// One row, with a flat of 110 and a dark of 10 unless changed.
Frames one_row(Floats const& counts) {
  return {{1, static_cast<int>(counts.size()), 1, {{1, 0}}},
          counts,
          Floats(counts.size(), 110),
          Floats(counts.size(), 10)};
}

TEST_P(Preparing, AveragesFlatsAndDarksOfEitherSampleType) {
  std::vector<std::uint16_t> const counts = {60, 65535, 35, 60};
  std::vector<std::uint16_t> const darks = {8, 30, 12, 40};
  Floats const flats = {100, 65535, 90, 65535, 140, 65535};
  auto const processor = ChunkProcessor::create(GetParam(), {2, 2, 2, {{1, -0.5}, {2, 1.5}}});
  EXPECT_EQ(processor->prepare({1, 0, 1, std::span(counts), std::span(flats), std::span(darks)}), 2);
  EXPECT_THAT(processor->sinograms(),
              Pointwise(FloatNear(2e-6), {std::log(2.0), 0.0, std::log(4.0), std::log(65500 / 25.0)}));
}

TEST_P(Preparing, InterpolatesBetweenFlatSeriesOnRequest) {
  // The beam is 100 up to projection 1, 200 at 3 and 100 from 4 on.
  Frames const frames = {{6, 1, 0, {{2, 1}, {1, 3}, {1, 4}}}, {50, 50, 75, 100, 50, 50}, {90, 110, 200, 100}};
  EXPECT_THAT(transmissions(GetParam(), frames, {.interpolate_flats = true}), near(Floats(6, 0.5)));
  EXPECT_THAT(transmissions(GetParam(), frames), near({0.4, 0.4, 0.6, 0.8, 0.4, 0.4}));
}

TEST_P(Preparing, RepairsIsolatedCountsAtOrBelowTheDarkAndClampsRuns) {
  EXPECT_THAT(transmissions(GetParam(), one_row({0, 30, 10, 50, 3, 70, 10, 0, 90, 10})),
              near({0.2, 0.2, 0.3, 0.4, 0.5, 0.6, 1e-6, 1e-6, 0.8, 0.8}));
}

TEST_P(Preparing, InterpolatesWhereTheFlatEqualsTheDarkOrACountIsNotFinite) {
  Frames frames = one_row({30, 10, 50, 99, 0, 80, std::nanf(""), 100, infinity});
  frames.flats[1] = frames.flats[3] = 10;
  frames.flats[4] = 5;
  EXPECT_THAT(transmissions(GetParam(), frames), near({0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.9}));
  frames.flats = frames.darks;
  EXPECT_THAT(transmissions(GetParam(), frames), Each(1));
}

TEST_P(Preparing, RemovesZingersAndKeepsEdges) {
  Frames clean = {{2, 8}, {}};
  for (int i = 0; i < 2 * 5 * 8; ++i) clean.projections.push_back(i % 8 < 4 ? 0.9 : 0.3);
  Frames hit = clean;
  for (int const i : {0, 18, 19, 39, 61}) hit.projections[i] = 5;
  EXPECT_THAT(transmissions(GetParam(), hit, {.zinger_threshold = 0.1}),
              near(transmissions(GetParam(), clean)));
}

TEST_P(Preparing, BinsTransmissionsFromTheFirstSlicesRow) {
  Frames const frames = {{1, 5},
                         {1, 1, 1, 1, 1, 0.1, 0.2, 0.5, 0.5, 1, 0.3, 0.4, 0.7, 0.7, 1, 1, 1, 1, 1, 1}};
  EXPECT_THAT(transmissions(GetParam(), frames, {.binning = 2}, 1), near({0.25, 0.6}));
}

TEST_P(Preparing, RemovesStripesFromASlope) {
  Frames clean = {{30, 60}, {}};
  for (int i = 0; i < 30 * 60; ++i)
    clean.projections.push_back(0.5F + 0.001F * (i % 60) + 0.1F * std::sin(std::floor(i / 60.0F)));
  Frames striped = clean;
  for (int i = 0; i < 30 * 60; ++i)
    striped.projections[i] *= i % 60 == 11 ? 0.7F : i % 60 >= 40 && i % 60 < 43 ? 1.2F : 1;
  EXPECT_LT(difference(transmissions(GetParam(), striped, {.ring_width = 3}), clean.projections), 3e-3);
  EXPECT_GT(difference(transmissions(GetParam(), striped, {.ring_width = 2}), clean.projections), 3e-2);
  EXPECT_THAT(transmissions(GetParam(), clean, {.ring_width = 3}), near(clean.projections));
}

TEST_P(Preparing, PaganinUndoesTheTransportOfIntensity) {
  double const length = paganin_length(300, 20, 50, 0.004);
  // The square root of pi * 0.0620 nm * 50 mm * 300, in pixels of 4 um.
  EXPECT_NEAR(length, 13.51, 0.01);

  // Propagation turns a transmission T into T - (L / 2 pi)^2 laplacian(T).
  constexpr int rows = 41;
  constexpr int columns = 50;
  constexpr double variance = 9;
  Frames frames = {{3, columns}, Floats(3 * rows * columns)};
  Floats expected(frames.projections.size());
  for (int frame = 0; frame < 3; ++frame) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        double const spread = (square(row - 20.0) + square(column - 20.0 - 5 * frame)) / variance;
        double const dip = 0.3 * std::exp(-spread / 2);
        expected[(row * 3 + frame) * columns + column] = 1 - dip;
        frames.projections[(frame * rows + row) * columns + column] =
            1 - dip + square(length / (2 * pi)) * dip * (spread - 2) / variance;
      }
    }
  }
  EXPECT_THAT(transmissions(GetParam(), frames, {.paganin_length = length}),
              Pointwise(FloatNear(1e-5), expected));
}

TEST_P(Preparing, RefusesChunksOfAnotherShape) {
  Frames frames = one_row({1, 2, 3});
  EXPECT_REFUSED(transmissions(GetParam(), frames, {.binning = 4}), "too few for a binning of 4");
  EXPECT_REFUSED(transmissions(GetParam(), frames, {.binning = 2}), "a chunk of 1 rows does not hold");
  EXPECT_REFUSED(transmissions(GetParam(), frames, {.zinger_threshold = -1}), "the zinger threshold is -1");
  frames.flats.resize(6);
  EXPECT_REFUSED(transmissions(GetParam(), frames), "the flats are 2 x 1 x 3, but should be 1 x 1 x 3");
}

}  // namespace
}  // namespace kodet::tomo::test
