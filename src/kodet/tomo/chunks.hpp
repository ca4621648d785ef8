#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include <kodet/backends/backend.hpp>
#include <kodet/core/host_memory.hpp>
#include <kodet/tomo/geometry.hpp>
#include <kodet/tomo/options.hpp>

namespace kodet::tomo {

/// Flats that were taken one after another.
struct FlatSeries {
  int frames = 0;
  double position = 0;  ///< Among the projections: -0.5 is just before the first.
};

/// What a scan holds. Without flats its projections are transmissions already, and without darks the dark is
/// 0.
struct ScanShape {
  int projections = 0;
  int columns = 0;
  int darks = 0;
  std::vector<FlatSeries> flat_series{};  ///< In order of position.

  int flats() const;
};

/// Frames as (frame, row, column).
using Samples = std::variant<std::span<float const>, std::span<std::uint16_t const>>;

/// The same detector rows of every frame of a scan: those of some slices, and margin_rows() more on each
/// side where the detector has them.
struct Chunk {
  int rows = 0;
  int rows_above = 0;  ///< Before the first slice's own.
  int slices = 0;
  Samples projections{};
  Samples flats{};
  Samples darks{};
  bool resident = false;  ///< The frames are in the back end's memory already, such as a GPU's.
};

/// Takes a scan from counts to slices, a chunk at a time, for code that does not include Kokkos.
/// A chunk's sinograms stay on the device between the two steps.
class ChunkProcessor {
 public:
  static std::unique_ptr<ChunkProcessor> create(Backend backend, ScanShape const& shape,
                                                Preparation const& preparation = {});
  virtual ~ChunkProcessor() = default;

  /// Makes the chunk's sinograms, and returns the number of its slices' own detector pixels whose flat is
  /// above the dark. The chunk is not needed afterwards.
  virtual std::int64_t prepare(Chunk const& chunk) = 0;

  /// The sinograms of the last chunk, as (slice, angle, binned column).
  virtual LargeVector<float> sinograms() const = 0;

  /// The same in the back end's memory, where they last until the next chunk.
  virtual std::span<float const> resident_sinograms() const = 0;

  /// Chooses how to reconstruct from now on. The geometry is in binned pixels.
  virtual void plan(Geometry const& geometry, Algorithm const& algorithm) = 0;

  /// Fills `slices` from the last chunk, as (slice, y, x).
  virtual void reconstruct(std::span<float> slices) = 0;

  /// The most memory that the processor takes, on the back end, for chunks of this many rows and slices.
  virtual std::size_t workspace_bytes(Geometry const& geometry, Algorithm const& algorithm, int rows,
                                      int slices) const = 0;

  /// The free memory of a GPU; no limit for a back end that uses the host's.
  virtual std::size_t free_bytes() const = 0;
};

}  // namespace kodet::tomo
