#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include <kodet/pdf/noisy_minimizer.hpp>

namespace kodet {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

constexpr int max_rounds = 24;
constexpr int max_full_rounds = 6;
constexpr int centre_probes = 3;  // every curvature is measured against the centre

/// The centre several times, then points of the unit sphere: on each axis, and between each two.
std::vector<Vector> design_points(Eigen::Index size) {
  std::vector<Vector> points(centre_probes, Vector::Zero(size));
  for (Eigen::Index i = 0; i < size; ++i) {
    for (double const sign : {-1, 1}) {
      points.emplace_back(sign * Vector::Unit(size, i));
      for (Eigen::Index j = 0; j < i; ++j) {
        for (double const other : {-1, 1})
          points.emplace_back((sign * Vector::Unit(size, i) + other * Vector::Unit(size, j)) /
                              std::sqrt(2.0));
      }
    }
  }
  return points;
}

/// 1, each coordinate, and each product of two.
Vector monomials(Vector const& z) {
  Vector terms(1 + z.size() * (z.size() + 3) / 2);
  terms[0] = 1;
  terms.segment(1, z.size()) = z;
  for (Eigen::Index i = 0, next = 1 + z.size(); i < z.size(); ++i) {
    for (Eigen::Index j = 0; j <= i; ++j) terms[next++] = z[i] * z[j];
  }
  return terms;
}

struct Quadratic {
  Vector coefficients;
  Vector gradient;
  Matrix hessian;

  Quadratic(Vector const& fitted, Eigen::Index size)
      : coefficients(fitted), gradient(fitted.segment(1, size)), hessian(Matrix::Zero(size, size)) {
    for (Eigen::Index i = 0, next = 1 + size; i < size; ++i) {
      for (Eigen::Index j = 0; j <= i; ++j, ++next) {
        hessian(i, j) += fitted[next];
        hessian(j, i) += fitted[next];
      }
    }
  }

  double operator()(Vector const& z) const { return coefficients.dot(monomials(z)); }
};

/// The probes of one ellipsoid, and the quadratics through them, in coordinates that make it the unit sphere.
struct Round {
  std::vector<Quadratic> models;  ///< The objective's, then each rider's.
  Matrix gradient_covariance;
  double noise = 0;
  double misfit = 0;
  Vector best_point;

  Round(NoisyObjective const& objective, Vector const& centre, Matrix const& axes, bool full) {
    std::vector<Vector> const points = design_points(centre.size());
    auto const count = static_cast<Eigen::Index>(points.size());
    Matrix design(count, monomials(centre).size());
    Matrix values;
    for (Eigen::Index i = 0; i < count; ++i) {
      Vector const x = centre + axes * points[i];
      Probe const probe =
          objective({x.begin(), x.end()}, {full, i < centre_probes ? static_cast<int>(i) : 0});
      if (i == 0) values.resize(count, static_cast<Eigen::Index>(1 + probe.riders.size()));
      design.row(i) = monomials(points[i]);
      values(i, 0) = probe.objective.value;
      for (Eigen::Index j = 1; j < values.cols(); ++j) values(i, j) = probe.riders.at(j - 1);
      noise = std::hypot(noise, probe.objective.error / std::sqrt(count));
    }
    // A probe's own error misses the rare photons that it did not draw. Left out, a gap between the centre's
    // replicas would pass for a curvature.
    Eigen::ArrayXd const centres = values.col(0).head(centre_probes);
    noise = std::max(noise, std::sqrt((centres - centres.mean()).square().sum() / (centre_probes - 1)));
    Matrix const inverse =
        (design.transpose() * design).llt().solve(Matrix::Identity(design.cols(), design.cols()));
    Matrix const fitted = inverse * design.transpose() * values;
    for (Eigen::Index j = 0; j < values.cols(); ++j) models.emplace_back(fitted.col(j), centre.size());
    misfit = (design * fitted.col(0) - values.col(0)).norm() / std::sqrt(count - design.cols());
    gradient_covariance = square(noise) * inverse.block(1, 1, centre.size(), centre.size());
    Eigen::Index best = 0;
    values.col(0).minCoeff(&best);
    best_point = points[best];
  }

