#pragma once

#include <kodet/backends/float_pack.hpp>
#include <kodet/backends/instructions.hpp>
#include <kodet/backends/loop_hints.hpp>
#include <kodet/tomo/project.hpp>

// A pixel goes to the two rays on either side of it, and between two rays lie one or two pixels of each line.
// So the kernel sums the gaps between rays, and reads each pixel once for each projection. Positions are
// whole numbers, which keeps neighbouring gaps from disagreeing over a pixel.
namespace kodet::tomo::detail {

/// The zeros before each line's pixels, and those in all.
inline constexpr int zeros_before = 1;
inline constexpr int zeros_in_line = 3;

/// A thread takes `Slices` slices, and a group of `lanes` threads reads a pixel of theirs in one piece.
template <int Slices>
struct Lines {
  static constexpr int run = kodet::min(Slices, 4);

  Pixels<float> table;  ///< (group, twice: as rows and as columns; line; pixel, lane and slice)
  int lane_bits;

  KODET_FUNCTION int lanes() const { return 1 << lane_bits; }
  KODET_FUNCTION int first_slice(int group, int lane) const { return ((group << lane_bits) + lane) * Slices; }
  KODET_FUNCTION int pixel_floats() const { return Slices << lane_bits; }
};

template <int Slices>
struct FillLines {
  Pixels<float const> slices;
  Lines<Slices> lines;

  KOKKOS_FUNCTION void operator()(int group, int row, int index) const {
    int const lane = index & (lines.lanes() - 1);
    int const x = (index >> lines.lane_bits) - zeros_before;
    int const y = row - zeros_before;
    bool const inside = x >= 0 && x < slices.columns && y >= 0 && y < slices.rows;
    int const first = lines.first_slice(group, lane);
    float values[Slices];
    for (int i = 0; i < Slices; ++i)
      values[i] = inside && first + i < slices.images ? slices(first + i, y, x) : 0;
    auto const write = [&](int transposed, int line, int pixel) {
      if (line < 0 || line >= lines.table.rows) return;
      FloatPack<Slices>::load(values).template store<Lines<Slices>::run>(&lines.table(
          2 * group + transposed, line, (pixel + zeros_before) * lines.pixel_floats() + lane * Slices));
    };
    write(0, y, x);
    write(1, x, y);
  }
};

/// The sums over one gap, of each line's first pixel in it and of its second, if it has one.
template <class Pack>
struct GapSums {
  Pack first, second;
  Pack first_by_fraction, second_by_fraction;  ///< Times the fraction of the position of the gap's first ray.

  KODET_FUNCTION Pack total() const { return first + second; }

  /// A pixel's share for the gap's second ray is its distance from the first, over their spacing.
  KODET_FUNCTION Pack upper_share(float inverse_spacing) const {
    Pack const fractions = (first_by_fraction + second_by_fraction) * Pack(0x1p-32F);
    return (total() + second - fractions) * Pack(inverse_spacing);
  }
};

/// A thread takes `Gaps` neighbouring gaps down all the lines, and adds to sinograms that start as zeros.
template <int Slices, int Gaps, bool Gpu>
struct MarchGaps {
  using Pack = FloatPack<Slices>;
  static constexpr int unroll = Slices == 1 ? 8 : 4;
  static constexpr int lines_at_once = Gpu ? 32 : 16;

  Lines<Slices> lines;
  MarchedRow const* rows;
  Pixels<float> sinograms;
  /// A team takes neighbouring projections, which read much the same pixels.
  int bundles_in_team;
  int angles_in_team;

  KODET_FUNCTION int teams_across() const { return divide_up(sinograms.columns + 1, Gaps * bundles_in_team); }
  KODET_FUNCTION int teams_down() const { return divide_up(sinograms.rows, angles_in_team); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    int const place = team.team_rank() >> lines.lane_bits;
    int const band = team.league_rank() / teams_across();
    int const angle = band % teams_down() * angles_in_team + place / bundles_in_team;
    int const bundle = team.league_rank() % teams_across() * bundles_in_team + place % bundles_in_team;
    // Gap k lies between the rays k - 1 and k.
    int const first_gap = bundle * Gaps;
    int const gaps = kodet::min(+Gaps, sinograms.columns + 1 - first_gap);
    if (angle >= sinograms.rows || gaps <= 0) return;
    march(band / teams_down(), team.team_rank() & (lines.lanes() - 1), rows[angle], first_gap,
          Gaps == 1 ? 1 : gaps);
  }

