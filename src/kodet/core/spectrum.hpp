#pragma once

#include <initializer_list>
#include <vector>

namespace kodet {

/// A function of wavelength (or time, or charge): linear between its points, constant beyond its ends.
class Spectrum {
 public:
  struct Point {
    double x, value;
  };

  Spectrum(double constant = 0) : points_{{0, constant}} {}
  Spectrum(std::initializer_list<Point> points) : Spectrum(std::vector<Point>(points)) {}
  /// The points may come in any order. Two at the same x make a step.
  explicit Spectrum(std::vector<Point> points);

  double operator()(double x) const;

  /// By rising x, and distinct even as floats.
  std::vector<Point> const& points() const { return points_; }
  double smallest() const;
  double largest() const;

 private:
  std::vector<Point> points_;
};

/// Every x at which any of the spectra has a point, rising; between them all are linear.
std::vector<double> joint_knots(std::vector<Spectrum const*> const& spectra);

}  // namespace kodet
