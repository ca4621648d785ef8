#pragma once

#include <kodet/backends/memory.hpp>
#include <kodet/core/distribution.hpp>
#include <kodet/photon/part_layout.hpp>
#include <kodet/photon/surface.hpp>

// Materials and surfaces as kernels see them.
namespace kodet::optics {

/// The refractive index of an opaque material.
inline constexpr float no_index = -1;

/// Stands for an infinite length, which would not interpolate.
inline constexpr float endless = 1e30F;

struct alignas(16) Values {
  float a, b, c, d;
};

/// Up to four spectra, tabulated at all of their own points, so that nothing is resampled.
/// Evenly spaced guides lead from a wavelength to its row.
struct alignas(16) Table {
  std::uint32_t first_guide;
  std::uint32_t cells;  ///< 0 if the spectra are constant, and then `first_guide` is their row.
  float low;
  float cells_per_nm;

  KODET_FUNCTION std::uint32_t cell(float wavelength) const {
    return static_cast<std::uint32_t>(
        clamp((wavelength - low) * cells_per_nm, 0.0F, static_cast<float>(cells - 1)));
  }
};

struct alignas(16) MaterialRecord {
  Table table;  ///< Refractive index, group index, absorption length, scattering length.
  std::uint32_t first_component;
  std::uint32_t components;
};

/// Mie scattering is one of these too, so that materials without it pay nothing.
struct ComponentRecord {
  Table table;  ///< Absorption length, probability of re-emission.
  Distribution emission_spectrum{};
  Distribution emission_time{};
  float decay_time = 0;
  bool redshift_only = false;
  bool is_mie = false;
  float forward = 0, backward = 0, forward_share = 0;
};

/// What a material needs to turn particles' steps into light.
struct EmitterRecord {
  float shortest, longest;  ///< The default range of Cherenkov light.
  float yield, birks;
  std::uint32_t first_component;
};

struct ScintillationRecord {
  float cumulative_fraction;
  float decay_time, onset_time;  ///< The delay is the sum of two exponential ones.
  Distribution spectrum;
};

enum class SurfaceModel : std::uint8_t {
  simple,     // detect, absorb, reflect_diffuse, reflect_specular
  wls,        // absorb, reemit, reflect_diffuse, reflect_specular
  thin_film,  // eta, k, detect, reflect_diffuse
  dichroic,
  geant4,  // reflectivity, transmittance, efficiency
  exit,    // The way out of the outermost volume.
};

struct FinishRecord {
  Table reflections{};  ///< Spike, lobe, backscatter.
  Table indices{};      ///< Eta (0 if there is none), k, the gap's index.
  Facets facets{};
  Finish finish{};
  bool metal = false;
  float spread = 0;  ///< Sigma alpha, or 1 - polish.
  float roughness = 0;
};

struct SurfaceRecord {
  Table table{};
  SurfaceModel model{};
  bool transmissive = false;
  float thickness = 0;
  Distribution emission_spectrum{};
  std::uint32_t first_angle = 0;
  std::uint32_t angles = 0;
  FinishRecord finish{};
};

struct DichroicAngle {
  Table table;  ///< Reflect, transmit.
  float angle;
};

/// Every array of a scene's optics. `Store` is std::vector on the host and a pointer in kernels.
template <template <class> class Store>
struct Arrays {
  Store<std::uint32_t> guides;
  Store<float> knots;
  Store<Values> values;
  Store<DistributionPoint> distributions;
  Store<MaterialRecord> materials;
  Store<ComponentRecord> components;
  Store<EmitterRecord> emitters;
  Store<ScintillationRecord> scintillations;
  Store<SurfaceRecord> surfaces;
  Store<DichroicAngle> angles;
  PartArrays<Store> parts;
  Store<std::int32_t> channels;  ///< Of each placed copy.
  std::uint32_t world = 0;
  std::uint32_t material_count = 0;
};

/// What it takes to read a Table; small enough to hand to a function that is not inlined.
struct Tables {
  std::uint32_t const* guides;
  float const* knots;
  Values const* values;

  KODET_FUNCTION Values at(Table const& table, float wavelength) const {
    if (table.cells == 0) return read_only(values[table.first_guide]);
    std::uint32_t const guide = table.first_guide + table.cell(wavelength);
    std::uint32_t row = guides[guide];
    for (std::uint32_t last = guides[guide + 1]; row < last;) {
      std::uint32_t const middle = (row + last + 1) / 2;
      if (knots[middle] <= wavelength) {
        row = middle;
      } else {
        last = middle - 1;
      }
    }
    float const share = clamp((wavelength - knots[row]) / (knots[row + 1] - knots[row]), 0.0F, 1.0F);
    float const rest = 1 - share;
    Values const below = read_only(values[row]);
    Values const above = read_only(values[row + 1]);
    return {rest * below.a + share * above.a, rest * below.b + share * above.b,
            rest * below.c + share * above.c, rest * below.d + share * above.d};
  }
};

struct Optics : Arrays<Pointer> {
  KODET_FUNCTION Tables tables() const { return {guides, knots, values}; }
  KODET_FUNCTION Values at(Table const& table, float wavelength) const {
    return tables().at(table, wavelength);
  }

  KODET_FUNCTION float refractive_index(std::uint32_t material, float wavelength) const {
    return at(read_only(materials[material].table), wavelength).a;
  }
};

}  // namespace kodet::optics
