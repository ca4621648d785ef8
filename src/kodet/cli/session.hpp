#pragma once

namespace kodet::cli {

/// Keeps Kokkos initialised while it lives.
class Session {
 public:
  Session();
  ~Session();
  Session(Session const&) = delete;
  Session& operator=(Session const&) = delete;
};

}  // namespace kodet::cli
