#include <kodet/viewer/renderer.hpp>
#include <kodet/viewer/viewer.hpp>

namespace kodet {

class Viewer::Engine {
 public:
  virtual ~Engine() = default;
  virtual bvh::Frame frame() const = 0;
  virtual void show_event(std::span<Readout const> hits, ColorScale const& scale) = 0;
  virtual void hide_event() = 0;
  virtual Picture render(FrameOptions const& options, bool with_depths) = 0;
  virtual std::vector<SeenFace> pick(FrameOptions const& options, float x, float y) = 0;
};

namespace {

template <class Exec>
class ViewerOn final : public Viewer::Engine {
 public:
  ViewerOn(Exec const& exec, SceneDescription const& scene)
      : exec_(exec), renderer_(exec, Geometry<Exec>(exec, scene.assembly()), scene) {}

  bvh::Frame frame() const override { return renderer_.geometry().tree().frame; }

  void show_event(std::span<Readout const> hits, ColorScale const& scale) override {
    auto const copy = reserve<Readout>(exec_, hits_, "kodet::viewer::hits", hits.size());
    Kokkos::deep_copy(exec_, copy, HostSpan<Readout const>(hits.data(), hits.size()));
    renderer_.show_event(exec_, copy, scale);
    exec_.fence();
  }

  void hide_event() override { renderer_.hide_event(exec_); }

  Picture render(FrameOptions const& options, bool with_depths) override {
    auto const pixels = reserve<Color>(exec_, pixels_, "kodet::viewer::pixels", options.pixels());
    auto const depths =
        reserve<float>(exec_, depths_, "kodet::viewer::depths", with_depths ? pixels.size() : 0);
    renderer_.render(exec_, options, pixels, depths);
    Picture picture{options.width, options.height};
    download(exec_, pixels, picture.pixels);
    if (with_depths) download(exec_, depths, picture.depths);
    return picture;
  }

  std::vector<SeenFace> pick(FrameOptions const& options, float x, float y) override {
    return renderer_.pick(exec_, options, x, y);
  }

 private:
  Exec exec_;
  Renderer<Exec> renderer_;
  Array<Readout, Exec> hits_;
  Array<Color, Exec> pixels_;
  Array<float, Exec> depths_;
};

}  // namespace

Viewer::Viewer(Backend backend, SceneDescription const& scene)
    : engine_(with_backend(backend,
                           [&](auto const& exec) -> std::unique_ptr<Engine> {
                             return std::make_unique<ViewerOn<std::decay_t<decltype(exec)>>>(exec, scene);
                           })),
      channels_(scene.channels()) {}

Viewer::~Viewer() = default;

Boxd Viewer::bounds() const { return engine_->frame().bounds; }
Hollow Viewer::hollow() const { return engine_->frame().hollow; }

void Viewer::show_event(std::span<Readout const> hits, ColorScale const& scale) {
  std::int32_t previous = -1;
  for (Readout const& hit : hits) {
    if (static_cast<std::uint32_t>(hit.channel) >= channels_)
      throw InputError("channel ", hit.channel, " is hit, but the scene has ", channels_, " channels");
    if (hit.channel <= previous)
      throw InputError("channel ", hit.channel, " follows ", previous, "; give one event, by rising channel");
    if (!std::isfinite(scale.value(hit)))
      throw InputError("the value of channel ", hit.channel, " is not finite");
    previous = hit.channel;
  }
  engine_->show_event(hits, scale);
}

void Viewer::hide_event() { engine_->hide_event(); }

Picture Viewer::render(FrameOptions const& options, bool with_depths) {
  options.validate();
  return engine_->render(options, with_depths);
}

std::vector<SeenFace> Viewer::pick(FrameOptions const& options, float x, float y) {
  return engine_->pick(options, x, y);
}

}  // namespace kodet
