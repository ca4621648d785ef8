#pragma once

#include <kodet/backends/float_pack.hpp>
#include <kodet/backends/instructions.hpp>
#include <kodet/backends/loop_hints.hpp>
#include <kodet/tomo/project.hpp>

// A track follows a projection's rays down a band of lines, and takes one pixel of each. Neighbouring tracks
// take neighbouring pixels, so each pixel is read once for each projection, and in whole vectors. A track's
// pixels lie less than a ray apart, so they go to three rays. Positions are whole numbers, on which the
// kernels agree.
namespace kodet::tomo::detail {

/// How the tracks of `Group` slices are laid out, and shared among threads.
template <bool Gpu, int Group>
struct Tracks {
  static constexpr int group = Group;
  /// A thread takes a bundle of tracks, in as many of the slices as one instruction loads.
  static constexpr int slices = Gpu ? kodet::min(Group, 4) : Group;
  static constexpr int lanes = Group / slices;  ///< The threads that share a pixel.
  static constexpr int bundle = Gpu ? 2 : 16 / Group;
  /// A GPU thread's tracks lie apart, so that neighbouring threads read neighbouring floats.
  static constexpr int apart = !Gpu ? 1 : Group == 1 ? 16 : 4;
  static constexpr int reach = (bundle - 1) * apart;  ///< From a bundle's first track to its last.
  /// A thread takes so many lines between looks at the slice's edge.
  static constexpr int step = 8;
  /// A tile holds the same bundles of neighbouring projections, which read much the same pixels.
  static constexpr unsigned tile_angles = Gpu ? 8 : 1, tile_width = 16;
  /// A thread moves several rows into the lines, if that fills its writes to a column.
  static constexpr int fill_rows = (Gpu ? 4 : 16) / slices;

  int size;  ///< The longer side of a slice.
  int band_lines;
  int bands;

  /// Of a slice with the zeros that a bundle may stray into, of which one row and one column come first. An
  /// odd multiple spreads a column over a CPU's cache.
  KODET_FUNCTION int side() const { return (divide_up(size + step + reach + 1, +fill_rows) | 1) * fill_rows; }
  KODET_FUNCTION int count() const {
    return divide_up(size + band_lines + 1, bundle * apart) * bundle * apart;
  }

  /// A track meets the centre of this pixel on its band's middle line.
  KODET_FUNCTION int pixel_of(int track) const { return track - band_lines / 2; }
  KODET_FUNCTION int middle_line(int band) const { return band * band_lines + band_lines / 2; }

  /// A track's pixels lie on the detector between this and `across` more.
  KODET_FUNCTION std::int64_t lowest_ray(MarchedRow const& row, int band, int track) const {
    return row.origin + middle_line(band) * row.along + (pixel_of(track) - 1) * row.across;
  }
};

template <class Tracks>
struct FillLines {
  static constexpr int rows = Tracks::fill_rows;

  Pixels<float const> slices;
  Pixels<float> lines;  ///< (group, twice: as rows and as columns; line; pixel and slice)

  KOKKOS_FUNCTION void operator()(int group, int strip, unsigned index) const {
    int const x = index / Tracks::lanes, top = strip * rows;
    int const in_group = index % Tracks::lanes * Tracks::slices;
    int const first = group * Tracks::group + in_group;
    float values[rows][Tracks::slices] = {};
    for (int j = 0, y = top; j < rows; ++j, ++y) {
      if (x < 1 || x > slices.columns || y < 1 || y > slices.rows) continue;
      for (int i = 0; i < Tracks::slices; ++i)
        values[j][i] = first + i < slices.images ? slices(first + i, y - 1, x - 1) : 0;
    }
    auto const write = [&](int j, int transposed, int line, int pixel) {
      FloatPack<Tracks::slices>::load(values[j]).template store<Tracks::slices>(
          &lines(2 * group + transposed, line, pixel * Tracks::group + in_group));
    };
    for (int j = 0; j < rows; ++j) write(j, 0, top + j, x);
    for (int j = 0; j < rows; ++j) write(j, 1, x, top + j);
  }
};

/// Sums what each track gives to its three rays.
template <class Tracks>
struct MarchTracks {
  static constexpr int floats = Tracks::bundle * Tracks::slices;
  static constexpr int stride = Tracks::apart * Tracks::group;
  using Pack = FloatPack<floats>;

  Tracks tracks;
  MarchedRow const* rows;
  int rays;
  Pixels<float const> lines;
  Pixels<float> shares;  ///< (group and band; row; which of three rays, track and slice)
  unsigned tiles_across =
      divide_up<unsigned>(tracks.count() / Tracks::bundle * Tracks::lanes, Tracks::tile_width);
  unsigned tiles_down = divide_up<unsigned>(shares.rows, Tracks::tile_angles);

  /// A GPU's team takes a tile.
  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    unsigned const tile = team.league_rank(), down = tile / tiles_across, place = team.team_rank();
    march(down / tiles_down, down % tiles_down * Tracks::tile_angles + place / Tracks::tile_width,
          tile % tiles_across * Tracks::tile_width + place % Tracks::tile_width);
  }

