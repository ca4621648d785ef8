#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace kodet::cli {

/// An HTTP server on the loopback address that answers only those who hold its link.
class PrivateServer {
 public:
  using Query = std::map<std::string, std::string>;
  using Handler = std::function<std::string(Query const&)>;

  /// Port 0 takes any that is free. Throws InputError if the port cannot be had.
  explicit PrivateServer(int port);
  ~PrivateServer();
  PrivateServer(PrivateServer const&) = delete;
  PrivateServer& operator=(PrivateServer const&) = delete;

  int port() const;
  std::string const& token() const;
  std::string link() const;

  /// An InputError from `handler` becomes a reply with status 400.
  void get(std::string const& path, std::string const& content_type, Handler const& handler);

  /// Returns after Ctrl-C or SIGTERM. Handlers run one at a time on the calling thread, as Kokkos requires.
  void serve();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kodet::cli
