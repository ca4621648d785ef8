#pragma once

#include <kodet/backends/streams.hpp>
#include <kodet/core/host_memory.hpp>
#include <kodet/core/math.hpp>

/// Copies between ordinary host memory and that of a back end. Large ones go to and from a GPU through two
/// page-locked blocks, which the process keeps: the bus moves one while the host's threads work on the other.
/// Each copy follows the work that is enqueued, and is complete on return.
namespace kodet {

/// Runs of `bytes` bytes in ordinary host memory, each `pitch` bytes after the last.
struct HostRuns {
  void const* start;
  std::size_t bytes;
  std::size_t pitch = 0;

  /// Copies their bytes from `first` up to `end`, with all threads if those are many.
  void gather(std::size_t first, std::size_t end, std::byte* to) const;
};

/// Has all threads map the pages of new memory, whose contents it spoils.
void map_pages(void* memory, std::size_t bytes);

/// Lays the first `total` bytes of the runs end to end at `to`.
template <class Exec>
void copy_from_host(Exec const& exec, HostRuns const& from, std::size_t total, void* to);

/// `to` is best the untouched memory of a LargeVector.
template <class Exec>
void copy_to_host(Exec const& exec, void const* from, std::size_t total, void* to);

}  // namespace kodet
