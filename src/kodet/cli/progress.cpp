#include <algorithm>
#include <cstdio>
#include <utility>

#include <unistd.h>

#include <kodet/cli/progress.hpp>

namespace kodet::cli {

ProgressBar::ProgressBar(std::string label) : label_(std::move(label)) {}

ProgressBar::~ProgressBar() {
  if (drawn_at_ > 0) std::fputs("\r\033[K", stderr);
}

void ProgressBar::update(double fraction_done) {
  double const now = elapsed_seconds();
  if (now < drawn_at_ + 0.1 || fraction_done <= 0 || isatty(STDERR_FILENO) == 0) return;
  drawn_at_ = now;
  constexpr int width = 30;
  double const done = std::min(fraction_done, 1.0);
  std::string const filled(static_cast<std::size_t>(done * width), '#');
  std::fprintf(stderr, "\r%s [%-*s] %3.0f%%, %.0f s left\033[K", label_.c_str(), width, filled.c_str(),
               100 * done, now * (1 - done) / done);
}

double ProgressBar::elapsed_seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace kodet::cli
