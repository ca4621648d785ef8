#pragma once

#include <kodet/backends/crew_tasks.hpp>

namespace kodet::crew {

namespace detail {

/// What the crews of one launch share.
struct PoolTally {
  std::uint64_t output = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t gap[30] = {};  // Keeps the busy counters in different cache lines.
  int tasks_taken = 0;         ///< On a GPU.
};

}  // namespace detail

/// What a task of a Pool works with: its crew's own memory, and room in the shared output.
template <class Item>
class Worker {
 public:
  struct Claim {
    std::uint64_t offset;
    Item* items;  ///< Null if the output is full; the task will then be run again.
  };

  struct Shared {
    detail::PoolTally* tally;
    std::byte* memory;
    std::size_t memory_bytes;
    int on_chip_bytes;
    Item* output;
    std::size_t capacity;
  };

  /// CPU threads take output in blocks, as they would otherwise queue for the counter.
  static constexpr int block = 65536 / sizeof(Item);

  KODET_FUNCTION Worker(Shared const& shared, int index, std::byte* on_chip)
      : shared_(shared), memory_(shared.memory + index * shared.memory_bytes), on_chip_(on_chip) {}

  KODET_FUNCTION std::byte* memory() const { return memory_; }
  KODET_FUNCTION std::size_t memory_bytes() const { return shared_.memory_bytes; }

  /// Whether memory() is as large as this. If not, the task must give up, and will be run again with more.
  KODET_FUNCTION bool has_memory(std::uint64_t bytes) const {
    if (bytes <= shared_.memory_bytes) return true;
    if (lane() == 0) Kokkos::atomic_fetch_max(&shared_.tally->memory_bytes, bytes);
    return false;
  }

  /// Calls work() with `bytes` of on-chip memory if there are that many, and otherwise with `fallback`.
  template <class Work>
  KODET_FUNCTION void with_fast_memory([[maybe_unused]] std::size_t bytes, std::byte* fallback,
                                       Work const& work) const {
#ifdef __CUDA_ARCH__
    if (bytes <= static_cast<std::size_t>(shared_.on_chip_bytes)) {
      __builtin_assume(__isShared(on_chip_));
      work(on_chip_);
      return;
    }
#endif
    work(fallback);
  }

  /// Room for `count` items in a row.
  KODET_FUNCTION Claim claim(int count) {
    std::uint64_t offset = 0;
    if (size == 1 && count <= block / 8) {
      if (next_ + count > end_) end_ = (next_ = take(block)) + block;
      offset = next_;
      next_ += count;
    } else {
      offset = take(count);
    }
    return {offset, offset + count <= shared_.capacity ? shared_.output + offset : nullptr};
  }

 private:
  KODET_FUNCTION std::uint64_t take(std::uint64_t count) const {
    return broadcast(lane() == 0 ? Kokkos::atomic_fetch_add(&shared_.tally->output, count) : 0, 0);
  }

  Shared const& shared_;
  std::byte* memory_;
  std::byte* on_chip_;
  std::uint64_t next_ = 0, end_ = 0;
};

namespace detail {

template <class Item, class Task>
struct TakeTasks {
  Task task;
  typename Worker<Item>::Shared shared;
  int count;

  KODET_FUNCTION void operator()(int crew, std::byte* on_chip) const {
    Worker<Item> worker(shared, crew, on_chip);
    while (true) {
      int const i = broadcast(lane() == 0 ? Kokkos::atomic_fetch_add(&shared.tally->tasks_taken, 1) : 0, 0);
      if (i >= count) return;
      task(i, worker);
      sync();
    }
  }
};

}  // namespace detail

/// Runs tasks that learn only as they go how much memory and output they need, and keeps that output.
/// When either runs short it grows, and the tasks are run again.
template <class Exec, class Item>
class Pool {
 public:
  static constexpr std::size_t max_task_bytes = std::size_t{2} << 30;

