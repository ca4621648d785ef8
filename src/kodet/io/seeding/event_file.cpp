#include <cmath>
#include <unordered_map>

#include <kodet/core/blocks.hpp>
#include <kodet/core/error.hpp>
#include <kodet/io/seeding/csv_writer.hpp>
#include <kodet/io/seeding/event_file.hpp>
#include <kodet/io/table.hpp>

namespace kodet::seeding {
namespace {

float read_float(Table const& table, std::size_t row, std::size_t column,
                 Quantity quantity = Quantity::length) {
  double const value = table.finite_number(row, column, quantity);
  if (!std::isfinite(static_cast<float>(value)))
    throw InputError(table.place(row), ": ", value, " is too large");
  return static_cast<float>(value);
}

float read_variance(Table const& table, std::size_t row, std::size_t column) {
  float const value = read_float(table, row, column, Quantity::area);
  if (value < 0) throw InputError(table.place(row), ": ", table.header()[column].name, " is negative");
  return value;
}

constexpr std::uint64_t pixel_barrel = 8;

bool is_pixel_volume(std::uint64_t volume) {
  return volume >= pixel_barrel - 1 && volume <= pixel_barrel + 1;
}

/// Gives a TrackML pixel hit the variances of its 50 x 56 micron pixel, which the files lack.
void set_pixel_variances(std::uint64_t volume, SpacePoint& point) {
  point.var_r = volume == pixel_barrel ? 0.00002F : 0.00026F;
  point.var_z = volume == pixel_barrel ? 0.00026F : 0;
}

void require_known_version(Table const& table) {
  auto const column = table.find_column("format_version");
  if (column && table.rows() > 0 && table.whole_number(0, *column) != 1) {
    throw InputError(table.place(0), ": format_version: this kodet reads version 1 only");
  }
}

}  // namespace

EventFile read_points(Path const& path) {
  Table const table(path);
  require_known_version(table);
  std::size_t const x = table.column("x"), y = table.column("y"), z = table.column("z");
  bool const trackml =
      table.find_column("volume_id") && !table.find_column("var_r") && !table.find_column("var_z");
  std::size_t const volume = trackml ? table.column("volume_id") : 0;
  std::size_t const var_r = trackml ? 0 : table.column("var_r"), var_z = trackml ? 0 : table.column("var_z");
  auto const particle = table.find_column("particle_id"), hit = table.find_column("hit_id");

  EventFile file;
  file.row_count = table.rows();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!trackml || is_pixel_volume(table.whole_number(row, volume)))
      file.rows.push_back(static_cast<std::uint32_t>(row));
  }
  file.event.points.resize(file.rows.size());
  if (particle) file.event.particle_ids.resize(file.rows.size());
  if (hit) file.hit_ids.resize(file.rows.size());
  for_each_in_blocks(file.rows.size(), Table::block_rows, [&](std::size_t i) {
    std::size_t const row = file.rows[i];
    SpacePoint point{read_float(table, row, x), read_float(table, row, y), read_float(table, row, z)};
    if (trackml) {
      set_pixel_variances(table.whole_number(row, volume), point);
    } else {
      point.var_r = read_variance(table, row, var_r);
      point.var_z = read_variance(table, row, var_z);
    }
    file.event.points[i] = point;
    if (particle) file.event.particle_ids[i] = table.whole_number(row, *particle);
    if (hit) file.hit_ids[i] = table.whole_number(row, *hit);
  });
  if (file.rows.empty() && table.rows() > 0) {
    throw InputError(path.string(),
                     ": has no column 'var_r', and no hit in TrackML's pixel volumes 7, 8 and 9");
  }
  return file;
}

std::vector<std::uint64_t> read_truth(Path const& path, std::span<std::uint64_t const> hit_ids) {
  Table const table(path);
  std::size_t const hit = table.column("hit_id"), particle = table.column("particle_id");
  std::unordered_map<std::uint64_t, std::uint64_t> particle_of;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!particle_of.emplace(table.whole_number(row, hit), table.whole_number(row, particle)).second) {
      throw InputError(table.place(row), ": hit ", table.whole_number(row, hit), " is listed twice");
    }
  }
  std::vector<std::uint64_t> particles;
  for (std::uint64_t const id : hit_ids) {
    auto const found = particle_of.find(id);
    if (found == particle_of.end()) throw InputError(path.string(), ": has no row for hit ", id);
    particles.push_back(found->second);
  }
  return particles;
}

std::vector<Particle> read_particles(Path const& path) {
  Table const table(path);
  std::size_t const id = table.column("particle_id");
  bool const trackml = table.find_column("px") && !table.find_column("pt");
  std::vector<Particle> particles;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    auto const value = [&](char const* name, Quantity quantity = Quantity::number) {
      return table.finite_number(row, table.column(name), quantity);
    };
    if (trackml) {
      double const pt_in_gev = std::hypot(value("px"), value("py"));
      particles.push_back({table.whole_number(row, id), 1000 * pt_in_gev, std::asinh(value("pz") / pt_in_gev),
                           std::hypot(value("vx"), value("vy"))});
    } else {
      particles.push_back({table.whole_number(row, id), value("pt", Quantity::energy), value("eta"),
                           value("vertex_r", Quantity::length)});
    }
  }
  return particles;
}

void write_points(Path const& path, Event const& event) {
  OutputFile file(path);
  auto const add_row = [&](std::size_t i, CsvWriter::Rows& text) {
    SpacePoint const& point = event.points[i];
    text.add(point.x, point.y, point.z, point.var_r, point.var_z, event.particle_ids.at(i));
  };
  CsvWriter("x,y,z,var_r,var_z,particle_id", event.points.size(), add_row).save(file, path);
}

}  // namespace kodet::seeding
