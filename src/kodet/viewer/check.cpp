#include <algorithm>
#include <map>

#include <kodet/core/blocks.hpp>
#include <kodet/core/error.hpp>
#include <kodet/core/random.hpp>
#include <kodet/photon/directions.hpp>
#include <kodet/viewer/check.hpp>
#include <kodet/viewer/inspector.hpp>
#include <kodet/viewer/probe_sampler.hpp>
#include <kodet/viewer/scene_index.hpp>

namespace kodet {
namespace {

using viewer::Inspector;

class FaultList {
 public:
  explicit FaultList(SceneDescription const& scene) : index_(scene) {}

  void add(Finding finding, std::uint64_t rays = 1) {
    bool const mutual = finding.kind == FaultKind::overlap || finding.kind == FaultKind::duplicate;
    auto const rank = [&](Witness const& face) { return std::pair(solid_of(face), face.copy); };
    if (mutual && rank(finding.other) < rank(finding.culprit)) std::swap(finding.culprit, finding.other);
    Witness const& partner = mutual ? finding.other : finding.culprit;

    Group& group = groups_[{finding.kind, solid_of(finding.culprit), solid_of(partner)}];
    group.rays += rays;
    Finding& kept = group.places.try_emplace({finding.culprit.copy, partner.copy}, finding).first->second;
    if (span(finding) < span(kept)) kept = finding;
  }

  std::vector<Fault> faults() const {
    std::vector<Fault> faults;
    for (auto const& [key, group] : groups_) {
      faults.push_back({std::get<FaultKind>(key), group.rays});
      for (auto const& place : group.places) faults.back().places.push_back(place.second);
    }
    std::ranges::stable_sort(faults, std::greater(), &Fault::rays);
    return faults;
  }

 private:
  struct Group {
    std::uint64_t rays = 0;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Finding> places;  ///< By their copies.
  };

  std::uint32_t solid_of(Witness const& face) const { return index_.solid_number(face.copy); }
  static double span(Finding const& finding) {
    return length(finding.culprit.position - finding.other.position);
  }

  SceneIndex index_;
  std::map<std::tuple<FaultKind, std::uint32_t, std::uint32_t>, Group> groups_;
};

/// Calls take(probe, finding) for the probes make(0) to make(count - 1), and report(share done) at times.
template <class Make, class Take, class Report>
void run_test(Inspector::Test const& test, std::uint64_t count, Make const& make, Take const& take,
              Report const& report) {
  constexpr std::uint64_t batch = 1 << 17;
  std::vector<FaceProbe> probes;
  for (std::uint64_t first = 0; first < count; first += batch) {
    probes.resize(std::min(batch, count - first));
    for_each_in_blocks(probes.size(), 256, [&](std::size_t i) { probes[i] = make(first + i); });
    std::vector<Finding> const findings = test(probes);
    for (std::size_t i = 0; i < probes.size(); ++i) take(probes[i], findings[i]);
    report(static_cast<double>(first + probes.size()) / static_cast<double>(count));
  }
}

/// The wall nearest to a path that leads out, found along a spiral around it.
std::optional<Witness> rim_of(Inspector const& inspector, FaceProbe const& way_out) {
  std::vector<FaceProbe> spiral;
  for (int i = 0; i < 256; ++i) {
    auto const turn = static_cast<float>(i);
    Vec3f const aside = 1e-5F * std::exp2(turn / 12) * random_across(way_out.direction, 0.381966F * turn);
    spiral.push_back({way_out.point, normalized(way_out.direction + aside), {}});
  }
  for (Finding const& finding : inspector.find_walls(spiral)) {
    if (finding.kind == FaultKind::none) return finding.culprit;
  }
  return std::nullopt;
}

template <class Report>
void find_light_leaks(Inspector const& inspector, CheckReport& result, FaultList& faults,
                      Report const& report) {
  constexpr std::size_t followed = 64;
  std::uint64_t const count = divide_up<std::uint64_t>(result.rays, 2);
  std::uint64_t escaped = 0;
  std::vector<FaceProbe> ways_out;
  auto const make = [&](std::uint64_t number) {
    Uniforms const u = RandomStream{2, 0, number}.draw(0, 0);
    return FaceProbe{result.light, random_isotropic(u.a, u.b), {}};
  };
  auto const take = [&](FaceProbe const& probe, Finding const& finding) {
    if (finding.kind == FaultKind::light_leak && escaped++ < followed) ways_out.push_back(probe);
  };
  run_test(inspector.find_walls, count, make, take, report);
  result.open_share = static_cast<double>(escaped) / static_cast<double>(count);
  if (result.open_share >= closed_below) return;
  for (std::size_t i = 0; i < ways_out.size(); ++i) {
    // Each path that is followed stands for its share of the others.
    if (auto const rim = rim_of(inspector, ways_out[i]))
      faults.add({FaultKind::light_leak, *rim, {result.light}}, (escaped + i) / ways_out.size());
  }
}

}  // namespace

CheckReport check_scene(Backend backend, SceneDescription const& scene, CheckOptions const& options) {
  if (options.light && !is_finite(*options.light)) throw InputError("the light's position is not finite");
  Inspector const inspector = viewer::make_inspector(backend, scene);
  CheckReport result;
  result.rays = options.rays != 0
                    ? options.rays
                    : std::max<std::uint64_t>(200 * scene.channel_of_copies().size(), 1'000'000);
  result.light = options.light.value_or(inspector.bounds.centre());
  auto const report = [&](double done) {
    if (options.on_progress) options.on_progress(done);
  };

  FaultList faults(scene);
  auto const take = [&](FaceProbe const&, Finding const& finding) {
    if (finding.kind != FaultKind::none) faults.add(finding);
  };
  run_test(inspector.compare_media, result.rays, viewer::ProbeSampler(scene), take,
           [&](double done) { report(0.7 * done); });
  find_light_leaks(inspector, result, faults, [&](double done) { report(0.7 + 0.3 * done); });
  result.faults = faults.faults();
  return result;
}

}  // namespace kodet