  /// Runs task(i, worker) for each i below `count`, and waits. Returns the bytes of output that they need.
  /// If that is above `limit`, the output is not valid. On a GPU each crew gets up to `on_chip_bytes`.
  template <class Task>
  std::size_t run(Exec const& exec, char const* label, int count, int on_chip_bytes, std::size_t limit,
                  Task const& task) {
    if (count == 0) return 0;
    // A CPU pays only for the pages that it touches, so there a generous guess is free.
    if (output_.size() == 0)
      reserve_output(exec, kodet::min<std::size_t>(limit, is_gpu<Exec> ? 4096 : 64 << 20));
    on_chip_bytes = kodet::min(divide_up(on_chip_bytes, 16), on_chip_limit(exec) / 16) * 16;
    while (true) {
      int const crews = crew_count(exec, count, limit);
      reserve<std::byte>(exec, memory_, "kodet::crew::memory", crews * task_bytes_);
      auto const counters =
          reserve<std::uint64_t>(exec, tally_, "kodet::crew::tally", sizeof(detail::PoolTally) / 8);
      Kokkos::deep_copy(exec, counters, 0);
      typename Worker<Item>::Shared const shared{reinterpret_cast<detail::PoolTally*>(counters.data()),
                                                 memory_.data(),
                                                 task_bytes_,
                                                 on_chip_bytes,
                                                 output_.data(),
                                                 output_.size()};
      if constexpr (is_gpu<Exec>) {
        detail::on_warps(exec, label, crews, on_chip_bytes,
                         detail::TakeTasks<Item, Task>{task, shared, count});
      } else {
        on_each_thread(label, exec, {.count = count, .most_threads = crews}, [&](Dealer::Hand& hand) {
          Worker<Item> worker(shared, hand.thread(), nullptr);
          hand.for_each([&](int i) { task(i, worker); });
        });
      }
      std::uint64_t needs[2] = {};
      Kokkos::deep_copy(exec, HostSpan<std::uint64_t>(needs, 2), slice(counters, 0, 2));
      exec.fence();

      auto const [items, task_bytes] = needs;
      std::size_t const bytes = items * sizeof(Item);
      if (bytes > limit || (items <= output_.size() && task_bytes == 0)) return bytes;
      if (task_bytes > max_task_bytes) {
        throw InputError(label, ": one task needs ", task_bytes >> 20, " MiB, above the limit of 2 GiB");
      }
      if (task_bytes > 0) task_bytes_ = divide_up<std::size_t>(task_bytes + task_bytes / 2, 256) * 256;
      // The threads' unfilled blocks make the total vary a little between runs.
      std::size_t const slack = is_gpu<Exec> ? 0 : crews * Worker<Item>::block * sizeof(Item);
      if (items > output_.size()) reserve_output(exec, kodet::min(limit, bytes + bytes / 4 + slack));
    }
  }

  /// The items, at the offsets that the tasks claimed. There may be gaps between claims.
  Array<Item, Exec> const& output() const { return output_; }

 private:
  int crew_count(Exec const& exec, int tasks, std::size_t limit) const {
    std::size_t const memory_limit = is_gpu<Exec> ? clamp<std::size_t>(limit, 4 << 20, 1 << 30) : 1 << 30;
    int resident = exec.concurrency();
    if constexpr (is_gpu<Exec>)
      resident = exec.cuda_device_prop().multiProcessorCount * blocks_per_multiprocessor * crews_per_block;
    return clamp<std::int64_t>(memory_limit / task_bytes_, 1, kodet::min(resident, tasks));
  }

  static int on_chip_limit([[maybe_unused]] Exec const& exec) {
    // The driver keeps 1 KiB of each block's, and Kokkos a little more.
    constexpr int reserved = 1024 + 512;
    std::size_t bytes = 0;
    if constexpr (is_gpu<Exec>)
      bytes = exec.cuda_device_prop().sharedMemPerMultiprocessor / blocks_per_multiprocessor - reserved;
    return static_cast<int>(bytes) / crews_per_block;
  }

  void reserve_output(Exec const& exec, std::size_t bytes) {
    output_ = {};
    output_ = allocate<Item>(exec, "kodet::crew::output", kodet::max<std::size_t>(bytes / sizeof(Item), 1));
  }

  Array<Item, Exec> output_;
  Array<std::byte, Exec> memory_;
  Array<std::uint64_t, Exec> tally_;
  std::size_t task_bytes_ = (is_gpu<Exec> ? 16 << 10 : 4 << 20) + 256;
};

}  // namespace kodet::crew
