#include <algorithm>

#include <kodet/photon/locate.hpp>
#include <kodet/photon/optics_builder.hpp>
#include <kodet/photon/scene.hpp>

namespace kodet {
namespace {

constexpr int medium_probes = 1024;

/// Looks from one point along each direction of a Fibonacci lattice.
template <class Ref>
struct ProbeMedium {
  Ref scene;
  Vec3d point;
  std::uint32_t* media;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    auto const number = static_cast<float>(i);
    Vec3f const direction = random_isotropic((number + 0.5F) / medium_probes, 0.618034F * number);
    media[i] = medium_along(scene, point, direction);
  }
};

template <class Exec>
struct Uploader {
  Exec const& exec;
  std::vector<Array<std::byte, Exec>>& memory;

  template <class T>
  T const* operator()(std::vector<T> const& values) const {
    auto const bytes = std::as_bytes(std::span(values));
    memory.push_back(
        upload(exec, "kodet::scene::optics", std::vector<std::byte>(bytes.begin(), bytes.end())));
    return reinterpret_cast<T const*>(memory.back().data());
  }
};

}  // namespace

template <class Exec>
Scene<Exec>::Scene(Exec const& exec, SceneDescription const& description)
    : geometry_(exec, description.assembly()), channels_(description.channels()) {
  optics::HostOptics const host = optics::build_optics(description);
  Uploader<Exec> const copy{exec, optics_memory_};
  optics::Parts const parts{copy(host.parts.records), copy(host.parts.volume_of), copy(host.parts.volumes),
                            copy(host.parts.borders), host.parts.exit_surface};
  optics_ = {{copy(host.guides), copy(host.knots), copy(host.values), copy(host.distributions),
              copy(host.materials), copy(host.components), copy(host.emitters), copy(host.scintillations),
              copy(host.surfaces), copy(host.angles), parts, copy(host.channels), host.world,
              host.material_count}};
  plain_ = std::ranges::all_of(host.surfaces, [](optics::SurfaceRecord const& surface) {
    return surface.model == optics::SurfaceModel::simple || surface.model == optics::SurfaceModel::wls;
  });
  Hollow const hollow = geometry_.tree().frame.hollow;
  if (hollow.radius > 0) hollow_medium_ = medium_at(exec, hollow.centre);
}

template <class Exec>
std::size_t Scene<Exec>::bytes() const {
  std::size_t total = geometry_.bytes();
  for (auto const& array : optics_memory_) total += array.size();
  return total;
}

template <class Exec>
std::uint32_t Scene<Exec>::medium_at(Exec const& exec, Vec3d point) const {
  if (hollow_medium_ != unknown_medium && geometry_.tree().frame.hollow.exit_distance(point, {1, 0, 0}) > 0)
    return hollow_medium_;
  auto const media = allocate<std::uint32_t>(exec, "kodet::scene::media", medium_probes);
  Kokkos::parallel_for("kodet::scene::medium_at", Range<Exec>(exec, 0, medium_probes),
                       ProbeMedium<Ref>{ref(), point, media.data()});
  auto const seen = download(exec, media);
  return std::count(seen.begin(), seen.end(), seen[0]) == medium_probes ? seen[0] : unknown_medium;
}

#define KODET_INSTANTIATE(Exec) template class Scene<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
