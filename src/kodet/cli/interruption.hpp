#pragma once

namespace kodet::cli {

/// Makes Ctrl-C, SIGTERM and SIGHUP remove unfinished outputs and end the program at once, whatever it is
/// doing. Call it before any thread starts.
void end_cleanly_on_signals();

/// For all ranks but one, since they are interrupted together.
void end_in_silence();

/// While it lives, a first signal is only noted.
class InterruptionWatch {
 public:
  InterruptionWatch();
  ~InterruptionWatch();
  InterruptionWatch(InterruptionWatch const&) = delete;
  InterruptionWatch& operator=(InterruptionWatch const&) = delete;

  /// The signal that came, or 0.
  int signal() const;
};

}  // namespace kodet::cli
