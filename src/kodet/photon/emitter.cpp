#include <kodet/backends/record_fill.hpp>
#include <kodet/backends/scan.hpp>
#include <kodet/core/poisson.hpp>
#include <kodet/photon/emitter.hpp>
#include <kodet/photon/locate.hpp>
#include <kodet/photon/source_description.hpp>
#include <kodet/photon/transport_options.hpp>

namespace kodet {
namespace {

constexpr double mean_unit = 0x1p-16;

struct DescribeRadiators {
  optics::Optics optics;
  WavelengthRange range;
  Radiator* radiators;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    radiators[i] = radiator_of(optics, static_cast<std::uint32_t>(i), range);
  }
};

/// Finds each step's medium and yield. It keeps the mean if the steps repeat, and else draws a count.
template <class Ref>
struct FindYields {
  Ref scene;
  ParticleStep const* steps;
  Radiator const* radiators;
  std::uint64_t seed, first_step;
  StepYield* yields;
  std::uint64_t* means;
  std::uint64_t* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& first_unsound) const {
    ParticleStep const step = steps[i];
    float const sum =
        length(Vec3f(step.start)) + length(step.displacement) + step.time + step.charge + step.energy;
    double mean = infinity;
    if (std::isfinite(sum) && step.beta >= 0 && step.beta <= 1 + 1e-5F && step.energy >= 0 &&
        (step.medium < scene.optics.material_count || step.medium == unknown_medium)) {
      std::uint32_t const medium =
          step.medium != unknown_medium
              ? step.medium
              : medium_along(scene, step.start + 0.5 * Vec3d(step.displacement), {0.36F, 0.48F, 0.8F});
      double const cherenkov = cherenkov_yield(scene.optics, medium, radiators[medium], step);
      mean = cherenkov + scintillation_yield(scene.optics.emitters[medium], step);
      yields[i] = {mean > 0 ? static_cast<float>(cherenkov / mean) : 0, medium};
    }
    if (!(mean <= max_step_photons)) {
      first_unsound = kodet::min(first_unsound, i);
    } else if (means != nullptr) {
      means[i] = static_cast<std::uint64_t>(std::rint(mean / mean_unit));
    } else {
      counts[i] = sample_poisson(mean, {seed, step.event, first_step + i}, purpose::light_yield);
    }
  }
};

struct DrawEventCounts {
  double mean;
  Repeats repeats;
  std::uint64_t seed;
  std::uint64_t* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    RandomStream const random{seed, static_cast<std::uint32_t>(repeats.first_event + i), 0};
    counts[i] = mean > 0 && repeats.photons > 0 ? repeats.photons
                                                : sample_poisson(mean, random, purpose::light_yield);
  }
};

/// The last of `size` rising values, the first of them 0, that is at most `value`.
KOKKOS_INLINE_FUNCTION std::uint32_t interval_of(std::uint64_t value, std::uint64_t const* values,
                                                 std::uint32_t size) {
  std::uint32_t low = 0;
  for (std::uint32_t high = size; high - low > 1;) {
    std::uint32_t const middle = low + (high - low) / 2;
    (values[middle] <= value ? low : high) = middle;
  }
  return low;
}

struct Emit {
  optics::Optics optics;
  ParticleStep const* steps;
  Radiator const* radiators;
  StepYield const* yields;
  std::uint64_t const* means;  ///< Null unless the steps repeat.
  std::uint64_t const* offsets;
  std::uint32_t step_count, groups, first_event;
  std::uint64_t seed, first, first_photon;

