#include <algorithm>

#include <kodet/backends/allocation_watch.hpp>
#include <kodet/tomo/iterative.hpp>
#include <kodet/tomo/prepare.hpp>
#include <kodet/tomo/reconstruct.hpp>

#include "../support/held_memory.hpp"
#include "phantom.hpp"

namespace kodet::tomo::test {
namespace {

KODET_BACKEND_SUITE(Views);

constexpr Method methods[] = {Method::exact, Method::fast, Method::sirt, Method::cgls};

/// A stack on the back end, of noise unless `values` are given.
template <class Exec>
struct Images {
  Images(Exec const& exec, int images, int rows, int columns, std::vector<float> const& values = {})
      : flat(upload(exec, "images", values.empty() ? noise(images * rows * columns) : values)),
        stack(flat.data(), images, rows, columns) {}

  Array<float, Exec> flat;
  Stack<float, Exec> stack;
};

template <class Exec>
void check_refusals(Exec const& exec) {
  Geometry const geometry = half_turn(30, 20);
  Images const sinograms(exec, 3, 30, 20), slices(exec, 3, 20, 20), two_slices(exec, 2, 20, 20);
  Images const no_sinograms(exec, 0, 30, 20), no_slices(exec, 0, 20, 20);
  for (Method const method : methods) {
    Reconstructor<Exec> reconstructor(exec, geometry, {.method = method, .iterations = 1});
    EXPECT_REFUSED(reconstructor.apply(exec, sinograms.stack, two_slices.stack),
                   "the slices are 2 x 20 x 20, but should be 3 x 20 x 20");
    EXPECT_REFUSED(reconstructor.apply(exec, slices.stack, slices.stack),
                   "the sinograms are 3 x 20 x 20, but should be 3 x 30 x 20");
    EXPECT_REFUSED(reconstructor.apply(exec, no_slices.stack, no_slices.stack), "should be 0 x 30 x 20");
    EXPECT_NO_THROW(reconstructor.apply(exec, no_sinograms.stack, no_slices.stack));
    auto values = noise(3 * 30 * 20);
    values.back() = infinity;
    EXPECT_REFUSED(reconstructor.apply(exec, Images(exec, 3, 30, 20, values).stack, slices.stack),
                   "sinograms[2, 29, 19] is inf");
    values[600 + 47] = std::nanf("");
    EXPECT_REFUSED(reconstructor.apply(exec, Images(exec, 3, 30, 20, values).stack, slices.stack),
                   "sinograms[1, 2, 7] is nan");
  }
  IterativeSolver<Exec> solver(exec, geometry);
  EXPECT_REFUSED(solver.sirt(exec, sinograms.stack, two_slices.stack, 1), "the slices are 2 x");
  EXPECT_REFUSED(solver.cgls(exec, sinograms.stack, slices.stack, -1), "iterations is -1");
  EXPECT_NO_THROW(solver.cgls(exec, no_sinograms.stack, no_slices.stack, 1));
  EXPECT_REFUSED(Projector<Exec>(exec, geometry).apply(exec, two_slices.stack, sinograms.stack),
                 "the sinograms are 3 x 30 x 20, but should be 2 x");

  EXPECT_REFUSED(remove_zingers(exec, slices.stack, 0.1F, slices.stack), "cannot work in place");
  EXPECT_REFUSED(remove_zingers(exec, slices.stack, std::nanf(""), slices.stack),
                 "the zinger threshold is nan");
  FlatField<Exec> field = {images_of(slices.stack, 0, 1), two_slices.stack, {}};
  EXPECT_REFUSED(count_lit_pixels(exec, field, 15, 6), "frames of 20 rows do not hold 6 rows from row 15");
  field.flats = sinograms.stack;
  EXPECT_REFUSED(count_lit_pixels(exec, field, 0, 1), "the flats are 3 x 30 x 20");
}

TEST_P(Views, AreRefusedIfTheyDisagreeOrAreNotFinite) {
  with_backend(GetParam(), [](auto const& exec) { check_refusals(exec); });
}

template <class Exec>
void check_logarithm(Exec const& exec) {
  std::vector<float> values = {0, -1, 1, 1 - 0x1p-24F, 3e38F};
  for (int i = 0; i < 30000; ++i) values.push_back(std::exp(-15 + 0.001F * i));
  values.push_back(std::nanf(""));
  int const count = static_cast<int>(values.size());
  Images const frames(exec, 1, 1, count, values), sinograms(exec, 1, 1, count);
  make_sinograms(exec, frames.stack, 0, true, sinograms.stack);
  auto const found = download(exec, sinograms.flat);
  for (int i = 0; i + 1 < count; ++i) {
    double const expected = -std::log(static_cast<double>(std::max(values[i], 1e-6F)));
    ASSERT_NEAR(found[i], expected, 3e-7 * std::abs(expected)) << values[i];
  }
  EXPECT_TRUE(std::isnan(found.back()));
}

TEST_P(Views, TheLogarithmIsRightToAFewLastPlaces) {
  with_backend(GetParam(), [](auto const& exec) { check_logarithm(exec); });
}

template <class Exec>
void check_stripes(Exec const& exec, int width) {
  constexpr int columns = 1100;
  auto row = noise(columns);
  // Ties in one half, and a slope in the other.
  for (int i = 0; i < columns; ++i)
    row[i] = 2 * i < columns ? std::round(2 * row[i]) : 0.01F * row[i] + 0.1F * i;
  Images const sinogram(exec, 1, 1, columns, row);
  Array<float, Exec> workspace;
  remove_rings(exec, sinogram.stack, width, workspace);
  auto const found = download(exec, sinogram.flat);
  for (int i = 0; i < columns; ++i) {
    int const reach = std::min({width, i, columns - 1 - i});
    std::vector<float> window(row.begin() + i - reach, row.begin() + i + reach + 1);
    std::sort(window.begin(), window.end());
    ASSERT_NEAR(found[i], window[reach], 1e-5) << "column " << i << ", width " << width;
  }
}

TEST_P(Views, RingRemovalLeavesTheRunningMedianOfOneRow) {
  for (int const width : {0, 1, 7, 200})
    with_backend(GetParam(), [&](auto const& exec) { check_stripes(exec, width); });
}

template <class Exec>
void check_average(Exec const& exec, int count) {
  constexpr int rows = 3, columns = 701;
  auto const values = noise(count * rows * columns);
  Images const frames(exec, count, rows, columns), mean(exec, 1, rows, columns);
  average_frames<Exec, float>(exec, frames.stack, mean.stack);
  std::vector<double> sums(mean.flat.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    sums[i % sums.size()] += values[i] / static_cast<double>(count);
  EXPECT_LT(difference(download(exec, mean.flat), std::vector<float>(sums.begin(), sums.end())), 1e-7)
      << count;
}

TEST_P(Views, AveragingTakesAnyNumberOfFrames) {
  for (int const count : {1, 15, 16, 147})
    with_backend(GetParam(), [&](auto const& exec) { check_average(exec, count); });
}

template <class Exec>
void check_binning(Exec const& exec, int factor) {
  constexpr int rows = 23, columns = 131;
  auto const values = noise(rows * columns);
  Images const frames(exec, 1, rows, columns), binned(exec, 1, rows / factor, columns / factor);
  bin_pixels(exec, frames.stack, factor, 0, binned.stack);
  std::vector<float> expected(binned.flat.size());
  for (int y = 0; y < rows / factor * factor; ++y) {
    for (int x = 0; x < columns / factor * factor; ++x)
      expected[y / factor * (columns / factor) + x / factor] +=
          values[y * columns + x] / square<float>(factor);
  }
  EXPECT_LT(difference(download(exec, binned.flat), expected), 1e-6) << factor;
}

TEST_P(Views, BinningTakesAnyFactor) {
  for (int factor = 1; factor <= 10; ++factor)
    with_backend(GetParam(), [&](auto const& exec) { check_binning(exec, factor); });
}

template <class Exec>
void check_workspace(Exec const& exec, Algorithm const& algorithm, int count) {
  Geometry const geometry = half_turn(70, 90);
  Images const sinograms(exec, count, 70, 90), slices(exec, count, 90, 90);
  Reconstructor<Exec> reconstructor(exec, geometry, algorithm);
  AllocationWatch const watch;
  reconstructor.apply(exec, sinograms.stack, slices.stack);
  // Kokkos and FFTW's rows take a little of their own.
  EXPECT_LE(watch.peak_bytes(),
            Reconstructor<Exec>::workspace_bytes(exec, geometry, algorithm, count) + (1 << 20))
      << to_string(algorithm.method) << ", " << count << " slices";
}

TEST_P(Views, TheWorkspaceIsWithinItsEstimate) {
  for (Method const method : methods) {
    for (int const count : {1, 5, 75}) {
      with_backend(GetParam(), [&](auto const& exec) {
        check_workspace(exec, {.method = method, .iterations = 2}, count);
      });
    }
  }
}

template <class Exec>
void check_small_gpu(Exec const& exec, Algorithm const& algorithm) {
  constexpr int size = 1024;
  Geometry const geometry = half_turn(size, size);
  static auto const values = noise(32 * size * size);
  Images const sinograms(exec, 32, size, size, values), slices(exec, 32, size, size, values);
  auto const run = [&] {
    Reconstructor<Exec>(exec, geometry, algorithm).apply(exec, sinograms.stack, slices.stack);
    return download(exec, slices.flat);
  };
  auto const expected = run();
  Kokkos::deep_copy(exec, slices.flat, 0.0F);
  {
    auto const held = kodet::test::hold_all_but(
        exec, Reconstructor<Exec>::workspace_bytes(exec, geometry, algorithm, 32) / 3);
    EXPECT_LT(difference(run(), expected), 1e-4) << to_string(algorithm.method);
  }
  Reconstructor<Exec> reconstructor(exec, geometry, algorithm);
  {
    auto const held = kodet::test::hold_all_but(exec, 8 << 20);
    EXPECT_THAT([&] { reconstructor.apply(exec, sinograms.stack, slices.stack); },
                testing::ThrowsMessage<OutOfMemory>(testing::HasSubstr("use the openmp back end")));
  }
  reconstructor.apply(exec, sinograms.stack, slices.stack);
  EXPECT_LT(difference(download(exec, slices.flat), expected), 1e-4) << to_string(algorithm.method);
}

TEST_P(Views, ASmallGpuTakesSmallerBatchesAndAFullOneSaysWhatToDo) {
  if (GetParam() == Backend::openmp) GTEST_SKIP();
  for (Method const method : methods)
    with_backend(GetParam(),
                 [&](auto const& exec) { check_small_gpu(exec, {.method = method, .iterations = 2}); });
}

}  // namespace
}  // namespace kodet::tomo::test
