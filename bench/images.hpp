#pragma once

#include <kodet/backends/fft.hpp>

#include "floors.hpp"

namespace kodet::bench {

template <class T>
struct Noise {
  Pixels<T> stack;
  float low, high;

  KOKKOS_FUNCTION void operator()(int image, int row, int column) const {
    std::uint32_t bits = (image * 0x9E3779B1U + row) * 0x85EBCA6BU + column * 0xC2B2AE35U;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    stack(image, row, column) = low + (high - low) * static_cast<float>(bits >> 8) / (1 << 24);
  }
};

template <class T, class Exec>
Stack<T, Exec> noise(Exec const& exec, int images, int rows, int columns, float low = -1, float high = 1) {
  Stack<T, Exec> stack(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "noise"), images, rows, columns);
  for_each_pixel(exec, "noise", images, rows, columns, Noise<T>{stack, low, high});
  return stack;
}

/// The time of FFTW or cuFFT alone for `count` images, or for `count` rows if `rows` is 1.
template <class Exec>
double transform_seconds(Exec const& exec, std::int64_t count, int rows, int columns) {
  auto const batch = clamp<std::int64_t>(fft_batch_values(exec) / rows / columns, 1, count);
  Stack<ComplexFloat, Exec> const values("values", batch, rows, columns);
  Fft<Exec> fft;
  auto const transform = rows == 1 ? &Fft<Exec>::rows : &Fft<Exec>::images;
  // Several in a row, so that a launch does not wait for the one before.
  auto const calls = min<std::int64_t>(divide_up(count, batch), 8);
  double const seconds = best_seconds(exec, [&] {
    for (int call = 0; call < calls; ++call) (fft.*transform)(exec, values, Fft<Exec>::forward);
  });
  return seconds * static_cast<double>(count) / static_cast<double>(calls * batch);
}

}  // namespace kodet::bench