  KODET_FUNCTION void march(int group, int lane, MarchedRow const row, int first_gap, int gaps) const {
    GapSums<Pack> sums[Gaps];
    for (int line = 0; line < lines.table.rows; line += lines_at_once) {
      float const* const pixels = &lines.table(2 * group + (row.transposed ? 1 : 0), line, lane * Slices);
      int const count = kodet::min(+lines_at_once, lines.table.rows - line);
      for (int gap = 0; gap < gaps; ++gap)
        add_lines(pixels, count, row, row.start + (first_gap + gap - 1) * row.spacing + line * row.slope,
                  sums[gap]);
    }
    Pack carried;
    for (int gap = 0; gap <= gaps; ++gap) {
      Pack value = carried;
      if (gap < gaps) {
        carried = sums[gap].upper_share(0x1p32F / static_cast<float>(row.spacing));
        value += sums[gap].total() - carried;
      }
      add_to_ray(lines.first_slice(group, lane), row, first_gap + gap - 1, value, gap == 0 || gap == gaps);
    }
  }

  KODET_FUNCTION void add_lines(float const* pixels, std::uint32_t count, MarchedRow const& row,
                                std::int64_t position, GapSums<Pack>& sums) const {
    // From here on, the whole part of a position is the place in the line of the first pixel beyond it.
    position += std::int64_t{zeros_before + 1} << 32;
    std::int64_t const last = position + (count - 1) * row.slope;
    auto const beyond = static_cast<std::uint32_t>(lines.table.rows + zeros_before);
    if (kodet::max(position, last) < 0 || kodet::min(position, last) >> 32 >= beyond) return;
    std::uint32_t const most_for_one = ~static_cast<std::uint32_t>(row.spacing);
    std::int64_t const next_lines = lines_at_once * std::int64_t{lines.table.columns} +
                                    (lines_at_once * row.slope >> 32) * lines.pixel_floats();
    std::uint32_t const pixel_floats = lines.pixel_floats(), line_floats = lines.table.columns;
    GapSums<Pack> local = sums;
    KODET_GPU_UNROLL(unroll)
    for (std::uint32_t i = 0, line = 0; i < count; ++i, line += line_floats, position += row.slope) {
      auto const fraction = static_cast<std::uint32_t>(position);
      std::uint32_t const place =
          line + kodet::min(static_cast<std::uint32_t>(position >> 32), beyond) * pixel_floats;
      prefetch(pixels + place, next_lines);
      Pack const weight(static_cast<float>(fraction));
      Pack const first = read(pixels + place);
      local.first += first;
      local.first_by_fraction += weight * first;
      bool const two = fraction > most_for_one;
      // A CPU would mispredict the branch, and reads the zeros at the start of the first line instead.
      if (Gpu && !two) continue;
      Pack const second = read(pixels + ((place + pixel_floats) & -static_cast<std::uint32_t>(two)));
      local.second += second;
      local.second_by_fraction += weight * second;
    }
    sums = local;
  }

  KODET_FUNCTION static Pack read(float const* pixel) {
    return Pack::template load<Lines<Slices>::run>(pixel);
  }

  /// A shared ray gets two terms in all, so their order changes no bit.
  KODET_FUNCTION void add_to_ray(int first_slice, MarchedRow const& row, int ray, Pack const& value,
                                 bool shared) const {
    if (ray < 0 || ray >= sinograms.columns) return;
    float values[Slices];
    value.store(values);
    for (int i = 0; i < Slices; ++i) {
      if (first_slice + i >= sinograms.images) continue;
      float& sum =
          sinograms(first_slice + i, row.projection, row.mirrored ? sinograms.columns - 1 - ray : ray);
      if (shared) {
        Kokkos::atomic_add(&sum, values[i]);
      } else {
        sum = values[i];
      }
    }
  }
};

}  // namespace kodet::tomo::detail
