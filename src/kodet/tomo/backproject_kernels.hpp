#pragma once

#include <kodet/backends/loop_hints.hpp>
#include <kodet/backends/scratch_copy.hpp>
#include <kodet/tomo/backproject.hpp>
#include <kodet/tomo/patch.hpp>

namespace kodet::tomo::detail {

/// A team makes a square tile of patches in `Slices` slices. It takes the projections in stages of `Angles`,
/// and holds in scratch memory the window of each that the tile can see.
template <bool Gpu, int Slices, int Angles, int PatchesASide = Gpu ? 16 : 28>
struct TileShape {
  static constexpr int slices = Slices;
  static constexpr int angles = Angles;
  static constexpr int patches_a_side = PatchesASide;
  static constexpr int patches = square(patches_a_side);
  static constexpr int side = 3 * patches_a_side;
  static constexpr int threads = Gpu ? patches : 1;
  /// Whether to leave out the rows that fill up a stage and the patches that fill up a tile.
  /// On a GPU the tests cost more than they save.
  static constexpr bool skips_padding = !Gpu;
  static constexpr int scratch_level = Gpu ? 0 : 1;
  /// A group's sums leave a GPU thread no registers to unroll with.
  static constexpr int unroll = Slices == 1 ? 8 : 1;
  static constexpr int blocks_per_multiprocessor = Slices == 1 ? 4 : PatchesASide < 16 ? 3 : 2;
  using Bounds = Kokkos::LaunchBounds<threads, blocks_per_multiprocessor>;

  /// The floats that one instruction moves.
  static constexpr int run = Gpu && Slices > 1 ? 2 : Slices;
  /// The floats of one bin. An odd number of runs puts 16 neighbouring bins in different memory banks.
  static constexpr int stride = 2 * Slices + (Gpu && Slices > 1 ? run : 0);

  /// No patch's middle lies further than this from the tile's.
  static constexpr int radius = Gpu ? 32 : 58;
  static_assert(2 * square(radius) > square(side - 3));
  /// A patch reads from one bin before its own to two after, and a window starts on an even bin.
  static constexpr int window = 2 * radius + 6;
  static_assert(window <= 256);

  /// Each row of the table begins with zeros, for the windows that miss it and those that miss the row
  /// before.
  static constexpr int margin = window + 2;
  static constexpr int pitch(int columns) { return margin + divide_up(columns, 2) * 2 + 2; }
};

/// Writes the table that the tiles read: (group of slices, sorted row, bin), with f and D in each bin.
template <class Shape>
struct FillTable {
  using Run = FloatPack<Shape::run>;
  static constexpr unsigned runs = Shape::slices / Shape::run;

  Pixels<float const> sinograms;
  SortedRow const* rows;
  Pixels<float> table;

  KOKKOS_FUNCTION void operator()(int group, int row, unsigned index) const {
    int const source = rows[row].source;
    int const bin = static_cast<int>(index / runs) - Shape::margin;
    int const column = (source & 1) == 0 ? bin : sinograms.columns - 1 - bin;
    int const place = index % runs * Shape::run;
    float values[Shape::run] = {};
    float bends[Shape::run] = {};
    if (source >= 0 && column >= -1 && column <= sinograms.columns) {
      for (int i = 0; i < Shape::run; ++i) {
        // A group's spare lanes repeat the last slice.
        int const slice = kodet::min(group * Shape::slices + place + i, sinograms.images - 1);
        float const* const line = &sinograms(slice, source >> 1, 0);
        values[i] = at(line, column);
        bends[i] = at(line, column - 1) + at(line, column + 1) - 2 * values[i];
      }
    }
    float* const to = &table(group, row, index / runs * Shape::stride + place);
    Run::load(values).template store<Shape::run>(to);
    Run::load(bends).template store<Shape::run>(to + Shape::slices);
    // Nothing reads the gap, but memory is written fastest in whole lines.
    if (Shape::stride > 2 * Shape::slices && place == 0)
      Run().template store<Shape::run>(to + 2 * Shape::slices);
  }

