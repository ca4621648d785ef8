#include <algorithm>

#include <kodet/photon/checks.hpp>
#include <kodet/photon/material.hpp>

namespace kodet {
namespace {

void validate_component(Component const& component) {
  check::length("absorption_length", component.absorption_length);
  check::emission("reemit_probability", component.reemit_probability, component.emission_spectrum);
  check::within("decay_time", component.decay_time, 0, 1e15);
  if (!component.emission_time) return;
  check::density("emission_time", *component.emission_time);
  if (component.emission_time->points().front().x < 0) throw InputError("emission_time has a negative delay");
  if (component.decay_time > 0) throw InputError("give decay_time or emission_time, not both");
}

void validate_scintillation(Scintillation const& scintillation) {
  check::within("yield", scintillation.yield, 0, 1e9);
  check::within("birks", scintillation.birks, 0, 1e9);
  if (scintillation.yield > 0 && scintillation.components.empty())
    throw InputError("the yield is above 0, but there are no components");
  for (ScintillationComponent const& component : scintillation.components) {
    check::emission_spectrum(component.spectrum);
    check::within("fraction", component.fraction, 1e-12, 1e12);
    check::within("decay_time", component.decay_time, 0, 1e15);
    check::within("rise_time", component.rise_time, 0, 1e15);
  }
}

void validate_mie(MieScattering const& mie) {
  check::length("scattering_length", mie.scattering_length);
  check::within("forward", mie.forward, -1, 1);
  check::within("backward", mie.backward, -1, 1);
  check::probability("forward_share", mie.forward_share);
}

}  // namespace

void Material::validate() const {
  if (mie) at_place("mie", [&] { validate_mie(*mie); });
  at_place("scintillation", [&] { validate_scintillation(scintillation); });
  check::index("refractive_index", refractive_index);
  if (group_index) check::index("group_index", *group_index);
  check::length("absorption_length", absorption_length);
  check::length("scattering_length", scattering_length);
  if (!components.empty() && std::isfinite(absorption_length.smallest())) {
    throw InputError(
        "a material with components sets no absorption_length itself; make it one more component");
  }
  for (std::size_t i = 0; i < components.size(); ++i) {
    at_place(text("component ", i + 1), [&] { validate_component(components[i]); });
  }
}

Spectrum derived_group_index(Spectrum const& refractive_index) {
  auto const& points = refractive_index.points();
  // Beyond the table's ends the index is constant, and so has no dispersion.
  double const just_below = std::nextafter(static_cast<float>(points.front().x), -infinity);
  std::vector<Spectrum::Point> group{{just_below, std::max(points.front().value, 1.0)}};
  for (std::size_t i = 1; i < points.size(); ++i) {
    double const width = points[i].x - points[i - 1].x;
    bool const is_step = width < 1e-6 * points[i].x;
    double const slope = is_step ? 0 : std::min((points[i].value - points[i - 1].value) / width, 0.0);
    for (auto const point : {points[i - 1], points[i]})
      group.push_back({point.x, std::max(point.value - point.x * slope, 1.0)});
  }
  group.push_back({points.back().x, std::max(points.back().value, 1.0)});
  return points.size() == 1 ? Spectrum(group.back().value) : Spectrum(group);
}

}  // namespace kodet
