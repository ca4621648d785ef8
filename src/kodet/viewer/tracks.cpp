#include <kodet/core/error.hpp>
#include <kodet/viewer/tracks.hpp>

namespace kodet {
namespace {

class LinePainter {
 public:
  LinePainter(Picture& picture, Camera const& camera, Color color)
      : picture_(picture),
        view_(camera, picture.width, picture.height),
        color_(color),
        half_width_(kodet::max(picture.width / 2800.0, 0.5)) {}

  void draw(Vec3d from, Vec3d to) {
    Vec3d a = in_camera_axes(from);
    Vec3d b = in_camera_axes(to);
    if (!clip(a, b)) return;
    Vec3d const start = on_picture(a);
    Vec3d const span = on_picture(b) - start;
    bool const steep = std::fabs(span.y) > std::fabs(span.x);
    int const along = steep ? 1 : 0;
    if (span[along] == 0) return;
    double const reach = half_width_ * std::hypot(span.x, span.y) / std::fabs(span[along]) + 0.5;

    double const last = kodet::max(start[along], start[along] + span[along]);
    for (int i = static_cast<int>(std::ceil(last - std::fabs(span[along]) - 0.5)); i + 0.5 < last; ++i) {
      Vec3d const point = start + (i + 0.5 - start[along]) / span[along] * span;
      double const middle = point[1 - along];
      double const distance =
          length(Vec3d{point.x - view_.centre_x, point.y - view_.centre_y, view_.focal_length}) /
          (view_.focal_length * point.z);
      for (int j = static_cast<int>(std::floor(middle - reach)); j < middle + reach; ++j)
        paint(steep ? j : i, steep ? i : j, distance, reach - std::fabs(j + 0.5 - middle));
    }
  }

 private:
  Vec3d in_camera_axes(Vec3d point) const {
    Vec3d const offset = point - view_.origin;
    return {dot(offset, Vec3d(view_.right)), dot(offset, Vec3d(view_.down)),
            dot(offset, Vec3d(view_.forward))};
  }

  /// The place in pixels and the inverse depth, which are all linear along a line's image.
  Vec3d on_picture(Vec3d point) const {
    return {view_.centre_x + view_.focal_length * point.x / point.z,
            view_.centre_y + view_.focal_length * point.y / point.z, 1 / point.z};
  }

  /// Shortens a line to the part that the camera sees, and says whether there is any.
  bool clip(Vec3d& a, Vec3d& b) const {
    double const f = view_.focal_length;
    for (Vec3d const inward :
         {Vec3d{f, 0, view_.centre_x}, Vec3d{-f, 0, view_.centre_x}, Vec3d{0, f, view_.centre_y},
          Vec3d{0, -f, static_cast<double>(picture_.height) - view_.centre_y}}) {
      double const height_a = dot(inward, a);
      double const height_b = dot(inward, b);
      if (height_a < 0 && height_b < 0) return false;
      if (height_a < 0 || height_b < 0)
        (height_a < 0 ? a : b) = a + height_a / (height_a - height_b) * (b - a);
    }
    // A line through the camera itself is seen as a point.
    return kodet::min(a.z, b.z) > 1e-9 * kodet::max(a.z, b.z);
  }

  void paint(int x, int y, double distance, double coverage) {
    if (coverage > 0 && picture_.contains(x, y) && distance <= 1.001 * picture_.depths[picture_.index(x, y)])
      picture_.blend(x, y, color_, static_cast<float>(kodet::min(coverage, 1.0)));
  }

  Picture& picture_;
  Projection view_;
  Color color_;
  double half_width_;
};

}  // namespace

void draw_tracks(Picture& picture, Camera const& camera, std::span<PhotonTrack const> tracks, float until) {
  camera.validate();
  if (picture.depths.size() != picture.pixels.size())
    throw InputError("tracks need a picture with its depths");
  // Many tracks are drawn more faintly, so that their density shows.
  double const opacity = clamp(900 / std::sqrt(static_cast<double>(tracks.size()) + 1), 20.0, 220.0);
  LinePainter painter(picture, camera, {190, 230, 255, static_cast<std::uint8_t>(opacity)});
  for (PhotonTrack const& track : tracks) {
    for (std::size_t i = 1; i < track.size() && track[i - 1].time < until; ++i) {
      auto const& [from, start] = track[i - 1];
      auto const& [to, end] = track[i];
      double const share = end <= until ? 1 : (until - start) / (end - start);
      if (is_finite(from) && is_finite(to)) painter.draw(from, from + share * (to - from));
    }
  }
}

}  // namespace kodet