  KODET_FUNCTION float at(float const* line, int column) const {
    return static_cast<unsigned>(column) < static_cast<unsigned>(sinograms.columns) ? line[column] : 0;
  }
};

template <class Shape, class Team>
struct BackprojectTiles {
  using Copier = ScratchCopier<Team>;
  static constexpr int window_floats = Shape::window * Shape::stride;
  static constexpr int stage_floats = Shape::angles * window_floats;
  /// The team works out where its windows lie for this many projections at a time, well before their stages.
  /// A thread that did so as it started a copy would keep the others waiting.
  static constexpr unsigned planned = 128;
  static_assert(planned % Shape::angles == 0 && planned >= 2 * Shape::angles);
  static constexpr int plan_floats =
      sizeof(WindowPlan) / sizeof(float);  // NOLINT(bugprone-sizeof-expression)
  static constexpr int plans_offset = 2 * stage_floats;
  static constexpr int copier_offset = plans_offset + 2 * planned * plan_floats;
  static constexpr int scratch_size = copier_offset + Copier::own_floats;
  static constexpr int patches_per_thread = Shape::patches / Shape::threads;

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
    int width;
    int height;
    float* scratch;
    Copier copier;
  };
  using Patches = Patch<Shape>[patches_per_thread];

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    int const rank = team.league_rank();
    float* const scratch = scratch_floats<Shape::scratch_level>(team, scratch_size);
    int const width = tile_side(slices.columns, tiles_x), height = tile_side(slices.rows, tiles_y);
    Tile const tile = {rank / (tiles_x * tiles_y),
                       rank % tiles_x * width,
                       rank / tiles_x % tiles_y * height,
                       width,
                       height,
                       scratch,
                       Copier(team, scratch + copier_offset, Shape::angles)};
    Patches patches;
    plan(team, tile, 0);
    team.team_barrier();
    fetch(team, tile, 0);
    add_sector<0>(team, tile, patches);
    add_sector<1>(team, tile, patches);
    add_sector<2>(team, tile, patches);
    add_sector<3>(team, tile, patches);
    store(team, tile, patches);
  }

  /// Where padding costs nothing, the tiles share a slice evenly, so that the threads finish together.
  KODET_FUNCTION static int tile_side(int pixels, int tiles) {
    return Shape::skips_padding ? 3 * divide_up(pixels, 3 * tiles) : Shape::side;
  }

  // Sixteen threads in a row take 4 x 4 patches, which never lie more than 16 bins apart.
  KODET_FUNCTION static int patch_x(unsigned patch) {
    return 3 * (patch / 16 % (Shape::patches_a_side / 4) * 4 + patch % 4) + 1;
  }
  KODET_FUNCTION static int patch_y(unsigned patch) {
    return 3 * (patch / 16 / (Shape::patches_a_side / 4) * 4 + patch / 4 % 4) + 1;
  }

  KODET_FUNCTION bool skips(Tile const& tile, unsigned patch) const {
    return Shape::skips_padding && (patch_x(patch) > kodet::min(tile.width, slices.columns - tile.x) ||
                                    patch_y(patch) > kodet::min(tile.height, slices.rows - tile.y));
  }

  KODET_FUNCTION static WindowPlan& plan_of(Tile const& tile, unsigned row) {
    return reinterpret_cast<WindowPlan*>(tile.scratch + plans_offset)[row % (2 * planned)];
  }
  KODET_FUNCTION static float* windows_of(Tile const& tile, unsigned stage) {
    return tile.scratch + stage % 2 * stage_floats;
  }

  KODET_FUNCTION void plan(Team const& team, Tile const& tile, int first_row) const {
    int const end_row = kodet::min<int>(first_row + planned, table.rows);
    KODET_GPU_UNROLL(1)
    for (int index = first_row + team.team_rank(); index < end_row; index += Shape::threads) {
      // In double precision, so that only positions within the window are ever rounded.
      Direction const row = rows[index].direction;
      double const middle = row.origin + (tile.x + 0.5 * (Shape::side - 1)) * row.dx +
                            (tile.y + 0.5 * (Shape::side - 1)) * row.dy;
      int const first_bin = (static_cast<int>(std::floor(middle)) - Shape::radius - 1) & ~1;
      int const start = clamp((first_bin + Shape::margin) * Shape::stride, 0, table.columns);
      plan_of(tile, index) = {static_cast<float>(row.dx), static_cast<float>(row.dy),
                              static_cast<float>(middle - first_bin - 0.5), start};
    }
  }

  /// Starts to copy a stage's windows into the half of the scratch memory that is not in use.
  KODET_FUNCTION void fetch(Team const& team, Tile const& tile, int stage) const {
    KODET_GPU_UNROLL(1)
    for (unsigned slot = team.team_rank(); slot < Shape::angles * Copier::threads; slot += Shape::threads) {
      int const angle = slot / Copier::threads;
      int const row = stage * Shape::angles + angle;
      tile.copier.template start<window_floats>(windows_of(tile, stage) + angle * window_floats,
                                                &table(tile.group, row, plan_of(tile, row).start),
                                                slot % Copier::threads);
    }
  }

  template <int Sector>
  KODET_FUNCTION void add_sector(Team const& team, Tile const& tile, Patches& patches) const {
    for (int stage = Sector == 0 ? 0 : sector_ends[kodet::max(Sector - 1, 0)]; stage < sector_ends[Sector];
         ++stage) {
      unsigned const first_row = stage * Shape::angles;
      tile.copier.finish(stage);
      if (stage + 1 < sector_ends[3]) fetch(team, tile, stage + 1);
      if (first_row % planned == 0) plan(team, tile, first_row + planned);
      int angles = Shape::angles;
      while (Shape::skips_padding && rows[first_row + angles - 1].source < 0) --angles;
      for (int i = 0; i < patches_per_thread; ++i) {
        if (skips(tile, i)) continue;
        float const x = patch_x(team.team_rank() + i) - 0.5F * (Shape::side - 1);
        float const y = patch_y(team.team_rank() + i) - 0.5F * (Shape::side - 1);
        Patch<Shape> patch = patches[i];
        float const* windows = windows_of(tile, stage);
        WindowPlan const* plans = &plan_of(tile, first_row);
        KODET_GPU_UNROLL(Shape::unroll)
        for (int angle = 0; angle < angles; ++angle) {
          patch.template add<Sector>(windows, *plans, x, y);
          windows += window_floats;
          ++plans;
        }
        patches[i] = patch;
      }
    }
  }

  /// By way of the windows' memory, so that a GPU's threads write neighbouring pixels.
  KODET_FUNCTION void store(Team const& team, Tile const& tile, Patches const& patches) const {
    constexpr int side = Shape::side, at_once = kodet::min(+Shape::slices, Shape::skips_padding ? 8 : 4);
    static_assert(at_once * side * side <= plans_offset);
    int const width = kodet::min(tile.width, slices.columns - tile.x),
              height = kodet::min(tile.height, slices.rows - tile.y);
    KODET_GPU_UNROLL(2)
    for (int first = 0; first < Shape::slices; first += at_once) {
      team.team_barrier();
      for (int i = 0; i < patches_per_thread; ++i) {
        if (skips(tile, i)) continue;
        float* const middle =
            tile.scratch + patch_y(team.team_rank() + i) * side + patch_x(team.team_rank() + i);
        KODET_GPU_UNROLL(9)
        for (int pixel = 0; pixel < 9; ++pixel) {
          int const x = pixel % 3 - 1, y = pixel / 3 - 1;
          float values[Shape::slices];
          patches[i].get(x, y, values);
          for (int slice = 0; slice < at_once; ++slice)
            middle[(slice * side + y) * side + x] = values[first + slice];
        }
      }
      team.team_barrier();
      int const image = tile.group * Shape::slices + first;
      for (int slice = 0; slice < kodet::min(at_once, slices.images - image); ++slice)
        copy_out(team.team_rank(), tile.scratch + slice * side * side, width, height,
                 &slices(image + slice, tile.y, tile.x));
    }
  }

  /// A GPU's thread keeps to one column.
  KODET_FUNCTION void copy_out(int rank, float const* from, int width, int height, float* to) const {
    constexpr int across = kodet::min(+Shape::threads, +Shape::side), down = Shape::threads / across;
    int const x = rank % across, count = across == 1 ? width : 1;
    if (rank >= across * down || x >= width) return;
    for (int y = rank / across; y < height; y += down) {
      for (int i = 0; i < count; ++i) to[y * slices.columns + x + i] = from[y * Shape::side + x + i];
    }
  }
};

}  // namespace kodet::tomo::detail
