#pragma once

#include <functional>
#include <optional>

#include "worker.hpp"

namespace kodet::python {

/// Runs `work`, which must not touch Python or Kokkos, on a thread of its own, and waits without the GIL. An
/// OpenMP team of the caller's would outlast the work, and a forked child would wait for its members for
/// ever.
void on_new_thread(std::function<void()> const& work);

/// Has the worker do `work`, and waits without the GIL. If a signal handler raises, as Ctrl-C's does, the
/// work is stopped and that exception is passed on.
void run_on_worker(std::function<void()> const& work);

/// The same for work that has a result.
template <class Work>
auto call(Work const& work) {
  std::optional<decltype(work())> result;
  run_on_worker([&] { result.emplace(work()); });
  return std::move(result).value();  // NOLINT(bugprone-unchecked-optional-access)
}

/// Makes a T on the worker.
template <class T, class... Arguments>
Owned<T> make_owned(Arguments const&... arguments) {
  return call([&] { return own(std::make_unique<T>(arguments...)); });
}

}  // namespace kodet::python
