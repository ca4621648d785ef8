#include <kodet/backends/launch.hpp>
#include <kodet/backends/loop_hints.hpp>
#include <kodet/photon/photon.hpp>
#include <kodet/viewer/palette.hpp>
#include <kodet/viewer/renderer.hpp>

namespace kodet {
namespace {

using namespace viewer;

struct TintCopies {
  std::int32_t const* channels;
  Readout const* hits;
  std::uint32_t hit_count;
  ColorScale scale;
  Tint* tints;

  KOKKOS_FUNCTION void operator()(std::int64_t copy) const {
    std::int32_t const channel = channels[copy];
    std::uint32_t first = 0;
    for (std::uint32_t end = hit_count; first < end;) {
      std::uint32_t const middle = (first + end) / 2;
      bool const before = hits[middle].channel < channel;
      first = before ? middle + 1 : first;
      end = before ? end : middle;
    }
    Tint tint{0, 0, 0, channel == no_channel ? Tint::State::plain : Tint::State::dimmed};
    if (channel != no_channel && first < hit_count) {
      Readout const hit = hits[first];
      if (hit.channel == channel && hit.count > 0 && hit.time <= scale.until) {
        Color const color = scale.color(hit);
        tint = {color.red, color.green, color.blue, Tint::State::hit};
      }
    }
    tints[copy] = tint;
  }
};

template <class Tracer>
struct Blend {
  Tracer const& tracer;
  Vec3f ray, lamp;
  Vec3f color{};
  float hidden = 0;
  float depth = infinity;

  KODET_FUNCTION void see(Layer const& layer, std::uint32_t copy, float share) {
    Vec3f const normal(tracer.tree.normal(read_only(tracer.tree.triangles[layer.slot]), layer.instance));
    color = color + share * shade(tracer.part_colors[layer.part], tracer.tints[copy], normal, ray, lamp);
    hidden += share;
    if (hidden > 0.5F) depth = kodet::min(depth, layer.distance);
  }
};

// Rays that run side by side take the same path through the tree, so a warp gets a patch, not a row.
constexpr unsigned patch_width = 8;
constexpr unsigned patch_height = 16;

template <class Tracer>
struct DrawPixels {
  Tracer tracer;
  Vec3f lamp, background;
  unsigned width, height, patches_across;
  int samples;
  Color* pixels;
  float* depths;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    auto const index = static_cast<unsigned>(item);
    unsigned const patch = index / (patch_width * patch_height);
    unsigned const x = patch % patches_across * patch_width + index % patch_width;
    unsigned const y = patch / patches_across * patch_height + index / patch_width % patch_height;
    if (x >= width || y >= height) return;

    float const step = 1 / static_cast<float>(samples);
    Vec3f sum{};
    float depth = 0;
    KODET_GPU_UNROLL(1)
    for (int sample = 0; sample < samples * samples; ++sample) {
      int const row = sample / samples;
      SightLine const line =
          tracer.sight_line(static_cast<float>(x) + step * (static_cast<float>(sample % samples) + 0.5F),
                            static_cast<float>(y) + step * (static_cast<float>(row) + 0.5F));
      Blend<Tracer> blend{tracer, line.direction, lamp};
      float const clear = tracer.look(line, blend);
      sum = sum + blend.color + clear * background;
      depth = kodet::max(depth, line.start + blend.depth);
    }
    pixels[y * width + x] = rounded(square(step) * sum);
    if (depths != nullptr) depths[y * width + x] = depth;
  }
};

struct ListFaces {
  bvh::TriangleSource const* sources;
  SightLine line;
  SeenFace* next;

  KODET_FUNCTION void see(Layer const& layer, std::uint32_t copy, float share) {
    *next++ = {line.origin + double{layer.distance} * Vec3d(line.direction), copy, sources[layer.slot].part,
               share};
  }
};

template <class Tracer>
struct PickFaces {
  Tracer tracer;
  float x, y;
  SeenFace* faces;

