#pragma once

#include <cstdint>

#include <kodet/backends/memory.hpp>
#include <kodet/core/vec3.hpp>

#if defined(__AVX2__) && defined(__FMA__) && !defined(__CUDA_ARCH__)
#define KODET_AVX2
#include <immintrin.h>
#endif

// Groups of boxes on a 16-bit grid, laid out for a GPU lane or a CPU's vector unit, and their ray test.
namespace kodet {

/// Grid plane q of an axis lies at origin + q * step.
struct BoxGrid {
  Vec3f origin;
  Vec3f step;
};

/// Each axis holds its lower plane in the low 16 bits and its upper plane in the high ones.
/// The ray test may be wrong by half a step, so a box must be padded by that much.
struct alignas(16) PackedBox {
  std::uint32_t planes[3];
  std::uint32_t payload;
};

/// A ray, ready to be tested against the boxes of one grid.
class GridRay {
 public:
  GridRay() = default;
  KODET_FUNCTION GridRay(BoxGrid const& grid, Vec3d origin, Vec3f direction) {
    // A tiny slope in place of 0 keeps axis-parallel rays on the ordinary path, free of NaN.
    constexpr float least_slope = 1e-18F;
#ifdef KODET_AVX2
    __m128 const sign = _mm_set1_ps(-0.0F);
    __m128 const slopes = _mm_setr_ps(direction.x, direction.y, direction.z, direction.z);
    __m128 const inverse = _mm_div_ps(_mm_or_ps(_mm_and_ps(sign, slopes), _mm_set1_ps(1)),
                                      _mm_max_ps(_mm_andnot_ps(sign, slopes), _mm_set1_ps(least_slope)));
    auto const* const floats = reinterpret_cast<float const*>(&grid);
    __m128 const to_grid = _mm256_cvtpd_ps(_mm256_cvtps_pd(_mm_permute_ps(_mm_loadu_ps(floats), 0xA4)) -
                                           _mm256_setr_pd(origin.x, origin.y, origin.z, origin.z));
    __m128 const scale = _mm_permute_ps(_mm_loadu_ps(floats + 2), 0xF9) * inverse;
    _mm_storeu_ps(scale_, scale);
    _mm_storeu_ps(offset_, _mm_fmadd_ps(_mm_set1_ps(-0x1p23F), scale, to_grid * inverse));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(near_half_),
                     _mm_srai_epi32(_mm_castps_si128(slopes), 31) & _mm_set1_epi32(upper_half));
#else
    Vec3f const to_grid(Vec3d(grid.origin) - origin);
    for (int axis = 0; axis < 3; ++axis) {
      float const inverse =
          reciprocal(std::copysign(kodet::max(std::fabs(direction[axis]), least_slope), direction[axis]));
      scale_[axis] = grid.step[axis] * inverse;
      offset_[axis] = std::fma(-0x1p23F, scale_[axis], to_grid[axis] * inverse);
      near_half_[axis] = inverse < 0 ? upper_half : lower_half;
    }
#endif
  }

  /// Whether the ray meets `box` between `start` and `limit`, neither negative, and a lower bound of where it
  /// enters.
  KODET_FUNCTION bool meets(PackedBox const& box, float start, float limit, float& entry) const {
    float near[3];
    float far[3];
    distances(box, near, far);
#ifdef __CUDA_ARCH__
    // Floats that are not negative order as integers do, and those have three-way instructions.
    entry = shrink * __int_as_float(kodet::max(__vimax3_s32(__float_as_int(near[0]), __float_as_int(near[1]),
                                                            __float_as_int(near[2])),
                                               __float_as_int(start)));
    int const exit = __vimin3_s32(__float_as_int(far[0]), __float_as_int(far[1]), __float_as_int(far[2]));
    return __float_as_int(entry) <= kodet::min(exit, __float_as_int(limit));
#else
    entry = shrink * kodet::max(kodet::max(near[0], near[1]), kodet::max(near[2], start));
    return entry <= kodet::min(kodet::min(far[0], far[1]), kodet::min(far[2], limit));
#endif
  }

  /// How far the ray stays in `box`, to within half a step; 0 if it starts outside.
  KODET_FUNCTION float stay_in(PackedBox const& box) const {
    float near[3];
    float far[3];
    distances(box, near, far);
    bool const entered = kodet::max(kodet::max(near[0], near[1]), near[2]) <= 0;
    return entered ? kodet::max(kodet::min(kodet::min(far[0], far[1]), far[2]), 0.0F) : 0;
  }

 private:
  friend struct VectorBoxes;

  KODET_FUNCTION void distances(PackedBox const& box, float* near, float* far) const {
#ifdef KODET_AVX2
    __m128i const planes = _mm_load_si128(reinterpret_cast<__m128i const*>(&box));
    auto const write = [&](__m128i halves, float* to) {
      __m128i const biased = _mm_blend_epi16(_mm_srlv_epi32(planes, halves), _mm_set1_epi32(bias), 0xAA);
      __m128 const result =
          _mm_fmadd_ps(_mm_castsi128_ps(biased), _mm_loadu_ps(scale_), _mm_loadu_ps(offset_));
      for (int axis = 0; axis < 3; ++axis) to[axis] = result[axis];
    };
    __m128i const halves = _mm_loadu_si128(reinterpret_cast<__m128i const*>(near_half_));
    write(halves, near);
    write(halves ^ _mm_set1_epi32(other_half), far);
#else
    for (int axis = 0; axis < 3; ++axis) {
      near[axis] = std::fma(plane(box.planes[axis], near_half_[axis]), scale_[axis], offset_[axis]);
      far[axis] =
          std::fma(plane(box.planes[axis], near_half_[axis] ^ other_half), scale_[axis], offset_[axis]);
    }
#endif
  }

