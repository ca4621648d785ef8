#include <kodet/backends/launch.hpp>
#include <kodet/viewer/inspection.hpp>
#include <kodet/viewer/inspector.hpp>
#include <kodet/viewer/media_test.hpp>

namespace kodet {
namespace {

template <class Node>
struct WallTest {
  SceneRef<Node> scene;

  struct OutermostSurface {
    SceneRef<Node> const& scene;
    float limit = infinity;
    bvh::Crossing last{0, 0, bvh::none, bvh::none};

    KODET_FUNCTION void add(bvh::Crossing const& crossing) {
      optics::PartRecord const& part = scene.optics.parts[scene.tree.triangles[crossing.slot].part];
      bool const coated =
          part.surface != optics::no_surface || (part.outward_surface != optics::no_surface &&
                                                 part.outward_surface != scene.optics.parts.exit_surface);
      if (coated && crossing.distance > last.distance) last = crossing;
    }
  };

  KODET_FUNCTION Finding operator()(FaceProbe const& probe, RandomStream const&) const {
    OutermostSurface search{scene};
    bvh::traverse(scene.tree, probe.point, probe.direction, search);
    bvh::Crossing const wall = search.last;
    if (wall.slot == bvh::none) return {FaultKind::light_leak};
    return {FaultKind::none,
            {probe.point + wall.distance * Vec3d(probe.direction),
             scene.tree.placement(wall.slot, wall.instance), scene.tree.sources[wall.slot].part}};
  }
};

template <class Test>
struct TestProbes {
  Test test;
  FaceProbe const* probes;
  Finding* findings;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    findings[i] = test(probes[i], RandomStream{0, 0, static_cast<std::uint64_t>(i)});
  }
};

template <template <class> class Test, class Exec>
void test_probes(char const* label, Exec const& exec, Scene<Exec> const& scene,
                 Array<FaceProbe const, Exec> const& probes, Array<Finding, Exec> const& findings) {
  if (findings.size() != probes.size())
    throw InputError("there are ", probes.size(), " probes but room for ", findings.size(), " findings");
  using Kernel = TestProbes<Test<typename Geometry<Exec>::Node>>;
  for_each_uneven<2>(label, exec, probes.size(), Kernel{{scene.ref()}, probes.data(), findings.data()});
}

template <class Exec>
viewer::Inspector inspector_on(Exec const& exec, SceneDescription const& description) {
  Scene<Exec> const scene(exec, description);
  auto const on_host = [&](decltype(&compare_media<Exec>) test) -> viewer::Inspector::Test {
    return [exec, scene, test](std::vector<FaceProbe> const& probes) {
      auto const sent = upload(exec, "kodet::check::probes", probes);
      auto const findings = allocate<Finding>(exec, "kodet::check::findings", probes.size());
      test(exec, scene, sent, findings);
      return download(exec, findings);
    };
  };
  return {scene.geometry().bounds(), on_host(&compare_media<Exec>), on_host(&find_walls<Exec>)};
}

}  // namespace

template <class Exec>
void compare_media(Exec const& exec, Scene<Exec> const& scene, Array<FaceProbe const, Exec> const& probes,
                   Array<Finding, Exec> const& findings) {
  test_probes<viewer::MediaTest>("kodet::check::compare_media", exec, scene, probes, findings);
}

template <class Exec>
void find_walls(Exec const& exec, Scene<Exec> const& scene, Array<FaceProbe const, Exec> const& probes,
                Array<Finding, Exec> const& findings) {
  test_probes<WallTest>("kodet::check::find_walls", exec, scene, probes, findings);
}

viewer::Inspector viewer::make_inspector(Backend backend, SceneDescription const& scene) {
  return with_backend(backend, [&](auto const& exec) { return inspector_on(exec, scene); });
}

#define KODET_INSTANTIATE(Exec)                                                                     \
  template void compare_media(Exec const&, Scene<Exec> const&, Array<FaceProbe const, Exec> const&, \
                              Array<Finding, Exec> const&);                                         \
  template void find_walls(Exec const&, Scene<Exec> const&, Array<FaceProbe const, Exec> const&,    \
                           Array<Finding, Exec> const&);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
