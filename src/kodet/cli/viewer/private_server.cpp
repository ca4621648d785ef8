
#include <deque>
#include <future>

#include <httplib.h>
#include <unistd.h>

#include <kodet/cli/interruption.hpp>
#include <kodet/cli/viewer/private_server.hpp>
#include <kodet/core/error.hpp>
#include <kodet/io/text.hpp>

namespace kodet::cli {
namespace {

using namespace std::chrono_literals;

constexpr char const* loopback = "127.0.0.1";

std::string random_token() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0)
    throw std::system_error(errno, std::generic_category(), "getentropy");
  std::string token;
  for (unsigned char const byte : bytes)
    token += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return token;
}

/// Takes as long wherever the first difference is.
bool is_token(std::string const& given, std::string const& token) {
  if (given.size() != token.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < token.size(); ++i) difference |= given[i] ^ token[i];
  return difference == 0;
}

/// Another site can point its own name at this address. Any port will do, since a tunnel may change it.
bool names_loopback(std::string const& host) {
  std::size_t const last = host.find_last_not_of("0123456789");
  std::string const name =
      lowercase(last != std::string::npos && host[last] == ':' ? host.substr(0, last) : host);
  return name == loopback || name == "localhost" || name == "[::1]";
}

void refuse(httplib::Response& response, int status, std::string const& cause) {
  response.status = status;
  response.set_content(cause, "text/plain; charset=utf-8");
}

/// Hands work from the connections' threads to the one that serves.
class JobQueue {
 public:
  std::string run(std::function<std::string()> const& work) {
    std::unique_lock lock(mutex_);
    auto result = jobs_.emplace_back(work).get_future();
    lock.unlock();
    arrived_.notify_one();
    return result.get();
  }

  void run_next(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    if (!arrived_.wait_for(lock, patience, [&] { return !jobs_.empty(); })) return;
    auto job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<std::packaged_task<std::string()>> jobs_;
};

}  // namespace

struct PrivateServer::State {
  InterruptionWatch watch;
  httplib::Server http;
  JobQueue jobs;
  std::string token = random_token();
  int port = 0;
};

PrivateServer::PrivateServer(int port) : state_(std::make_unique<State>()) {
  httplib::Server& http = state_->http;
  // The library's default, SO_REUSEPORT, would let two viewers share one port.
  http.set_socket_options([](int socket) {
    int const yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  http.new_task_queue = [] { return new httplib::ThreadPool(16); };
  http.set_tcp_nodelay(true).set_keep_alive_max_count(10000).set_keep_alive_timeout(2).set_payload_max_length(
      0);
  http.set_default_headers({{"Content-Security-Policy",
                             "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                             "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
                            {"X-Content-Type-Options", "nosniff"},
                            {"Referrer-Policy", "no-referrer"},
                            {"Cache-Control", "no-store"}});
  // The token is never a cookie, which browsers would also send to other users' ports on this host.
  http.set_pre_routing_handler([this](httplib::Request const& request, httplib::Response& response) {
    if (request.get_header_value_count("Host") != 1 || !names_loopback(request.get_header_value("Host"))) {
      refuse(response, 403, "The viewer answers only as localhost or 127.0.0.1.\n");
    } else if (!is_token(request.get_param_value("token"), token())) {
      refuse(response, 403, "Open the whole link that kodet view printed, with its token.\n");
    } else {
      return httplib::Server::HandlerResponse::Unhandled;
    }
    return httplib::Server::HandlerResponse::Handled;
  });

  state_->port = port == 0 ? http.bind_to_any_port(loopback) : http.bind_to_port(loopback, port) ? port : -1;
  if (state_->port < 0)
    throw InputError("cannot listen on port ", port, " of ", loopback, "; choose another with --port");
}

PrivateServer::~PrivateServer() = default;

int PrivateServer::port() const { return state_->port; }
std::string const& PrivateServer::token() const { return state_->token; }
std::string PrivateServer::link() const {
  return text("http://", loopback, ':', port(), "/?token=", token());
}

void PrivateServer::get(std::string const& path, std::string const& content_type, Handler const& handler) {
  state_->http.Get(
      path, [this, content_type, handler](httplib::Request const& request, httplib::Response& response) {
        try {
          Query const query(request.params.begin(), request.params.end());
          response.set_content(state_->jobs.run([&] { return handler(query); }), content_type);
        } catch (InputError const& error) {
          refuse(response, 400, error.what());
        } catch (std::exception const& error) {
          refuse(response, 500, error.what());
        }
      });
}

void PrivateServer::serve() {
  auto listening = std::async(std::launch::async, [this] { return state_->http.listen_after_bind(); });
  bool stopped = false;
  while (listening.wait_for(0s) != std::future_status::ready) {
    if (state_->watch.signal() != 0 && !stopped && state_->http.is_running()) {
      state_->http.stop();
      stopped = true;
    }
    state_->jobs.run_next(50ms);
  }
  if (!listening.get() && !stopped) throw std::runtime_error("the viewer's server failed");
}

}  // namespace kodet::cli
