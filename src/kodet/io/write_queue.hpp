#pragma once

#include <functional>
#include <future>

namespace kodet::hdf5 {

/// Does one file's writes in their order, so that its layout does not depend on the threads' luck. Large ones
/// go on while the caller does, if the library allows that, so a failure may be thrown by a later call.
class WriteQueue {
 public:
  WriteQueue() = default;
  WriteQueue(WriteQueue const&) = delete;
  WriteQueue& operator=(WriteQueue const&) = delete;
  ~WriteQueue();

  /// The result is the end of the write; it is not valid if that is done already.
  std::shared_future<void> add(std::function<void()> write, bool large);

  /// Waits for all writes.
  void finish();

 private:
  std::shared_future<void> last_;
};

}  // namespace kodet::hdf5
