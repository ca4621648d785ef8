#include <kodet/backends/scan.hpp>
#include <kodet/geometry/direction_sort.hpp>
#include <kodet/photon/group_transport.hpp>
#include <kodet/photon/transport.hpp>

namespace kodet {
namespace {

/// The first pass needs no search. It leaves the photons that remain in an order that suits the second.
/// Only a GPU gains from taking the steps in the hollow here.
template <class Node, bool Steps>
struct CrossHollow {
  Batch<Node> batch;
  ExitCode code_of;
  std::uint32_t* codes;
  std::uint32_t* indices;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Traveller traveller{batch.photons[i], static_cast<std::uint32_t>(i)};
    Photon& photon = traveller.photon;
    photon.steps = 0;
    if (photon.alive()) prepare(photon, traveller.random(batch.options), batch.scene.optics.material_count);
    batch.record(traveller);
    if constexpr (Steps) {
      while (photon.alive() && step_in_hollow(batch.scene, batch.options, traveller))
        batch.count_step(traveller);
    } else if (photon.alive()) {
      enter_hollow(batch.scene, photon);
    }
    batch.photons[i] = photon;
    if (codes == nullptr) return;
    codes[i] = photon.alive() ? code_of(photon.position, photon.direction) : (1U << code_of.bits()) - 1;
    indices[i] = traveller.index | (photon.alive() ? 0 : Batch<Node>::finished_bit);
  }
};

template <class Node, bool Plain>
struct Propagate : Batch<Node> {
  using State = Traveller;

  KOKKOS_FORCEINLINE_FUNCTION bool advance(Traveller& traveller) const {
    step<Plain>(this->scene, this->options, traveller);
    return this->end_step(traveller);
  }
};

struct TrackSizes {
  Photon const* photons;
  std::uint64_t* sizes;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { sizes[i] = photons[i].steps + 1; }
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
void Transport<Exec>::run(Exec const& exec, Scene<Exec> const& scene, Array<Photon, Exec> const& photons,
                          TransportOptions const& options, Tracks<Exec> const& tracks) {
  validate(options, photons.size());
  if (photons.size() == 0) return;
  ProfiledRegion const region("kodet::propagate");
  using Node = typename Geometry<Exec>::Node;
  auto const count = static_cast<std::uint32_t>(photons.size());
  Batch<Node> batch{scene.ref(), options, photons.data(), tracks.offsets.data(), tracks.points.data()};

  ExitCode const code(scene.geometry(), count);
  auto const input =
      code.bits() > 0 ? sorter_.input(exec, count) : typename PairSorter<Exec, std::uint32_t>::Pairs{};
  for_each_uneven<8>("kodet::propagate::hollow", exec, count,
                     CrossHollow<Node, is_gpu<Exec>>{batch, code, input.keys.data(), input.values.data()});
  if (code.bits() > 0) batch.order = sorter_.sort(exec, code.bits()).values.data();

  char const* const label = "kodet::propagate::search";
  if constexpr (is_gpu<Exec>) {
    // A small tree has little latency to hide, and touching faces spill too much from few registers.
    bool const prefer_registers = scene.geometry().stays_in_cache() || batch.scene.optics.parts.has_volumes();
    // The other surfaces cost registers even where no photon meets them.
    if (scene.has_only_plain_surfaces()) {
      launcher_.run(label, exec, count, prefer_registers, Propagate<Node, true>{batch});
    } else {
      launcher_.run(label, exec, count, prefer_registers, Propagate<Node, false>{batch});
    }
  } else {
    on_each_thread(label, exec, {count, useful_run},
                   [&](Dealer::Hand& hand) { propagate_in_groups(batch, hand); });
  }
}

template <class Exec>
void Transport<Exec>::propagate(Exec const& exec, Scene<Exec> const& scene,
                                Array<Photon, Exec> const& photons, TransportOptions const& options) {
  run(exec, scene, photons, options, {});
}

template <class Exec>
Tracks<Exec> Transport<Exec>::tracks(Exec const& exec, Scene<Exec> const& scene,
                                     Array<Photon const, Exec> const& photons,
                                     TransportOptions const& options) {
  // A first run counts the steps, so that no track is cut short.
  auto const copy = allocate<Photon>(exec, "kodet::tracks::photons", photons.size());
  Kokkos::deep_copy(exec, copy, photons);
  propagate(exec, scene, copy, options);
  Tracks<Exec> result{allocate<std::uint64_t>(exec, "kodet::tracks::offsets", photons.size() + 1), {}};
  Kokkos::parallel_for("kodet::tracks::sizes", Range<Exec>(exec, 0, photons.size()),
                       TrackSizes{copy.data(), result.offsets.data()});
  result.points = allocate<Photon>(exec, "kodet::tracks::points", counts_to_offsets(exec, result.offsets));

  Kokkos::deep_copy(exec, copy, photons);
  run(exec, scene, copy, options, result);
  exec.fence();
  return result;
}

#define KODET_INSTANTIATE(Exec) template class Transport<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
