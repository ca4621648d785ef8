#include "call.hpp"

#include <atomic>

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <kodet/core/stop.hpp>

namespace kodet::python {
namespace {

enum class State { waiting, running, unwanted };

/// Python ends a daemon thread that wants the GIL during exit by unwinding it, which C++ destructors cannot
/// bear without the GIL. Such a thread sleeps here until the process ends.
void retake_gil(PyThreadState* thread) {
  struct Trap {
    bool set = true;
    ~Trap() {
      while (set) pause();  // NOLINT(bugprone-infinite-loop)
    }
  } trap;
  PyEval_RestoreThread(thread);
  trap.set = false;
}

void without_gil(std::function<void()> const& wait) {
  PyThreadState* const thread = PyEval_SaveThread();
  std::exception_ptr failure;
  try {
    wait();
  } catch (...) {
    failure = std::current_exception();
  }
  retake_gil(thread);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void on_new_thread(std::function<void()> const& work) {
  without_gil([&] { std::async(std::launch::async, work).get(); });
}

void run_on_worker(std::function<void()> const& work) {
  auto const state = std::make_shared<std::atomic<State>>(State::waiting);
  std::future<void> done = submit([state, &work] {
    if (State expected = State::waiting; !state->compare_exchange_strong(expected, State::running)) return;
    StopCheck const check([&] {
      if (*state == State::unwanted) throw std::runtime_error("stopped");
    });
    work();
  });
  auto const done_within = [&](int milliseconds) {
    return done.wait_for(std::chrono::milliseconds(milliseconds)) == std::future_status::ready;
  };
  for (bool first = true;; first = false) {
    bool ready = false;
    without_gil([&] { ready = (first && spin_until([&] { return done_within(0); })) || done_within(20); });
    if (ready) return done.get();
    if (PyErr_CheckSignals() == 0) continue;
    if (state->exchange(State::unwanted) == State::running) without_gil([&] { done.wait(); });
    throw nanobind::python_error();
  }
}

}  // namespace kodet::python