  KOKKOS_FUNCTION void operator()(std::int64_t) const {
    SightLine const line = tracer.sight_line(x, y);
    ListFaces list{tracer.tree.sources, line, faces};
    tracer.look(line, list);
  }
};

}  // namespace

template <class Exec>
Renderer<Exec>::Renderer(Exec const& exec, Geometry<Exec> const& geometry, SceneDescription const& scene)
    : geometry_(geometry),
      part_colors_(upload(exec, "kodet::renderer::part_colors", part_colors(scene))),
      channels_(upload(exec, "kodet::renderer::channels", scene.channel_of_copies())),
      tints_(allocate<Tint>(exec, "kodet::renderer::tints", channels_.size())) {
  hide_event(exec);
}

template <class Exec>
void Renderer<Exec>::show_event(Exec const& exec, Array<Readout const, Exec> const& hits,
                                ColorScale const& scale) {
  scale.validate();
  Kokkos::parallel_for("kodet::renderer::show_event", Range<Exec>(exec, 0, tints_.size()),
                       TintCopies{channels_.data(), hits.data(), static_cast<std::uint32_t>(hits.size()),
                                  scale, tints_.data()});
}

template <class Exec>
void Renderer<Exec>::hide_event(Exec const& exec) {
  Kokkos::deep_copy(exec, tints_, Tint{});
}

template <class Exec>
typename Renderer<Exec>::Tracer Renderer<Exec>::tracer(FrameOptions const& options) const {
  options.validate();
  Vec3d const normal = normalized(options.cut.value_or(CutPlane{}).normal);
  return {geometry_.tree(),
          part_colors_.data(),
          tints_.data(),
          Projection(options.camera, options.width, options.height),
          options.cut ? Vec3f(normal) : Vec3f{},
          options.cut ? dot(normal, options.camera.position) - options.cut->offset : -double{infinity},
          options.layers};
}

template <class Exec>
void Renderer<Exec>::render(Exec const& exec, FrameOptions const& options, Array<Color, Exec> const& pixels,
                            Array<float, Exec> const& depths) const {
  Tracer const rays = tracer(options);
  if (pixels.size() != options.pixels() || (depths.size() != 0 && depths.size() != pixels.size())) {
    throw InputError("the frame has ", options.pixels(), " pixels, but there is room for ", pixels.size(),
                     " colours and ", depths.size(), " depths");
  }
  auto const width = static_cast<unsigned>(options.width);
  auto const height = static_cast<unsigned>(options.height);
  unsigned const across = divide_up(width, patch_width);
  DrawPixels<Tracer> const kernel{rays,
                                  lamp_direction(rays.view),
                                  rgb(options.background),
                                  width,
                                  height,
                                  across,
                                  options.samples,
                                  pixels.data(),
                                  depths.size() == 0 ? nullptr : depths.data()};
  std::int64_t const items = across * divide_up(height, patch_height) * patch_width * patch_height;
  for_each_uneven<8>("kodet::renderer::render", exec, items, kernel);
}

template <class Exec>
std::vector<SeenFace> Renderer<Exec>::pick(Exec const& exec, FrameOptions const& options, float x,
                                           float y) const {
  Tracer const rays = tracer(options);
  if (!(x >= 0 && y >= 0 && x <= static_cast<float>(options.width) &&
        y <= static_cast<float>(options.height)))
    throw InputError("the point (", x, ", ", y, ") is not in the picture");
  auto const room = upload(exec, "kodet::renderer::picked", std::vector<SeenFace>(options.layers));
  Kokkos::parallel_for("kodet::renderer::pick", Range<Exec>(exec, 0, 1),
                       PickFaces<Tracer>{rays, x, y, room.data()});
  std::vector<SeenFace> faces = download(exec, room);
  while (!faces.empty() && faces.back().share == 0) faces.pop_back();
  return faces;
}

#define KODET_INSTANTIATE(Exec) template class Renderer<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
