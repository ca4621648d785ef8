#include <kodet/io/seeding/csv_writer.hpp>
#include <kodet/io/seeding/seeds_file.hpp>

namespace kodet::seeding {

void SeedsFile::write(std::span<Seed const> seeds, std::span<TrackParameters const> parameters,
                      std::span<std::uint32_t const> rows) {
  auto const add_row = [&](std::size_t i, CsvWriter::Rows& text) {
    Seed const& seed = seeds[i];
    TrackParameters const& track = parameters[i];
    text.add(rows[seed.bottom], rows[seed.middle], rows[seed.top], seed.quality, seed.z_vertex, track.pt,
             track.charge, track.eta, track.phi, track.d0, track.z0);
  };
  CsvWriter("bottom,middle,top,quality,z_vertex,pt,charge,eta,phi,d0,z0", seeds.size(), add_row)
      .save(file_, path_);
}

}  // namespace kodet::seeding
