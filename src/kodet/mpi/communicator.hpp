#pragma once

#include <deque>
#include <exception>

#include <mpi.h>

#include <kodet/core/ranks.hpp>

namespace kodet::mpi {

/// The ranks of your communicator. It talks on a copy of that, so its messages never meet yours. Every rank
/// makes and destroys it, while MPI is initialised; MPI_THREAD_FUNNELED is enough.
class Communicator : public Ranks {
 public:
  explicit Communicator(MPI_Comm communicator);
  ~Communicator() override;

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  int on_this_machine() const override { return on_this_machine_; }

  void together(std::function<void()> const& action) override;
  void check() override;
  void send_bytes(int to, std::span<std::byte const> block) override;
  void receive_bytes(int from, std::span<std::byte> block) override;
  void flush() override;

 private:
  struct Message {
    std::vector<std::byte> bytes;
    MPI_Request request;
  };

  void post(int to, int tag, std::span<std::byte const> bytes);
  /// Frees the messages that have been received, and says whether there were any.
  bool retire();
  void wait_until_below(std::size_t bytes);
  bool alarmed();
  /// Ends a together() with no message left under way, and returns the lowest rank that failed, or size().
  int settle(bool failed);
  [[noreturn]] void throw_everywhere(int first_failed, std::exception_ptr const& own);

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0, size_ = 1, on_this_machine_ = 1;
  bool inside_ = false;
  std::deque<Message> under_way_;
  std::size_t bytes_under_way_ = 0;
  std::vector<std::vector<std::byte>> spare_;  ///< Large buffers, whose pages are mapped already.
};

}  // namespace kodet::mpi
