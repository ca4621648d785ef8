#pragma once

#include <chrono>
#include <string>

#include <kodet/cli/interruption.hpp>

namespace kodet::cli {

/// Thrown from ProgressBar::update after Ctrl-C or SIGTERM, so that partial files are removed.
struct Interrupted {
  int signal;
};

/// A bar on standard error, drawn only if that is a terminal. While it lives, a first Ctrl-C stops the
/// work at the next update, and a second one ends the program at once.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ~ProgressBar();
  ProgressBar(ProgressBar const&) = delete;
  ProgressBar& operator=(ProgressBar const&) = delete;

  void update(double fraction_done);
  double elapsed_seconds() const;

 private:
  InterruptionWatch watch_;
  std::string label_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double drawn_at_ = 0;
};

}  // namespace kodet::cli
