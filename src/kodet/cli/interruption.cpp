#include <atomic>
#include <csignal>
#include <initializer_list>

#include <kodet/cli/interruption.hpp>

namespace kodet::cli {
namespace {

std::atomic<int> received_signal = 0;

void note_signal(int signal) {
  received_signal = signal;
  std::signal(signal, SIG_DFL);
}

void handle_signals(void (*handler)(int)) {
  for (int const signal : {SIGINT, SIGTERM}) std::signal(signal, handler);
}

}  // namespace

InterruptionWatch::InterruptionWatch() { handle_signals(note_signal); }

InterruptionWatch::~InterruptionWatch() { handle_signals(SIG_DFL); }

int InterruptionWatch::signal() const { return received_signal; }

}  // namespace kodet::cli