  /// So does a CPU's thread, whose next tile is that of the next projection.
  void on_one_thread(unsigned tile) const {
    unsigned const across = tile / tiles_down;
    for (unsigned place = 0; place < Tracks::tile_width; ++place)
      march(across / tiles_across, tile % tiles_down, across % tiles_across * Tracks::tile_width + place);
  }

  KODET_FUNCTION void march(unsigned image, int angle, unsigned place) const {
    unsigned const bundle = place / Tracks::lanes;
    int const track = bundle / Tracks::apart * Tracks::apart * Tracks::bundle + bundle % Tracks::apart;
    int const in_group = place % Tracks::lanes * Tracks::slices;
    if (angle >= shares.rows || track >= tracks.count()) return;
    MarchedRow const row = rows[angle];
    int const group = image / tracks.bands, band = image % tracks.bands;
    std::int64_t const lowest = tracks.lowest_ray(row, band, track);
    if (lowest >> 32 >= rays || (lowest + Tracks::reach * row.across) >> 32 < -2) return;

    // If the track crosses a line at x + fraction, pixel x lies `beyond` + `back` x fraction past the second
    // ray.
    float const across = static_cast<float>(row.across) * 0x1p-32F;
    float starts[floats];
    for (int i = 0; i < floats; ++i) {
      std::uint32_t const start = static_cast<std::uint32_t>(lowest) +
                                  i / Tracks::slices * Tracks::apart * static_cast<std::uint32_t>(row.across);
      starts[i] = static_cast<float>(static_cast<int>(start >> 1)) * 0x1p-31F + (across - 1);
    }
    Pack const beyond = Pack::load(starts), back(across * -0x1p-32F);

    constexpr int step = Tracks::step, half = step / 2;
    int const first_line = band * tracks.band_lines;
    int const end_line = kodet::min(first_line + tracks.band_lines, tracks.size);
    std::int64_t const to_next_line = row.slope + (std::int64_t{lines.rows} << 32);
    std::int64_t position =
        (std::int64_t{tracks.pixel_of(track)} << 32) + (first_line - tracks.middle_line(band)) * row.slope;
    float const* pixels =
        &lines(2 * group + (row.transposed ? 1 : 0), 1 + first_line, Tracks::group + in_group);
    Pack total, by_fraction, third;
    for (int line = first_line; line < end_line;
         line += step, position += step * row.slope, pixels += step * lines.columns) {
      int const middle = static_cast<int>((position + half * row.slope) >> 32);
      if (static_cast<unsigned>(middle + half + Tracks::reach) >=
          static_cast<unsigned>(tracks.size + step + Tracks::reach))
        continue;
      std::int64_t at = position;
      KODET_GPU_UNROLL(step)
      for (int i = 0; i < step; ++i, at += to_next_line) {
        float const* const from = pixels + static_cast<int>(at >> 32) * Tracks::group;
        prefetch(from, 2 * floats);
        Pack const values = Pack::template load<Tracks::slices, stride>(from);
        Pack const fraction(static_cast<float>(static_cast<std::uint32_t>(at)));
        total += values;
        by_fraction += fraction * values;
        third += (beyond + back * fraction).positive_fraction() * values;
      }
    }

    // The third ray's share less the first's is the pixels' moment about the second.
    Pack const first = third - (beyond * total + back * by_fraction);
    float* const to = &shares(image, angle, track * Tracks::group + in_group);
    int const next_ray = tracks.count() * Tracks::group;
    first.template store<Tracks::slices, stride>(to);
    (total - first - third).template store<Tracks::slices, stride>(to + next_ray);
    third.template store<Tracks::slices, stride>(to + 2 * next_ray);
  }
};

template <class Tracks>
struct GatherRays {
  using Pack = FloatPack<Tracks::slices>;

  Tracks tracks;
  MarchedRow const* rows;
  Pixels<float const> shares;
  Pixels<float> sinograms;

  KOKKOS_FUNCTION void operator()(int group, int angle, unsigned index) const {
    MarchedRow const row = rows[angle];
    int const ray = index / Tracks::lanes;
    int const in_group = index % Tracks::lanes * Tracks::slices;
    Pack sum;
    for (int band = 0; band < tracks.bands; ++band) {
      // The tracks that reach a ray span at most 1 + 2 x 1.42, so four leave room for the rounding of the
      // first.
      std::int64_t const lowest = tracks.lowest_ray(row, band, 0);
      float const nearest =
          (static_cast<float>(ray - 1) - static_cast<float>(lowest) * 0x1p-32F) * row.spacing;
      int const first = clamp(static_cast<int>(nearest - 0.08F), 0, tracks.count() - 4);
      float const* const of_band = &shares(group * tracks.bands + band, angle, in_group);
      for (int i = 0; i < 4; ++i) {
        auto const which =
            static_cast<unsigned>(ray - static_cast<int>((lowest + (first + i) * row.across) >> 32));
        if (which < 3)
          sum += Pack::template load<Tracks::slices>(of_band +
                                                     (which * tracks.count() + first + i) * Tracks::group);
      }
    }
    float values[Tracks::slices];
    sum.store(values);
    for (int i = 0; i < Tracks::slices; ++i) {
      int const slice = group * Tracks::group + in_group + i;
      if (slice < sinograms.images)
        sinograms(slice, row.projection, row.mirrored ? sinograms.columns - 1 - ray : ray) = values[i];
    }
  }
};

}  // namespace kodet::tomo::detail
