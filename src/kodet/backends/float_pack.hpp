#pragma once

#include <cstring>

#include <kodet/core/function.hpp>

namespace kodet {

/// N floats that go through the same arithmetic: vector registers on a CPU, N registers on a GPU.
/// Its layout differs between the two, so keep it inside kernels and store plain floats.
template <int N>
class FloatPack {
 public:
  /// All zero.
  KODET_FUNCTION FloatPack() : parts_{} {}
  KODET_FUNCTION explicit FloatPack(float value) {
    Part part = value - Part{};
#if defined(__AVX__) && !defined(__CUDA_ARCH__)
    // GCC would otherwise do the arithmetic on such packs in scalars, and spread every result again.
    if constexpr (part_size > 1) asm("" : "+x"(part));
#endif
    for (Part& each : parts_) each = part;
  }

  /// `from` must be aligned to `Run` floats (1, 2 or 4), which a GPU then reads in one instruction. On a
  /// GPU the runs may start `Stride` floats apart.
  template <int Run = 1, int Stride = Run>
  KODET_FUNCTION static FloatPack load(float const* from) {
    FloatPack pack;
#ifdef __CUDA_ARCH__
    for (int i = 0; i < N; i += Run) {
      auto const run = *reinterpret_cast<Aligned<Run> const*>(from + i / Run * Stride);
      for (int j = 0; j < Run; ++j) pack.parts_[i + j] = run.values[j];
    }
#else
    for (int i = 0; i < part_count; ++i) std::memcpy(&pack.parts_[i], from + i * part_size, sizeof(Part));
#endif
    return pack;
  }

  template <int Run = 1, int Stride = Run>
  KODET_FUNCTION void store(float* to) const {
#ifdef __CUDA_ARCH__
    for (int i = 0; i < N; i += Run) {
      Aligned<Run> run;
      for (int j = 0; j < Run; ++j) run.values[j] = parts_[i + j];
      *reinterpret_cast<Aligned<Run>*>(to + i / Run * Stride) = run;
    }
#else
    for (int i = 0; i < part_count; ++i) std::memcpy(to + i * part_size, &parts_[i], sizeof(Part));
#endif
  }

  KODET_FUNCTION FloatPack& operator+=(FloatPack const& other) { return *this = *this + other; }

  KODET_FUNCTION FloatPack operator+(FloatPack const& other) const {
    FloatPack sum;
    for (int i = 0; i < part_count; ++i) sum.parts_[i] = parts_[i] + other.parts_[i];
    return sum;
  }

  KODET_FUNCTION FloatPack operator-(FloatPack const& other) const {
    FloatPack difference;
    for (int i = 0; i < part_count; ++i) difference.parts_[i] = parts_[i] - other.parts_[i];
    return difference;
  }

  KODET_FUNCTION FloatPack operator-() const {
    FloatPack negated;
    for (int i = 0; i < part_count; ++i) negated.parts_[i] = -parts_[i];
    return negated;
  }

  KODET_FUNCTION FloatPack operator*(FloatPack const& other) const {
    FloatPack product;
    for (int i = 0; i < part_count; ++i) product.parts_[i] = parts_[i] * other.parts_[i];
    return product;
  }

  /// max(x, 0), for x of at most 1. With that bound a GPU folds it into the instruction that made x.
  KODET_FUNCTION FloatPack positive_fraction() const {
    FloatPack result;
    for (int i = 0; i < part_count; ++i) {
#ifdef __CUDA_ARCH__
      result.parts_[i] = __saturatef(parts_[i]);
#else
      result.parts_[i] = positive(parts_[i]);
#endif
    }
    return result;
  }

 private:
#if defined(__CUDA_ARCH__)
  using Part = float;
#else
#ifdef __AVX__
  using Vector = float __attribute__((vector_size(32)));
  static Vector positive(Vector x) { return __builtin_ia32_maxps256(x, Vector{}); }
#else
  using Vector = float __attribute__((vector_size(16)));
  static Vector positive(Vector x) { return x > Vector{} ? x : Vector{}; }
#endif
  // Compilers turn a comparison of scalars into a branch, which would be mispredicted.
  static float positive(float x) { return 0.5F * (x + __builtin_fabsf(x)); }

  template <bool Whole, class = void>
  struct Choice {
    using Type = float;
  };
  template <class Unused>
  struct Choice<true, Unused> {
    using Type = Vector;
  };
  using Part = typename Choice<N * sizeof(float) % sizeof(Vector) == 0>::Type;
#endif
  static constexpr int part_size = sizeof(Part) / sizeof(float);  // NOLINT(bugprone-sizeof-expression)
  static constexpr int part_count = N / part_size;

  template <int Run>
  struct alignas(Run * sizeof(float)) Aligned {
    float values[Run];
  };

  Part parts_[part_count];
};

}  // namespace kodet
