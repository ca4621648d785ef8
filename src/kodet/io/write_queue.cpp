#include <utility>

#include <kodet/io/hdf5.hpp>
#include <kodet/io/write_queue.hpp>

namespace kodet::hdf5 {

WriteQueue::~WriteQueue() {
  if (last_.valid()) last_.wait();
}

std::shared_future<void> WriteQueue::add(std::function<void()> write, bool large) {
  // Asked once, since every call waits for the library's lock.
  static bool const thread_safe = [] {
    hbool_t answer = false;
    H5is_library_threadsafe(&answer);
    return answer;
  }();
  bool const busy = last_.valid() && last_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (!busy && !(large && thread_safe)) {
    finish();
    write();
    return {};
  }
  last_ = std::async(std::launch::async, [earlier = last_, write = std::move(write)]() mutable {
    // It lets go of the earlier write, which would keep all before it alive.
    if (earlier.valid()) std::exchange(earlier, {}).get();
    write();
  });
  return last_;
}

void WriteQueue::finish() {
  if (last_.valid()) last_.get();
}

}  // namespace kodet::hdf5
