#pragma once

#include <kodet/io/file.hpp>
#include <kodet/seeding/generator.hpp>

namespace kodet::seeding {

struct EventFile {
  Event event;
  std::size_t row_count = 0;
  std::vector<std::uint32_t> rows;     ///< Each point's row in the file, from 0.
  std::vector<std::uint64_t> hit_ids;  ///< Each point's, if the file has them.
};

/// Reads a table of space points, or the pixel hits of a TrackML hits file.
EventFile read_points(Path const& path);

/// The particle of each of `hit_ids`, from a TrackML truth file.
std::vector<std::uint64_t> read_truth(Path const& path, std::span<std::uint64_t const> hit_ids);

/// Reads a table of particle_id, pt, eta and vertex_r, or a TrackML particles file.
std::vector<Particle> read_particles(Path const& path);

/// Writes an event that has its truth, for read_points().
void write_points(Path const& path, Event const& event);

}  // namespace kodet::seeding
