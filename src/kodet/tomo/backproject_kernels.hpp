#pragma once

#include <kodet/backends/scratch_copy.hpp>
#include <kodet/tomo/backproject.hpp>
#include <kodet/tomo/patch.hpp>

namespace kodet::tomo::detail {

/// A team makes a tile of PatchesX x PatchesY patches in `Slices` slices. It takes the projections in stages
/// of `Angles`, and holds in scratch memory the window of each that the tile can see.
template <bool Gpu, int Slices, int Angles, int PatchesX = 16, int PatchesY = 16, int TeamsPerProcessor = 2, int Unroll = 4>
struct TileShape {
  static constexpr int slices = Slices;
  static constexpr int angles = Angles;
  static constexpr int unroll = Unroll;
  static constexpr int patches_x = PatchesX;
  static constexpr int patches = PatchesX * PatchesY;
  static constexpr int width = 3 * PatchesX;
  static constexpr int height = 3 * PatchesY;
  static constexpr int threads = Gpu ? patches : 1;
  static constexpr int scratch_level = Gpu ? 0 : 1;
  using Bounds = Kokkos::LaunchBounds<threads, TeamsPerProcessor>;

  /// The floats that one instruction moves.
  static constexpr int run = Gpu && Slices > 1 ? 2 : Slices;
  /// The floats of one bin. An odd number of runs puts 16 neighbouring bins in different memory banks.
  static constexpr int stride = 2 * Slices + (Gpu && Slices > 1 ? run : 0);

  /// No patch's middle lies further than this from the tile's.
  static constexpr int radius = [] {
    int bound = 0;
    while (4 * bound * bound <= square(width - 3) + square(height - 3)) ++bound;
    return bound;
  }();
  /// A patch reads from one bin before its own to two after, and a window starts on an even bin.
  static constexpr int window = 2 * radius + 6;
  static_assert(window <= 256);

  /// Each row of the table begins with zeros, for the windows that miss it and those that miss the row before.
  static constexpr int margin = window + 2;
  static constexpr int pitch(int columns) { return margin + divide_up(columns, 2) * 2 + 2; }
};

/// Writes the table that the tiles read: (group of slices, sorted row, bin), with f and D in each bin.
template <class Shape>
struct FillTable {
  static constexpr int runs = Shape::stride / Shape::run;

  Pixels<float const> sinograms;
  SortedRow const* rows;
  Pixels<float> table;

  KOKKOS_FUNCTION void operator()(int group, int row, int index) const {
    int const source = rows[row].source;
    int const bin = index / runs - Shape::margin;
    int const column = source % 2 == 0 ? bin : sinograms.columns - 1 - bin;
    int const place = index % runs * Shape::run;
    bool const second_difference = place >= Shape::slices;
    float values[Shape::run];
    for (int i = 0; i < Shape::run; ++i) {
      int const slice = group * Shape::slices + place % Shape::slices + i;
      bool const present = source >= 0 && slice < sinograms.images;
      float const* const line = present ? &sinograms(slice, source / 2, 0) : nullptr;
      float const value = at(line, column, present);
      float const sides =
          at(line, column - 1, present && second_difference) + at(line, column + 1, present && second_difference);
      values[i] = second_difference ? sides - 2 * value : value;
    }
    FloatPack<Shape::run>::load(values).template store<Shape::run>(&table(group, row, index * Shape::run));
  }

  KOKKOS_FUNCTION float at(float const* line, int column, bool wanted) const {
    return wanted && static_cast<unsigned>(column) < static_cast<unsigned>(sinograms.columns) ? line[column] : 0;
  }
};

template <class Shape, class Team>
struct BackprojectTiles {
  static constexpr int window_floats = Shape::window * Shape::stride;
  /// Before each window stand dx, dy and the position in it of the tile's middle.
  static constexpr int header_floats = Shape::threads == 1 ? 8 : 4;
  static constexpr int angle_floats = header_floats + window_floats;
  static constexpr int stage_floats = Shape::angles * angle_floats;
  static constexpr int scratch_size = 2 * stage_floats;
  static constexpr int patches_per_thread = Shape::patches / Shape::threads;
  static constexpr int threads_per_window = kodet::max(Shape::threads / Shape::angles, 1);

  Pixels<float const> table;
  SortedRow const* rows;
  int sector_ends[4];  ///< In stages.
  int tiles_x;
  int tiles_y;
  Pixels<float> slices;