  static constexpr float shrink = 1 - 0x1p-20F;      // covers rounding that grows with the distance
  static constexpr std::uint32_t bias = 0x4B000000;  // the bits of 2^23
#ifdef __CUDA_ARCH__
  static constexpr std::uint32_t lower_half = 0x0001, upper_half = 0x0100;  // their weights, a byte each
#else
  static constexpr std::uint32_t lower_half = 0,
                                 upper_half = 16;  // their first bits, and bytes in VectorBoxes
#endif
  static constexpr std::uint32_t other_half = lower_half ^ upper_half;

  /// 2^23 plus one half of `planes`, without a conversion.
  KODET_FUNCTION static float plane(std::uint32_t planes, std::uint32_t half) {
#ifdef __CUDA_ARCH__
    return __uint_as_float(__dp2a_lo(planes, half, bias));
#else
    return bit_cast<float>(bias | (planes >> half & 0xFFFF));
#endif
  }

  KODET_FUNCTION static float reciprocal(float value) {
#ifdef __CUDA_ARCH__
    float result;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
#else
    return 1 / value;
#endif
  }

  // The fourth entries only fill a CPU's vector.
  float scale_[4];
  float offset_[4];
  std::uint32_t near_half_[4];
};

/// For one GPU lane: a 16-byte load for each box.
struct alignas(64) LaneBoxes {
  static constexpr int width = 4;
  PackedBox boxes[width];

  void set(int index, PackedBox const& box) { boxes[index] = box; }

  /// Gives the entry distances and payloads of the boxes that the ray meets to visit.start() and then
  /// visit.add(), and says whether there were any. Boxes that it misses may come too, with an infinite entry.
  template <class Visit>
  KODET_FUNCTION bool for_each_met(GridRay const& ray, float start, float limit, Visit& visit) const {
    LaneBoxes const loaded = read_only(*this);
    bool any = false;
    for (int index = 0; index < width; ++index) {
      float entry;
      bool const met = ray.meets(loaded.boxes[index], start, limit, entry);
      any |= met;
      if (index == 0) {
        visit.start(met ? entry : infinity, loaded.boxes[index].payload);
      } else {
        visit.add(met ? entry : infinity, loaded.boxes[index].payload);
      }
    }
    return any;
  }
};

/// For a CPU: eight boxes tested at once.
struct alignas(64) VectorBoxes {
  static constexpr int width = 8;
  std::uint16_t planes[3][2][width];
  std::uint32_t payloads[width];

  void set(int index, PackedBox const& box) {
    for (int axis = 0; axis < 3; ++axis) {
      planes[axis][0][index] = box.planes[axis] & 0xFFFF;
      planes[axis][1][index] = box.planes[axis] >> 16;
    }
    payloads[index] = box.payload;
  }

  KODET_FUNCTION PackedBox box(int index) const {
    PackedBox result{{}, payloads[index]};
    for (int axis = 0; axis < 3; ++axis)
      result.planes[axis] = planes[axis][0][index] | std::uint32_t{planes[axis][1][index]} << 16;
    return result;
  }

  template <class Visit>
  KODET_FUNCTION bool for_each_met(GridRay const& ray, float start, float limit, Visit& visit) const {
#ifdef KODET_AVX2
    __m256 entry;
    unsigned met = _mm256_movemask_ps(missed(ray, start, limit, entry)) ^ 0xFF;
    if (met == 0) return false;
    alignas(32) float entries[width];
    _mm256_store_ps(entries, entry);
    visit.start(entries[__builtin_ctz(met)], payloads[__builtin_ctz(met)]);
    while ((met &= met - 1) != 0) visit.add(entries[__builtin_ctz(met)], payloads[__builtin_ctz(met)]);
    return true;
#else
    bool any = false;
    visit.start(infinity, 0);
    for (int index = 0; index < width; ++index) {
      float entry;
      if (!ray.meets(box(index), start, limit, entry)) continue;
      visit.add(entry, payloads[index]);
      any = true;
    }
    return any;
#endif
  }

#ifdef KODET_AVX2
  /// GridRay::meets() for all boxes: a mask of those that the ray misses, and the others' entries.
  __m256 missed(GridRay const& ray, float start, float limit, __m256& entry) const {
    entry = _mm256_set1_ps(start);
    __m256 exit = _mm256_set1_ps(limit);
    for (int axis = 0; axis < 3; ++axis) {
      std::size_t const near = ray.near_half_[axis];
      entry = _mm256_max_ps(entry, distances(ray, axis, near));
      exit = _mm256_min_ps(exit, distances(ray, axis, near ^ GridRay::other_half));
    }
    entry = _mm256_mul_ps(entry, _mm256_set1_ps(GridRay::shrink));
    return _mm256_cmp_ps(entry, exit, _CMP_NLE_UQ);
  }

 private:
  __m256 distances(GridRay const& ray, int axis, std::size_t half) const {
    char const* const row = reinterpret_cast<char const*>(planes[axis]) + half;
    __m256i const wide = _mm256_cvtepu16_epi32(_mm_load_si128(reinterpret_cast<__m128i const*>(row)));
    __m256 const biased = _mm256_castsi256_ps(_mm256_or_si256(wide, _mm256_set1_epi32(GridRay::bias)));
    return _mm256_fmadd_ps(biased, _mm256_set1_ps(ray.scale_[axis]), _mm256_set1_ps(ray.offset_[axis]));
  }
#endif
};

}  // namespace kodet