  Minimum at(Vector const& z, Vector const& centre, Matrix const& axes) const {
    Vector const x = centre + axes * z;
    Minimum minimum{false, models[0](z), {x.begin(), x.end()}, {}};
    for (std::size_t j = 1; j < models.size(); ++j) minimum.values.push_back(models[j](z));
    return minimum;
  }

  std::vector<double> covariance(Vector const& z, Matrix const& axes, Matrix const& inverse_hessian) const {
    Matrix jacobian(axes.rows() + static_cast<Eigen::Index>(models.size()) - 1, axes.cols());
    jacobian.topRows(axes.rows()) = axes;
    for (std::size_t j = 1; j < models.size(); ++j)
      jacobian.row(axes.rows() + static_cast<Eigen::Index>(j) - 1) =
          models[j].gradient + models[j].hessian * z;
    Matrix const result = jacobian *
                          (inverse_hessian + inverse_hessian * gradient_covariance * inverse_hessian) *
                          jacobian.transpose();
    return {result.data(), result.data() + result.size()};
  }
};

}  // namespace

Minimum minimize_noisy(NoisyObjective const& objective, std::vector<double> const& start,
                       std::vector<double> const& steps, double rise) {
  if (start.empty() || steps.size() != start.size() || !(rise > 0))
    throw InputError("a fit needs parameters, a step for each, and a rise above 0");
  auto const size = static_cast<Eigen::Index>(start.size());
  Vector centre = Eigen::Map<Vector const>(start.data(), size);
  Matrix axes = Eigen::Map<Vector const>(steps.data(), size).asDiagonal();

  Minimum minimum{false, NAN, start, {}};
  bool full = false;
  for (int rounds = 0, full_rounds = 0; rounds < max_rounds && full_rounds < max_full_rounds; ++rounds) {
    Round const round(objective, centre, axes, full);
    if (!std::isfinite(round.misfit + round.noise)) break;
    Quadratic const& model = round.models[0];
    // Curvatures are 1 where the ellipsoid has the right size, which noise may make larger.
    double const wanted = std::max(rise, (full ? 5 : 2.5) * round.noise);
    Eigen::SelfAdjointEigenSolver<Matrix> const shape(model.hessian / (2 * wanted));
    Matrix const& directions = shape.eigenvectors();
    Vector const curvatures = shape.eigenvalues().cwiseAbs().cwiseMax(0.1);
    bool const convex = shape.eigenvalues().minCoeff() > 0;
    Matrix const inverse_hessian =
        directions * (2 * wanted * curvatures).cwiseInverse().asDiagonal() * directions.transpose();
    Vector step = -inverse_hessian * model.gradient;
    double const reach = step.norm();
    step /= std::max(reach / 2.5, 1.0);

    bool const is_quadratic = round.misfit < 3 * round.noise + 0.25 * std::max(wanted, model.gradient.norm());
    double const allowed = full ? 3 : 4;
    bool const settled = is_quadratic && convex && reach < 0.7 && curvatures.minCoeff() > 1 / allowed &&
                         curvatures.maxCoeff() < allowed;
    if (!is_quadratic) step = round.best_point;
    minimum = round.at(step, centre, axes);

    if (settled && full) {
      minimum.converged = true;
      minimum.covariance = round.covariance(step, axes, inverse_hessian);
      break;
    }

    centre += axes * step;
    // Rough curvatures are followed only part of the way.
    Vector const stretch = curvatures.array().pow(full ? -0.5 : -0.35).max(1 / 3.0).min(2.5);
    axes = is_quadratic ? Matrix(axes * directions * stretch.asDiagonal() * directions.transpose())
                        : Matrix(axes / 2);
    full_rounds += full ? 1 : 0;
    // Near the minimum, noise alone can keep rough rounds from settling.
    full = settled || (is_quadratic && reach < 1 && (full || rounds >= 3));
  }
  return minimum;
}

}  // namespace kodet
