#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace kodet {

/// The arguments, streamed one after another.
template <class... Parts>
std::string text(Parts const&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

/// Input that kodet refuses. The message names the place and the cause.
class InputError : public std::invalid_argument {
 public:
  template <class... Parts>
  explicit InputError(std::string const& first, Parts const&... rest)
      : std::invalid_argument(text(first, rest...)) {}
};

/// Whether `error` reports a failed allocation. Kokkos has no type for one.
inline bool is_failed_allocation(std::runtime_error const& error) {
  return std::string_view(error.what()).find("failed to allocate") != std::string_view::npos;
}

/// Runs `action`, and puts `place` before the message of any InputError that it throws.
template <class Action>
decltype(auto) at_place(std::string const& place, Action const& action) {
  try {
    return action();
  } catch (InputError const& error) {
    throw InputError(place, ": ", error.what());
  }
}

}  // namespace kodet
