#pragma once

#include <kodet/tomo/geometry.hpp>
#include <kodet/tomo/options.hpp>

#include "options.hpp"

// Each of these changes only what the options give.
namespace kodet::python {

inline void read_algorithm(Options const& given, tomo::Algorithm& algorithm) {
  if (given.has("method")) algorithm.method = tomo::method_named(given.get<std::string>("method"));
  if (given.has("filter")) algorithm.filter = tomo::filter_named(given.get<std::string>("filter"));
  given.read("iterations", algorithm.iterations);
  if (is_iterative(algorithm.method) && algorithm.filter != tomo::Filter::ramp)
    throw InputError("a filter goes with the methods exact and fast");
  if (given.has("iterations") && (!is_iterative(algorithm.method) || algorithm.iterations < 1))
    throw InputError("iterations must be 1 or more, and go with the methods sirt and cgls");
}

inline void read_region(Options const& given, std::optional<tomo::Region>& region) {
  if (!given.has("region")) return;
  auto const [x, y, width, height] = given.get<std::array<int, 4>>("region");
  region = {x, y, width, height};
}

/// Returns whether the projections are counts, which need flats.
inline bool read_preparation(Options const& given, tomo::Preparation& preparation) {
  given.read("interpolate_flats", preparation.interpolate_flats);
  given.read("zingers", preparation.zinger_threshold);
  given.read("binning", preparation.binning);
  given.read("rings", preparation.ring_width);
  if (given.has("paganin")) {
    auto const [ratio, energy, distance, pixel_size] = given.get<std::array<double, 4>>("paganin");
    preparation.paganin_length = tomo::paganin_length(ratio, energy, distance, pixel_size);
  }
  validate(preparation);
  if (!given.has("values")) return true;
  std::size_t const kind =
      choice("values", given.get<std::string>("values"), std::array{"counts", "transmission", "attenuation"});
  preparation.logarithm = kind != 2;
  return kind == 0;
}

}  // namespace kodet::python
