#pragma once

#include <exception>
#include <string>

namespace kodet::cli {

/// What the program says and returns when it fails. Thrown with no message, it ends the program in silence.
struct Failure {
  std::string message;
  int status;

  static Failure from(std::exception_ptr const& thrown);
  void print() const;
};

}  // namespace kodet::cli
