#pragma once

#include <functional>

#include <kodet/core/ranks.hpp>
#include <kodet/io/tomo/scan.hpp>

namespace kodet::tomo {

/// Detector rows from `first` up to, but without, `end`.
struct RowRange {
  int first = 0;
  int end = 0;

  int count() const { return end - first; }
};

/// A reconstruction from file to file. Centres, shifts and rows are in the detector's pixels, before binning.
struct Job {
  ScanSource source{};
  Preparation preparation{};
  Algorithm algorithm{};

  std::optional<double> center{};  ///< Found from the scan if not given.
  std::vector<double> sweep{};     ///< Trial centres: the output is then the middle row's slice for each.
  std::vector<double> shifts{};
  bool half_acquisition = false;
  std::optional<RowRange> rows{};
  std::optional<Region> region{};
  std::optional<double> pixel_size_mm{};  ///< Only recorded in the output.

  Path output{};
  Path preview{};                    ///< A PNG of the middle slice, or empty.
  std::vector<Path> other_inputs{};  ///< Files beside the scan's that the outputs must not replace.
  /// A cap on the buffers, the host's and the GPU's together, for each rank. By default the ranks on a
  /// machine share half of its memory.
  std::optional<std::size_t> memory_bytes{};
};

/// Both are called on the thread that runs the job, which stops if they throw.
struct JobObserver {
  std::function<void(std::string const&)> note = [](std::string const&) {};
  std::function<void(double)> progress = [](double) {};  ///< Gets the share that is done.
};

struct JobSummary {
  int slices = 0;
  int height = 0;
  int width = 0;
  int chunks = 0;
  double center = 0;  ///< For a sweep, the first.
  bool center_sure = true;
};

/// Reads, computes and writes at once, a chunk of slices at a time. Kokkos must be initialised.
JobSummary run_job(Backend backend, Job const& job, JobObserver const& observer = {});

/// The same, with the chunks dealt out among the ranks. Each reads its own, and rank 0 writes and gets the
/// notes.
JobSummary run_job(Ranks& ranks, Backend backend, Job const& job, JobObserver const& observer = {});

}  // namespace kodet::tomo
