#pragma once

#include <functional>
#include <utility>

namespace kodet {

/// Lets a caller end long work early. While it lives, work on this thread calls `check` between its steps,
/// and stops if that throws. The objects that did the work can be used again.
class StopCheck {
 public:
  explicit StopCheck(std::function<void()> check)
      : check_(std::move(check)), outer_(std::exchange(innermost_, this)) {}
  ~StopCheck() { innermost_ = outer_; }
  StopCheck(StopCheck const&) = delete;
  StopCheck& operator=(StopCheck const&) = delete;

  /// For the work to call between its steps.
  static void poll() {
    for (StopCheck const* scope = innermost_; scope != nullptr; scope = scope->outer_) scope->check_();
  }

 private:
  static inline thread_local StopCheck const* innermost_ = nullptr;
  std::function<void()> check_;
  StopCheck const* outer_;
};

}  // namespace kodet
