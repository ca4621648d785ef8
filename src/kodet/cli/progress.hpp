#pragma once

#include <chrono>
#include <string>

namespace kodet::cli {

/// A bar on standard error, drawn only if that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ~ProgressBar();
  ProgressBar(ProgressBar const&) = delete;
  ProgressBar& operator=(ProgressBar const&) = delete;

  void update(double fraction_done);
  double elapsed_seconds() const;

 private:
  std::string label_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double drawn_at_ = 0;
};

}  // namespace kodet::cli
