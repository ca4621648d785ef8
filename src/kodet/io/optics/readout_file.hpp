#pragma once

#include <memory>

#include <kodet/daq/response.hpp>
#include <kodet/io/file.hpp>

namespace kodet {

class Records;

inline constexpr int event_format_version = 1;

/// Throws InputError if the records are in an event file of a later version.
void require_known_event_format(Records const& records);

/// The channel readouts of an event file, or a table with the columns event, channel, time and
/// optionally charge. Of several DAQ copies it gives the first.
class ReadoutFile {
 public:
  /// Throws InputError if the file is for a detector with another number of channels.
  ReadoutFile(Path const& path, std::uint32_t channels);

  /// Those without any hit included.
  std::uint64_t events() const { return events_; }
  bool has_charge() const;

  /// By rising channel, one for each channel that was hit.
  std::vector<Readout> read(std::uint32_t event) const;

 private:
  struct Run {
    std::uint32_t event;
    std::size_t first, count;
  };

  Path path_;
  std::uint32_t channels_;
  std::shared_ptr<Records const> records_;
  std::uint64_t events_ = 0;
  std::vector<Run> runs_;  ///< Of rows with one event, ordered by it.
};

}  // namespace kodet
