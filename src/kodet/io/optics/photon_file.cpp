#include <array>

#include <kodet/io/optics/photon_file.hpp>
#include <kodet/io/records.hpp>

namespace kodet {
namespace {

Records::Field const position{"position", {"x", "y", "z"}};
Records::Field const direction{"direction", {"dx", "dy", "dz"}};
Records::Field const polarization{"polarization", {"px", "py", "pz"}};
Records::Field const wavelength{"wavelength", {"wavelength"}};
Records::Field const start_time{"time", {"time"}};
Records::Field const weight{"weight", {"weight"}};
Records::Field const event{"event", {"event"}};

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

}  // namespace

PhotonFile::PhotonFile(Path const& path) {
  auto const records = std::make_shared<Records>(path, "photons", position);
  photons = records->size();
  if (photons > 0 && records->has(event))
    events = records->read_indices(event, photons - 1, 1)[0] + std::uint64_t{1};
  reader = [records, blocks = std::array<Block, 2>(), given = std::size_t{0}](std::size_t wanted) mutable {
    std::size_t const count = std::min(wanted, records->size() - given);
    std::swap(blocks[0], blocks[1]);
    return blocks[0].read(*records, std::exchange(given, given + count), count);
  };
}

}  // namespace kodet
