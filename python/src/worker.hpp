#pragma once

#include <functional>
#include <future>
#include <memory>

// One thread does all the work that uses Kokkos, in the order in which it was given. Kokkos 3 runs only on
// the thread that started it, and this also keeps two Python threads out of one object.
namespace kodet::python {

/// The first job starts Kokkos. A job's end waits for the back ends, also when it throws.
std::future<void> submit(std::function<void()> job);

/// Waits for `ready` for a moment without sleeping, since waking a thread takes longer than a small job.
bool spin_until(std::function<bool()> const& ready);

/// Runs `release` on the worker after the jobs so far, unless the worker has gone.
void release_later(std::function<void()> release) noexcept;

/// Stops the job under way, and ends Kokkos. Objects that are still alive are never destroyed.
void close_worker();

/// An object that only the worker may use, and that it destroys.
template <class T>
using Owned = std::shared_ptr<T>;

template <class T>
Owned<T> own(std::unique_ptr<T> object) {
  return {object.release(), [](T* pointer) { release_later([pointer] { delete pointer; }); }};
}

}  // namespace kodet::python
