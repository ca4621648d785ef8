#include <array>

#include <kodet/io/optics/light_file.hpp>
#include <kodet/io/optics/readout_file.hpp>
#include <kodet/io/records.hpp>

namespace kodet {
namespace {

Records::Field const position{"position", {"x", "y", "z"}, Quantity::length};
Records::Field const direction{"direction", {"dx", "dy", "dz"}, Quantity::any};
Records::Field const polarization{"polarization", {"px", "py", "pz"}, Quantity::any};
Records::Field const wavelength{"wavelength", Quantity::wavelength};
Records::Field const start_time{"time", Quantity::time};
Records::Field const weight{"weight"};
Records::Field const step_start{"start", {"x", "y", "z"}, Quantity::length};
Records::Field const step_end{"end", {"x_end", "y_end", "z_end"}, Quantity::length};
Records::Field const event{"event"};

template <class T>
std::vector<Vec3<T>> as_vectors(std::vector<double> const& values) {
  std::vector<Vec3<T>> vectors(values.size() / 3);
  for (std::size_t i = 0; i < vectors.size(); ++i)
    vectors[i] = Vec3<T>(Vec3d{values[3 * i], values[3 * i + 1], values[3 * i + 2]});
  return vectors;
}

std::vector<float> as_floats(std::vector<double> const& values) { return {values.begin(), values.end()}; }

struct Block {
  std::vector<Vec3d> positions;
  std::vector<Vec3f> directions, polarizations;
  std::vector<float> wavelengths, times, weights;
  std::vector<std::uint32_t> events;

  PhotonArrays read(Records const& records, std::size_t first, std::size_t count) {
    positions = as_vectors<double>(records.read(position, first, count));
    directions = as_vectors<float>(records.read(direction, first, count));
    wavelengths = as_floats(records.read(wavelength, first, count));
    if (records.has(polarization))
      polarizations = as_vectors<float>(records.read(polarization, first, count));
    if (records.has(start_time)) times = as_floats(records.read(start_time, first, count));
    if (records.has(weight)) weights = as_floats(records.read(weight, first, count));
    if (records.has(event)) events = records.read_indices(event, first, count);
    return {{}, positions, directions, wavelengths, polarizations, times, weights, events};
  }
};

std::vector<ParticleStep> read_steps(Records const& records, std::size_t first, std::size_t count) {
  auto const starts = as_vectors<double>(records.read(step_start, first, count));
  auto const ends = as_vectors<double>(records.read(step_end, first, count));
  std::vector<ParticleStep> steps(count);
  for (std::size_t i = 0; i < count; ++i) steps[i] = {starts[i], Vec3f(ends[i] - starts[i])};
  auto const fill = [&](Records::Field const& field, float ParticleStep::* member, bool required) {
    if (!required && !records.has(field)) return false;
    auto const values = records.read(field, first, count);
    for (std::size_t i = 0; i < count; ++i) steps[i].*member = static_cast<float>(values[i]);
    return true;
  };
  fill(start_time, &ParticleStep::time, true);
  fill("beta", &ParticleStep::beta, true);
  // With neither there would be no light.
  fill("charge", &ParticleStep::charge, !fill({"energy", Quantity::energy}, &ParticleStep::energy, false));
  if (records.has(event)) {
    auto const events = records.read_indices(event, first, count);
    for (std::size_t i = 0; i < count; ++i) steps[i].event = events[i];
  }
  return steps;
}

LightFile described(Records const& records, Light light) {
  bool const numbered = records.size() > 0 && records.has(event);
  return {std::move(light), records.size(),
          numbered ? records.read_indices(event, records.size() - 1, 1)[0] + std::uint64_t{1} : 1};
}

}  // namespace

LightFile open_photon_file(Path const& path) {
  auto const records = std::make_shared<Records>(path, "photons", position);
  require_known_event_format(*records);
  return described(*records, PhotonReader([records, blocks = std::array<Block, 2>(),
                                           given = std::size_t{0}](std::size_t wanted) mutable {
    std::size_t const count = std::min(wanted, records->size() - given);
    std::swap(blocks[0], blocks[1]);
    return blocks[0].read(*records, std::exchange(given, given + count), count);
  }));
}

LightFile open_step_file(Path const& path, WavelengthRange cherenkov) {
  auto const records = std::make_shared<Records>(path, "steps", step_start);
  auto const read = [records, steps = std::vector<ParticleStep>(),
                     given = std::size_t{0}](std::size_t wanted) mutable {
    std::size_t const count = std::min(wanted, records->size() - given);
    steps = read_steps(*records, std::exchange(given, given + count), count);
    return std::span<ParticleStep const>(steps);
  };
  return described(*records, StepReader{read, cherenkov});
}

}  // namespace kodet
