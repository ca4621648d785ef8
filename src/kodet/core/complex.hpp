#pragma once

#include <kodet/core/math.hpp>

namespace kodet {

/// What kernels need of std::complex<float>, which they cannot use.
struct Complex {
  float re = 0, im = 0;

  KODET_FUNCTION friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  KODET_FUNCTION friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  KODET_FUNCTION friend Complex operator*(float s, Complex a) { return {s * a.re, s * a.im}; }
  KODET_FUNCTION friend Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  KODET_FUNCTION friend Complex operator/(Complex a, Complex b) {
    return (1 / b.norm()) * (a * b.conjugate());
  }

  KODET_FUNCTION Complex conjugate() const { return {re, -im}; }
  KODET_FUNCTION float norm() const { return re * re + im * im; }

  /// The root with no negative part, for im >= 0.
  KODET_FUNCTION Complex root() const {
    float const large = std::sqrt((std::sqrt(norm()) + std::fabs(re)) / 2);
    float const small = large > 0 ? im / (2 * large) : 0;
    return re >= 0 ? Complex{large, small} : Complex{small, large};
  }
};

}  // namespace kodet
