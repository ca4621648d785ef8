#include <kodet/backends/scan.hpp>
#include <kodet/photon/step.hpp>
#include <kodet/photon/transport.hpp>

namespace kodet {
namespace {

/// One kernel writes final states, counts steps or records them, so that all three agree to the bit.
template <class Ref>
struct Propagate {
  Ref scene;
  TransportOptions options;
  Photon const* photons;
  std::uint32_t const* order = nullptr;
  Photon* results = nullptr;
  std::uint64_t* offsets = nullptr;  ///< Receives the tracks' lengths, unless there are `points` to fill.
  Photon* points = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION Traveller begin(std::uint32_t item) const {
    std::uint32_t const index = order != nullptr ? order[item] : item;
    Traveller traveller{photons[index], index, 0, 0};
    if (traveller.photon.alive())
      prepare(traveller.photon, traveller.random(options), scene.optics.material_count);
    if (points != nullptr) points[offsets[index]] = traveller.photon;
    return traveller;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool advance(Traveller& traveller) const {
    Photon& photon = traveller.photon;
    if (photon.alive()) {
      step(scene, options, traveller);
      if (++traveller.steps == options.max_steps && photon.alive()) photon.flags |= flag::unfinished;
      if (points != nullptr) points[offsets[traveller.index] + traveller.steps] = photon;
      if (photon.alive()) return true;
    }
    if (results != nullptr) {
      results[traveller.index] = photon;
    } else if (points == nullptr) {
      offsets[traveller.index] = traveller.steps + 1;
    }
    return false;
  }
};

void validate(TransportOptions const& options, std::size_t photons) {
  if (options.max_steps < 1 || options.max_steps > step_limit) {
    throw InputError("max_steps is ", options.max_steps, "; it must be from 1 to ", step_limit);
  }
  if (!(options.roulette_weight >= 0 && options.roulette_weight <= 1)) {
    throw InputError("roulette_weight is ", options.roulette_weight, "; it must be from 0 to 1");
  }
  if (photons > max_batch_photons)
    throw InputError("a batch has ", photons, " photons; the limit is ", max_batch_photons);
  if (options.first_photon > max_run_photons) throw InputError("first_photon is beyond the limit of 2^55");
}

}  // namespace

template <class Exec>
template <class Worker>
void Transport<Exec>::run(Exec const& exec, std::size_t count, Worker const& worker) {
  if (count == 0) return;
  int const blocks = getenv("X_BLOCKS") ? atoi(getenv("X_BLOCKS")) : 5;
  if constexpr (is_gpu<Exec>) {
    if (blocks == 4)
      return launcher_.template run<4>("kodet::propagate", exec, static_cast<std::uint32_t>(count), worker);
    if (blocks == 6)
      return launcher_.template run<6>("kodet::propagate", exec, static_cast<std::uint32_t>(count), worker);
    if (blocks == 8)
      return launcher_.template run<8>("kodet::propagate", exec, static_cast<std::uint32_t>(count), worker);
  }
  launcher_.template run<5>("kodet::propagate", exec, static_cast<std::uint32_t>(count), worker);
}

template <class Exec>
void Transport<Exec>::propagate(Exec const& exec, Scene<Exec> const& scene,
                                Array<Photon, Exec> const& photons, TransportOptions const& options) {
  validate(options, photons.size());
  ProfiledRegion const region("kodet::propagate");
  auto const order = sorter_.tracing_order(exec, scene.geometry(), photons.data(), photons.size());
  run(exec, photons.size(),
      Propagate<typename Scene<Exec>::Ref>{scene.ref(), options, photons.data(), order.data(),
                                           photons.data()});
}

template <class Exec>
Tracks<Exec> Transport<Exec>::tracks(Exec const& exec, Scene<Exec> const& scene,
                                     Array<Photon const, Exec> const& photons,
                                     TransportOptions const& options) {
  validate(options, photons.size());
  ProfiledRegion const region("kodet::tracks");
  Tracks<Exec> result{allocate<std::uint64_t>(exec, "kodet::tracks::offsets", photons.size() + 1), {}};
  Propagate<typename Scene<Exec>::Ref> worker{scene.ref(), options, photons.data(),
                                              nullptr,     nullptr, result.offsets.data()};
  run(exec, photons.size(), worker);
  result.points = allocate<Photon>(exec, "kodet::tracks::points", counts_to_offsets(exec, result.offsets));
  worker.points = result.points.data();
  run(exec, photons.size(), worker);
  return result;
}

#define KODET_INSTANTIATE(Exec) template class Transport<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
