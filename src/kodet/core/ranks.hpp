#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

namespace kodet {

/// A std::vector or a std::string.
template <class T>
concept ResizableArray = requires(T array) {
  array.resize(0);
  array.data();
};

/// The processes that share a job. This class is one process alone, and mpi::Communicator is several.
/// Every rank makes the calls that take a Ranks, in the same order and from one thread.
class Ranks {
 public:
  Ranks() = default;
  virtual ~Ranks() = default;
  Ranks(Ranks const&) = delete;
  Ranks& operator=(Ranks const&) = delete;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  /// Those that share this one's memory, itself included.
  virtual int on_this_machine() const { return 1; }

  /// Runs `action` on every rank. If it throws on one, it is stopped on the others, and all throw its
  /// message. A call inside another is part of that one. The members below are for use inside it.
  virtual void together(std::function<void()> const& action) { action(); }

  /// Throws if another rank has failed; long work should call it now and then.
  virtual void check() {}

  /// The other rank receives the same blocks, in the same order. Sending waits only if much is under way.
  virtual void send_bytes(int /*to*/, std::span<std::byte const> /*block*/) {}
  virtual void receive_bytes(int /*from*/, std::span<std::byte> /*block*/) {}
  /// Waits until all but a little of what was sent has been received.
  virtual void flush() {}

  /// For plain values, vectors of them, and tuples of references to either.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  void send(int to, T const& value) {
    send_bytes(to, std::as_bytes(std::span(&value, 1)));
  }
  template <ResizableArray T>
  void send(int to, T const& values) {
    send(to, values.size());
    send_bytes(to, std::as_bytes(std::span(values)));
  }
  template <class... T>
  void send(int to, std::tuple<T&...> const& values) {
    std::apply([&](auto const&... each) { (send(to, each), ...); }, values);
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void receive(int from, T& value) {
    receive_bytes(from, std::as_writable_bytes(std::span(&value, 1)));
  }
  template <ResizableArray T>
  void receive(int from, T& values) {
    std::size_t size = 0;
    receive(from, size);
    values.resize(size);
    receive_bytes(from, std::as_writable_bytes(std::span(values)));
  }
  template <class... T>
  void receive(int from, std::tuple<T&...> const& values) {
    std::apply([&](auto&... each) { (receive(from, each), ...); }, values);
  }

  /// Gives every rank the value that rank 0 has.
  template <class T>
  void broadcast(T&& value) {
    int step = 1;
    while (step <= rank()) step *= 2;
    if (rank() > 0) receive(rank() - step / 2, value);
    for (; rank() + step < size(); step *= 2) send(rank() + step, value);
    flush();
  }

  /// Gives every rank merge(into, other) over all their values. members(value) ties what a value holds.
  template <class T, class Members, class Merge>
  void merge(T& value, Members const& members, Merge const& merge) {
    for (int step = 1; step < size(); step *= 2) {
      if (rank() % (2 * step) != 0) {
        send(rank() - step, members(value));
        break;
      }
      if (rank() + step >= size()) continue;
      T other{};
      receive(rank() + step, members(other));
      merge(value, other);
    }
    broadcast(members(value));
  }

  /// The same for a plain value, of which operation(a, b) makes one from two.
  template <class T, class Operation>
  T combine(T value, Operation const& operation) {
    merge(
        value, [](T& plain) { return std::tie(plain); },
        [&](T& into, T const& other) { into = operation(into, other); });
    return value;
  }

  template <class T>
  T sum(T const& value) {
    return combine(value, [](T a, T const& b) { return a += b; });
  }

  /// Returns only if every rank has come this far, so that rank 0 may then commit an output.
  void wait_for_all() { sum(0); }
};

}  // namespace kodet
