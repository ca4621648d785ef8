#include <algorithm>
#include <iomanip>

#include <kodet/core/error.hpp>
#include <kodet/io/viewer/fault_text.hpp>
#include <kodet/photon/photon.hpp>
#include <kodet/viewer/scene_index.hpp>

namespace kodet {
namespace {

/// Control characters are left out, since a terminal would obey them.
std::string in_quotes(std::string name) {
  std::ranges::replace_if(name, [](unsigned char letter) { return letter < 0x20 || letter == 0x7F; }, '?');
  return text('\'', name, '\'');
}

class FaultWriter {
 public:
  explicit FaultWriter(SceneDescription const& scene) : scene_(scene), index_(scene) {}

  std::string headline(Finding const& finding) const {
    std::string const culprit = solid(finding.culprit);
    switch (finding.kind) {
      case FaultKind::overlap:
        return text("overlap: ", culprit, " and ", solid(finding.other),
                    " intersect, or one names the wrong material");
      case FaultKind::duplicate:
        return text("overlap: ", culprit, " and ", solid(finding.other), " have faces in the same place");
      case FaultKind::flipped:
        return text("flipped faces: ", culprit, " has faces that look inward");
      case FaultKind::hole:
        return text("leak: ", culprit, " is not closed, so its material has no end");
      case FaultKind::outside:
        return text("wrong material: ", culprit, " borders on the world but names another material");
      default:
        return text("leak: light gets out beside ", culprit, " without meeting a surface");
    }
  }

  std::string place(Finding const& finding) const {
    auto const& [kind, culprit, other] = finding;
    if (kind == FaultKind::duplicate)
      return text(copy(culprit), " and ", copy(other), " at ", describe(culprit.position));
    if (kind == FaultKind::light_leak)
      return text("beside ", copy(culprit), " at ", describe(culprit.position));
    return text(claim(culprit), ",\n    but ", claim(other));
  }

 private:
  std::string solid(Witness const& face) const { return in_quotes(index_.solid(face.copy).name); }

  std::string copy(Witness const& face) const {
    std::int32_t const channel = index_.channel(face.copy);
    return text(solid(face), " copy ", index_.number_in_solid(face.copy),
                channel == no_channel ? "" : text(" (channel ", channel, ")"),
                index_.solid(face.copy).parts.size() > 1 ? text(" part ", face.part) : "");
  }

  std::string claim(Witness const& face) const {
    return text(face.copy == Witness::world ? "the world" : copy(face), " at ", describe(face.position),
                " says ", in_quotes(scene_.materials[face.material].name));
  }

  SceneDescription const& scene_;
  SceneIndex index_;
};

}  // namespace

std::string describe(Vec3d position) {
  auto const rounded = [](double mm) { return std::round(1000 * mm) / 1000 + 0.0; };
  return text(std::setprecision(10), '(', rounded(position.x), ", ", rounded(position.y), ", ",
              rounded(position.z), ')');
}

std::string describe(std::vector<Fault> const& faults, SceneDescription const& scene,
                     std::size_t most_places) {
  FaultWriter const writer(scene);
  std::string lines;
  for (Fault const& fault : faults) {
    lines +=
        text(writer.headline(fault.places.at(0)), " (", fault.rays, fault.rays == 1 ? " ray)\n" : " rays)\n");
    for (std::size_t i = 0; i < std::min(most_places, fault.places.size()); ++i)
      lines += text("  ", writer.place(fault.places[i]), '\n');
    if (fault.places.size() > most_places)
      lines += text("  and ", fault.places.size() - most_places, " more\n");
  }
  return lines;
}

}  // namespace kodet
