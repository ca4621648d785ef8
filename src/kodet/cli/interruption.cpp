#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include <unistd.h>

#include <kodet/cli/interruption.hpp>
#include <kodet/io/file.hpp>

namespace kodet::cli {
namespace {

std::atomic<bool> watched = false, silent = false;
std::atomic<int> noted_signal = 0;

[[noreturn]] void wait_for(sigset_t const signals) {
  int signal = 0;
  do {
    sigwait(&signals, &signal);
  } while (watched && noted_signal.exchange(signal) == 0);
  OutputFile::abandon_all();
  if (!silent) {
    std::fprintf(stderr,
                 "%skodet: interrupted; what was unfinished is removed, and replaced nothing. Run it again\n",
                 isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "");
  }
  std::_Exit(128 + signal);
}

}  // namespace

void end_cleanly_on_signals() {
  // A limit on files' size then fails the write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // nohup ignores it
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(wait_for, signals).detach();
}

void end_in_silence() { silent = true; }

InterruptionWatch::InterruptionWatch() { watched = true; }

InterruptionWatch::~InterruptionWatch() { watched = false; }

int InterruptionWatch::signal() const { return noted_signal; }

}  // namespace kodet::cli
