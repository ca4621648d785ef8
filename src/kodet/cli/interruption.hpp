#pragma once

namespace kodet::cli {

/// While it lives, a first Ctrl-C or SIGTERM is only noted, and a second one ends the program at once.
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
