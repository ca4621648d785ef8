#include <kodet/backends/record_fill.hpp>
#include <kodet/core/random.hpp>
#include <kodet/photon/directions.hpp>
#include <kodet/photon/source.hpp>

namespace kodet {
namespace {

struct GenerateFlash {
  Photon model;  ///< A direction or polarisation of 0 stands for a random one.
  float wavelength_range;
  BatchPlace place;

  KOKKOS_FUNCTION Photon operator()(std::int64_t i) const {
    std::uint64_t const number = place.first_photon + i;
    Photon photon = model;
    photon.event = static_cast<std::uint32_t>(number / place.photons_per_event);
    Uniforms const u = RandomStream{place.seed, photon.event, number}.draw(purpose::source, 0);
    if (model.direction == Vec3f{}) photon.direction = random_isotropic(u.a, u.b);
    photon.polarization = model.polarization == Vec3f{} ? random_across(photon.direction, u.c)
                                                        : unit_across(photon.direction, model.polarization);
    photon.wavelength += u.d * wavelength_range;
    return photon;
  }
};

struct PlaceEvents {
  Vec3d const* positions;
  std::uint32_t first_event;
  Photon* photons;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    photons[i].position = positions[photons[i].event - first_event];
  }
};

}  // namespace

template <class Exec>
void generate(Exec const& exec, Flash const& flash, BatchPlace const& place,
              Array<Photon, Exec> const& photons, std::uint32_t medium) {
  at_place("source", [&] { flash.validate(); });
  if (place.photons_per_event == 0) throw InputError("photons_per_event is 0");
  Photon model;
  model.position = flash.position;
  model.time = flash.time;
  model.wavelength = flash.shortest_wavelength;
  if (flash.direction) model.direction = normalized(*flash.direction);
  if (flash.polarization) model.polarization = normalized(*flash.polarization);
  model.medium = medium;
  fill_records("kodet::generate", exec, photons,
               GenerateFlash{model, flash.longest_wavelength - flash.shortest_wavelength, place});
}

template <class Exec>
void place_events(Exec const& exec, Array<Vec3d const, Exec> const& positions, std::uint32_t first_event,
                  Array<Photon, Exec> const& photons) {
  Kokkos::parallel_for("kodet::place_events", Range<Exec>(exec, 0, photons.size()),
                       PlaceEvents{positions.data(), first_event, photons.data()});
}

#define KODET_INSTANTIATE(Exec)                                                                    \
  template void generate(Exec const&, Flash const&, BatchPlace const&, Array<Photon, Exec> const&, \
                         std::uint32_t);                                                           \
  template void place_events(Exec const&, Array<Vec3d const, Exec> const&, std::uint32_t,          \
                             Array<Photon, Exec> const&);
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
