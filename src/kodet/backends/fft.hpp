#pragma once

#include <memory>

#include <kodet/backends/stack.hpp>

namespace kodet {

/// Laid out as FFTW and cuFFT expect, and aligned so that a GPU moves it in one instruction.
struct alignas(8) ComplexFloat {
  float re;
  float im;
};

/// The smallest length from `length` up that transforms quickly: a multiple of 16 with small factors.
int quick_fft_length(int length);

/// Unnormalised complex transforms in place, by cuFFT or FFTW. Plans are made on first use and kept.
/// Rows have an even length, and stacks are aligned to 16 bytes.
template <class Exec>
class Fft {
 public:
  /// The sign of the exponent.
  enum Direction { forward = -1, backward = 1 };

  Fft();
  ~Fft();
  Fft(Fft const&) = delete;
  Fft& operator=(Fft const&) = delete;

  /// Enqueues a 1-D transform of each row.
  void rows(Exec const& exec, Stack<ComplexFloat, Exec> const& stack, Direction direction);
  /// Enqueues a 2-D transform of each image.
  void images(Exec const& exec, Stack<ComplexFloat, Exec> const& stack, Direction direction);

 private:
  struct Plans;
  std::unique_ptr<Plans> plans_;
};

/// How many complex values to take through a chain of transforms at once, so that they stay in the cache.
template <class Exec>
std::int64_t fft_batch_values(Exec const& exec) {
  return is_gpu<Exec> ? std::int64_t{1} << 21 : std::int64_t{exec.concurrency()} << 16;
}

}  // namespace kodet
