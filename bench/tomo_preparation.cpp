#include <kodet/tomo/center.hpp>
#include <kodet/tomo/options.hpp>
#include <kodet/tomo/paganin.hpp>
#include <kodet/tomo/prepare.hpp>

#include "images.hpp"

namespace kodet::bench {
namespace {

using benchmark::State;

/// The rows of a scan that go through together. The items of a case are its pixels.
struct Chunk {
  int frames, rows, columns;

  std::size_t pixels() const { return static_cast<std::size_t>(frames) * rows * columns; }

  template <class Exec>
  double pass(Exec const& exec, double bytes_per_pixel) const {
    return pass_seconds(exec, bytes_per_pixel * static_cast<double>(pixels()));
  }

  template <class T = float, class Exec>
  Stack<T, Exec> make(Exec const& exec, float low = 0.3F, float high = 0.4F) const {
    return noise<T>(exec, frames, rows, columns, low, high);
  }

  tomo::Geometry geometry(double range) const {
    tomo::Geometry geometry = {.columns = columns, .center = (columns - 1) / 2.0};
    for (int i = 0; i < frames; ++i) geometry.angles.push_back(range * i / frames);
    return geometry;
  }
};

template <class Exec, class Work>
void time_step(State& state, Exec const& exec, Chunk const& chunk, double floor, Work const& work) {
  work();
  exec.fence();
  measure_against(floor, state, exec, chunk.pixels(), work);
}

template <class Exec>
void time_average(State& state, Exec const& exec, Chunk const& chunk) {
  auto const counts = chunk.make<std::uint16_t>(exec, 5000, 20000);
  auto const mean = noise<float>(exec, 1, chunk.rows, chunk.columns);
  time_step(state, exec, chunk, chunk.pass(exec, 2),
            [&] { tomo::average_frames<Exec, std::uint16_t>(exec, counts, mean); });
}

template <class Sample, class Exec>
void time_normalize(State& state, Exec const& exec, Chunk const& chunk, int series) {
  // One count in some thousands is at the dark.
  auto const counts = chunk.make<Sample>(exec, 95, 20000);
  auto const transmission = chunk.make(exec);
  tomo::FlatField<Exec> const field = {noise<float>(exec, 1, chunk.rows, chunk.columns, 90, 110),
                                       noise<float>(exec, series, chunk.rows, chunk.columns, 20000, 22000),
                                       upload(exec, "places", std::vector<float>(chunk.frames, 0.25F))};
  time_step(state, exec, chunk, chunk.pass(exec, sizeof(Sample) + 4),
            [&] { tomo::normalize<Exec, Sample>(exec, counts, field, transmission); });
}

template <class Exec>
void time_zingers(State& state, Exec const& exec, Chunk const& chunk) {
  auto const frames = chunk.make(exec), cleaned = chunk.make(exec);
  time_step(state, exec, chunk, chunk.pass(exec, 8),
            [&] { tomo::remove_zingers(exec, frames, 0.09F, cleaned); });
}

template <class Exec>
void time_binning(State& state, Exec const& exec, Chunk const& chunk, int factor) {
  auto const frames = chunk.make(exec);
  auto const binned = Chunk{chunk.frames, chunk.rows / factor, chunk.columns / factor}.make(exec);
  time_step(state, exec, chunk, chunk.pass(exec, 4 + 4.0 / square(factor)),
            [&] { tomo::bin_pixels(exec, frames, factor, 0, binned); });
}

template <class Exec>
void time_paganin(State& state, Exec const& exec, Chunk const& chunk, double length) {
  auto const frames = chunk.make(exec);
  auto const padded = [&](int size) { return quick_fft_length(size + 2 * tomo::paganin_reach(length)); };
  double const transform =
      transform_seconds(exec, divide_up(chunk.frames, 2), padded(chunk.rows), padded(chunk.columns));
  tomo::PaganinFilter<Exec> filter(length);
  time_step(state, exec, chunk, chunk.pass(exec, 8) + 2 * transform, [&] { filter.apply(exec, frames); });
}

template <class Exec>
void time_logarithm(State& state, Exec const& exec, Chunk const& chunk) {
  auto const frames = chunk.make(exec);
  auto const sinograms = Chunk{chunk.rows, chunk.frames, chunk.columns}.make(exec);
  time_step(state, exec, chunk, chunk.pass(exec, 8),
            [&] { tomo::make_sinograms(exec, frames, 0, true, sinograms); });
}

template <class Exec>
void time_rings(State& state, Exec const& exec, Chunk const& chunk, int width) {
  auto const sinograms = Chunk{chunk.rows, chunk.frames, chunk.columns}.make(exec);
  auto const original = Chunk{chunk.rows, chunk.frames, chunk.columns}.make(exec);
  Array<float, Exec> workspace;
  // The copy is timed too. Without it the stripes would be gone after a few calls.
  time_step(state, exec, chunk, 2 * chunk.pass(exec, 8) + chunk.pass(exec, 4), [&] {
    Kokkos::deep_copy(exec, sinograms, original);
    tomo::remove_rings(exec, sinograms, width, workspace);
  });
}

/// On the host, from one sinogram. The floor is a pass over each pair of opposite views for each half column.
void time_center(State& state, Chunk const& chunk, double range) {
  Kokkos::OpenMP const host;
  auto const sinogram = noise<float>(host, 1, chunk.frames, chunk.columns);
  tomo::Geometry const geometry = chunk.geometry(range);
  double const pairs = range > pi ? min(chunk.frames / 2, 128) : 1;
  double const floor = pass_seconds(host, 2 * sizeof(float) * pairs * square<double>(chunk.columns));
  measure_against(floor, state, host, 1, [&] {
    benchmark::DoNotOptimize(tomo::find_center(geometry, {sinogram.data(), sinogram.size()}));
  });
}

void add_cases(Backend backend) {
  int const frames = backend == Backend::cuda ? 2048 : 1024;
  for (Chunk const full : {Chunk{100, 32, 100}, Chunk{1001, 33, 1001}, Chunk{frames, 32, 4096}}) {
    Chunk const chunk = sized(full, {9, 7, 33});
    auto const step = [&](std::string const& name, auto const& time) {
      add_on(backend, text("prepare/", name, '/', full.columns),
             [=](State& state, auto const& exec) { time(state, exec, chunk); });
    };
    step("average", [](auto&... on) { time_average(on...); });
    step("flats", [](auto&... on) { time_normalize<std::uint16_t>(on..., 1); });
    step("interpolated_flats", [](auto&... on) { time_normalize<float>(on..., 2); });
    step("zingers", [](auto&... on) { time_zingers(on...); });
    step("bin_2", [](auto&... on) { time_binning(on..., 2); });
    step("bin_5", [](auto&... on) { time_binning(on..., 5); });
    step("paganin", [](auto&... on) { time_paganin(on..., 6); });
    step("logarithm", [](auto&... on) { time_logarithm(on...); });
    step("rings_5", [](auto&... on) { time_rings(on..., 5); });
    step("rings_50", [](auto&... on) { time_rings(on..., 50); });
    if (backend != Backend::openmp) continue;
    for (int const degrees : {180, 360}) {
      add(backend, text("prepare/center_", degrees, '/', full.columns),
          [=](State& state) { time_center(state, chunk, pi * (degrees / 180.0)); });
    }
  }
}

Suite const suite(add_cases);

}  // namespace
}  // namespace kodet::bench
