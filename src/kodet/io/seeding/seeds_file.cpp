#include <algorithm>

#include <kodet/io/seeding/csv_writer.hpp>
#include <kodet/io/seeding/seeds_file.hpp>

namespace kodet::seeding {

void SeedsFile::write(std::span<Seed const> seeds, std::span<TrackParameters const> parameters,
                      std::span<std::uint32_t const> rows) {
  CsvWriter csv("bottom,middle,top,quality,z_vertex,pt,charge,eta,phi,d0,z0");
  constexpr std::size_t block = 4096;
#pragma omp parallel for ordered schedule(static, 1) if (seeds.size() > block)
  for (std::size_t first = 0; first < seeds.size(); first += block) {
    CsvWriter part;
    for (std::size_t i = first; i < std::min(first + block, seeds.size()); ++i) {
      Seed const& seed = seeds[i];
      TrackParameters const& track = parameters[i];
      part.row(rows[seed.bottom], rows[seed.middle], rows[seed.top], seed.quality, seed.z_vertex, track.pt,
               track.charge, track.eta, track.phi, track.d0, track.z0);
    }
#pragma omp ordered
    csv.append(part);
  }
  csv.save(file_, path_);
}

}  // namespace kodet::seeding
