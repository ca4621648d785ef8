#pragma once

#include <kodet/daq/simulator.hpp>
#include <kodet/io/file.hpp>

namespace kodet {

/// What an event file records about its run, beside the options.
struct RunSummary {
  Backend backend;
  std::uint64_t events;
  std::uint32_t channels;
};

/// Writes a run's results to HDF5 as they come. The file appears only with commit().
class EventWriter {
 public:
  /// `inputs` are the run's files, the scene first; the output may be none of them.
  EventWriter(Path const& path, std::vector<Path> const& inputs, RunSummary const& summary,
              SimulationOptions const& options);
  ~EventWriter();
  EventWriter(EventWriter const&) = delete;
  EventWriter& operator=(EventWriter const&) = delete;

  void append(Results const& part);
  void commit();

 private:
  struct Open;
  OutputFile output_;
  std::unique_ptr<Open> open_;
};

}  // namespace kodet