  struct Tile {
    int group;
    int x;
    int y;
    float* scratch;
  };
  using Patches = Patch<Shape::slices>[patches_per_thread];

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    int const rank = team.league_rank();
    Tile const tile = {rank / (tiles_x * tiles_y), rank % tiles_x * Shape::width,
                       rank / tiles_x % tiles_y * Shape::height,
                       scratch_floats<Shape::scratch_level>(team, scratch_size)};
    Patches patches;
    fetch(team, tile, 0);
    add_sector<0>(team, tile, patches);
    add_sector<1>(team, tile, patches);
    add_sector<2>(team, tile, patches);
    add_sector<3>(team, tile, patches);
    for (int i = 0; i < patches_per_thread; ++i) store(tile, team.team_rank() + i, patches[i]);
    // A GPU may give this team another tile, whose first fetch must not overtake a slow thread.
    team.team_barrier();
  }

  // Sixteen threads in a row take 4 x 4 patches, which never lie more than 16 bins apart.
  KODET_FUNCTION static int patch_x(unsigned patch) {
    return 3 * (patch / 16 % (Shape::patches_x / 4) * 4 + patch % 4) + 1;
  }
  KODET_FUNCTION static int patch_y(unsigned patch) {
    return 3 * (patch / 16 / (Shape::patches_x / 4) * 4 + patch / 4 % 4) + 1;
  }

  /// Starts to copy a stage's windows into the half of the scratch memory that is not in use.
  KODET_FUNCTION void fetch(Team const& team, Tile const& tile, int stage) const {
    unsigned const thread = team.team_rank();
    for (int i = 0; i < Shape::angles * threads_per_window / Shape::threads; ++i) {
      int const angle = thread / threads_per_window + i;
      int const index = stage * Shape::angles + angle;
      SortedRow const row = rows[index];
      float const middle = row.origin + (tile.x + 0.5F * (Shape::width - 1)) * row.dx +
                           (tile.y + 0.5F * (Shape::height - 1)) * row.dy;
      int const first = (static_cast<int>(std::floor(middle)) - Shape::radius - 1) & ~1;
      int const start = clamp(first * Shape::stride + Shape::margin * Shape::stride, 0, table.columns);

      float* const to = tile.scratch + stage % 2 * stage_floats + angle * angle_floats;
      start_scratch_copy<window_floats, threads_per_window>(to + header_floats, &table(tile.group, index, start),
                                                            thread % threads_per_window);
      if (thread % threads_per_window == 0) {
        float const header[4] = {row.dx, row.dy, middle - first - 0.5F, 0};
        FloatPack<4>::load(header).template store<4>(to);
      }
    }
  }

  template <int Sector>
  KODET_FUNCTION void add_sector(Team const& team, Tile const& tile, Patches& patches) const {
    for (int stage = Sector == 0 ? 0 : sector_ends[kodet::max(Sector - 1, 0)]; stage < sector_ends[Sector]; ++stage) {
      finish_scratch_copies(team);
      if (stage + 1 < sector_ends[3]) fetch(team, tile, stage + 1);
      for (int i = 0; i < patches_per_thread; ++i) {
        float const x = patch_x(team.team_rank() + i) - 0.5F * (Shape::width - 1);
        float const y = patch_y(team.team_rank() + i) - 0.5F * (Shape::height - 1);
        Patch<Shape::slices> patch = patches[i];
        float const* window = tile.scratch + stage % 2 * stage_floats;
        KODET_GPU_UNROLL(Shape::unroll)
        for (int angle = 0; angle < Shape::angles; ++angle, window += angle_floats) {
          float header[4];
          FloatPack<4>::template load<4>(window).store(header);
          patch.template add<Sector, Shape::stride, Shape::run>(
              window + header_floats, header[2] + x * header[0] + y * header[1], header[0], header[1]);
        }
        patches[i] = patch;
      }
    }
  }

  KODET_FUNCTION void store(Tile const& tile, int index, Patch<Shape::slices> const& patch) const {
    KODET_GPU_UNROLL(9)
    for (int pixel = 0; pixel < 9; ++pixel) {
      int const x = tile.x + patch_x(index) + pixel % 3 - 1;
      int const y = tile.y + patch_y(index) + pixel / 3 - 1;
      if (x >= slices.columns || y >= slices.rows) continue;
      float values[Shape::slices];
      patch.pixel(pixel % 3 - 1, pixel / 3 - 1).store(values);
      for (int i = 0; i < Shape::slices; ++i) {
        int const slice = tile.group * Shape::slices + i;
        if (slice < slices.images) slices(slice, y, x) = values[i];
      }
    }
  }
};

}  // namespace kodet::tomo::detail
