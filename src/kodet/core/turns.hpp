#pragma once

#include <kodet/core/ranks.hpp>

namespace kodet {

/// Deals a job's tasks to the ranks in turn, and brings the parts of their results to rank 0 in the order
/// that one rank would make them. For use inside Ranks::together.
template <class Part, class Members>
class Turns {
 public:
  using Taker = std::function<void(Part const&)>;

  /// members(part) ties what a part holds. `take` is called on rank 0.
  Turns(Ranks& ranks, Taker take, Members members)
      : ranks_(ranks), take_(std::move(take)), members_(std::move(members)) {}

  /// Every rank calls this for every task. The one whose turn it is runs work(give) and returns true.
  bool next(std::function<void(Taker const&)> const& work) {
    int const owner = static_cast<int>(task_++ % ranks_.size());
    if (owner == ranks_.rank()) {
      work([&](Part const& part) { give(part); });
      if (owner == 0) return true;
      ranks_.send(0, false);
      ranks_.flush();
      return true;
    }
    while (ranks_.rank() == 0 && has_more(owner)) {
      ranks_.receive(owner, members_(received_));
      take_(received_);
    }
    return false;
  }

 private:
  void give(Part const& part) {
    ranks_.check();
    if (ranks_.rank() == 0) return take_(part);
    ranks_.send(0, true);
    ranks_.send(0, members_(part));
  }

  bool has_more(int owner) {
    bool more = false;
    ranks_.receive(owner, more);
    return more;
  }

  Ranks& ranks_;
  Taker take_;
  Members members_;
  Part received_{};
  std::uint64_t task_ = 0;
};

}  // namespace kodet