  KOKKOS_FUNCTION Photon operator()(std::int64_t i) const {
    std::uint32_t index = interval_of(first + i, offsets, groups);
    Photon photon;
    photon.event = means != nullptr ? first_event + index : steps[index].event;
    RandomStream const random{seed, photon.event, first_photon + i};
    Uniforms const u = random.draw(purpose::source, 0);
    if (means != nullptr)
      index = interval_of(static_cast<std::uint64_t>(u.a * static_cast<double>(means[step_count])), means,
                          step_count);

    ParticleStep const step = read_only(steps[index]);
    photon.medium = yields[index].medium;
    photon.position = step.start + double{u.b} * Vec3d(step.displacement);
    photon.time = step.time + (step.beta > 0 ? u.b * length(step.displacement) /
                                                   (step.beta * static_cast<float>(speed_of_light))
                                             : 0);
    if (u.c < yields[index].cherenkov_share) {
      emit_cherenkov(optics, radiators[photon.medium], step, random, photon);
    } else {
      emit_scintillation(optics, random, photon);
    }
    // A step may reach past its material, so the transport finds the medium for itself.
    photon.medium = unknown_medium;
    return photon;
  }
};

}  // namespace

template <class Exec>
std::uint64_t Emitter<Exec>::load(Exec const& exec, Scene<Exec> const& scene,
                                  Array<ParticleStep const, Exec> const& steps, WavelengthRange cherenkov,
                                  std::uint64_t seed, std::uint64_t first_step,
                                  std::optional<Repeats> const& repeats) {
  validate(cherenkov);
  std::size_t const limit = repeats ? max_track_steps : max_batch_photons;
  if (steps.size() > limit)
    throw InputError("there are ", steps.size(), " steps at once; the limit is ", limit);
  ProfiledRegion const region("kodet::emitter::load");
  optics_ = scene.ref().optics;
  seed_ = seed;
  photons_ = 0;
  repeats_ = repeats;
  steps_ = steps;

  auto const radiators =
      reserve<Radiator>(exec, radiators_, "kodet::emitter::radiators", optics_.material_count);
  Kokkos::parallel_for("kodet::emitter::radiators", Range<Exec>(exec, 0, radiators.size()),
                       DescribeRadiators{optics_, cherenkov, radiators.data()});
  auto const yields = reserve<StepYield>(exec, yields_, "kodet::emitter::yields", steps.size());
  auto const means =
      reserve<std::uint64_t>(exec, means_, "kodet::emitter::means", repeats ? steps.size() + 1 : 0);
  auto const counts = reserve<std::uint64_t>(exec, offsets_, "kodet::emitter::offsets",
                                             (repeats ? repeats->events : steps.size()) + 1);
  std::int64_t unsound = 0;
  Kokkos::parallel_reduce(
      "kodet::emitter::yields", Range<Exec>(exec, 0, steps.size()),
      FindYields<typename Scene<Exec>::Ref>{scene.ref(), steps.data(), radiators.data(), seed, first_step,
                                            yields.data(), repeats ? means.data() : nullptr, counts.data()},
      Kokkos::Min<std::int64_t>(unsound));
  if (unsound < static_cast<std::int64_t>(steps.size())) {
    throw InputError("step ", first_step + unsound,
                     " (counted from 0) needs finite values, a beta from 0 to 1, an energy of 0 or more, a "
                     "material of the scene and at most ",
                     max_step_photons, " photons");
  }
  if (repeats) {
    double const mean = mean_unit * static_cast<double>(counts_to_offsets(exec, means));
    Kokkos::parallel_for("kodet::emitter::counts", Range<Exec>(exec, 0, repeats->events),
                         DrawEventCounts{mean, *repeats, seed, counts.data()});
  }
  return photons_ = counts_to_offsets(exec, counts);
}

template <class Exec>
void Emitter<Exec>::emit(Exec const& exec, std::uint64_t first, std::uint64_t first_photon,
                         Array<Photon, Exec> const& photons) const {
  if (first > photons_ || photons.size() > photons_ - first)
    throw InputError("only ", photons_, " photons are loaded");
  auto const steps = static_cast<std::uint32_t>(steps_.size());
  fill_records(
      "kodet::emitter::emit", exec, photons,
      Emit{optics_, steps_.data(), radiators_.data(), yields_.data(), repeats_ ? means_.data() : nullptr,
           offsets_.data(), steps, repeats_ ? repeats_->events : steps, repeats_ ? repeats_->first_event : 0,
           seed_, first, first_photon});
}

#define KODET_INSTANTIATE(Exec) template class Emitter<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
