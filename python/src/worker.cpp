#include "worker.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>

#include <pthread.h>

#include <kodet/core/stop.hpp>

#include "session.hpp"

namespace kodet::python {
namespace {

class Worker {
 public:
  bool push(std::packaged_task<void()> task) {
    {
      std::scoped_lock const lock(mutex_);
      if (closing_) return false;
      tasks_.push_back(std::move(task));
    }
    ++waiting_;
    wake_.notify_one();
    return true;
  }

  void close() {
    {
      std::scoped_lock const lock(mutex_);
      closing_ = true;
    }
    wake_.notify_one();
    thread_.join();
  }

 private:
  void serve() {
    StopCheck const check([&] {
      if (closing_) throw std::runtime_error("Python is exiting");
    });
    for (auto task = next(); task.valid(); task = next()) task();
    end_session();
  }

  std::packaged_task<void()> next() {
    spin_until([&] { return waiting_ > 0; });
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return closing_ || !tasks_.empty(); });
    if (tasks_.empty()) return {};
    auto task = std::move(tasks_.front());
    tasks_.pop_front();
    --waiting_;
    return task;
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::packaged_task<void()>> tasks_;
  std::atomic<int> waiting_ = 0;
  std::atomic<bool> closing_ = false;
  std::thread thread_{&Worker::serve, this};
};

// Never destroyed, since arrays may be released during the process's last moments.
std::atomic<Worker*> worker = nullptr;
bool forked = false;

void start_worker() {
  worker = new Worker;
  pthread_atfork(nullptr, nullptr, [] {
    forked = true;
    worker = nullptr;
  });
}

}  // namespace

std::future<void> submit(std::function<void()> job) {
  if (forked) {
    throw std::runtime_error(
        "this process was forked after kodet had started, which neither OpenMP nor CUDA survives; use "
        "multiprocessing's start method 'spawn'");
  }
  static std::once_flag started;
  std::call_once(started, start_worker);
  std::packaged_task<void()> task([job = std::move(job)] {
    StopCheck::poll();
    begin_session();
    try {
      job();
    } catch (...) {
      wait_for_backends();
      throw;
    }
    wait_for_backends();
  });
  std::future<void> done = task.get_future();
  if (!worker.load()->push(std::move(task))) throw std::runtime_error("Python is exiting");
  return done;
}

bool spin_until(std::function<bool()> const& ready) {
  auto const end = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
  for (; !ready(); std::this_thread::yield()) {
    if (std::chrono::steady_clock::now() > end) return false;
  }
  return true;
}

void release_later(std::function<void()> release) noexcept {
  if (Worker* const running = worker) running->push(std::packaged_task<void()>(std::move(release)));
}

void close_worker() {
  if (Worker* const running = worker) running->close();
}

}  // namespace kodet::python
