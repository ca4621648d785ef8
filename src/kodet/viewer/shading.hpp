#pragma once

#include <kodet/photon/scene_description.hpp>
#include <kodet/viewer/camera.hpp>

namespace kodet::viewer {

/// What an event does to the look of one placed copy.
struct alignas(4) Tint {
  enum class State : std::uint8_t { plain, dimmed, hit };

  std::uint8_t red = 0, green = 0, blue = 0;
  State state = State::plain;
};

template <class Rgb>
KODET_FUNCTION Vec3f rgb(Rgb color) {
  return {static_cast<float>(color.red), static_cast<float>(color.green), static_cast<float>(color.blue)};
}

KODET_FUNCTION Color rounded(Vec3f color) {
  return {static_cast<std::uint8_t>(std::rint(kodet::min(color.x, 255.0F))),
          static_cast<std::uint8_t>(std::rint(kodet::min(color.y, 255.0F))),
          static_cast<std::uint8_t>(std::rint(kodet::min(color.z, 255.0F)))};
}

/// A lamp over the viewer's left shoulder, so that shapes show from every side.
KODET_FUNCTION Vec3f lamp_direction(Projection const& view) {
  return normalized(-0.7F * view.forward - 0.45F * view.right - 0.55F * view.down);
}

/// A face's colour, with components from 0 to about 255. Either side of it looks the same.
KODET_FUNCTION Vec3f shade(Color color, Tint tint, Vec3f normal, Vec3f ray, Vec3f lamp) {
  float const facing = -dot(normal, ray);
  float const lit = kodet::max(std::copysign(1.0F, facing) * dot(normal, lamp), 0.0F);
  float const light = 0.22F + 0.36F * std::fabs(facing) + 0.42F * lit;
  // Hit channels glow: they are shaded only slightly, to stay readable against the colour bar.
  if (tint.state == Tint::State::hit) return (0.62F + 0.38F * light) * rgb(tint);

  float const mirrored = kodet::max(dot(ray + 2 * facing * normal, lamp), 0.0F);
  float const gleam = 48 * square(square(square(square(mirrored))));
  Vec3f const plain = light * rgb(color) + Vec3f{gleam, gleam, gleam};
  if (tint.state == Tint::State::plain) return plain;
  return dot(plain, Vec3f{0.3F, 0.59F, 0.11F}) * Vec3f{0.44F, 0.5F, 0.62F};
}

}  // namespace kodet::viewer
