#include <iostream>

#include <CLI/Error.hpp>

#include <kodet/cli/failure.hpp>
#include <kodet/cli/interruption.hpp>
#include <kodet/core/error.hpp>

namespace kodet::cli {

Failure Failure::from(std::exception_ptr const& thrown) {
  constexpr int failed = 1;
  constexpr int refused = 2;
  try {
    std::rethrow_exception(thrown);
  } catch (Failure const& failure) {
    return failure;
  } catch (CLI::ParseError const& error) {
    return {text(error.what(), " (see --help)"), refused};
  } catch (InputError const& error) {
    return {error.what(), refused};
  } catch (std::bad_alloc const& error) {
    return {text("out of memory (", error.what(), "); ask for less at a time, or use a larger machine"),
            failed};
  } catch (std::exception const& error) {
    return {error.what(), failed};
  }
}

void Failure::print() const {
  // mpirun's SIGTERM may come before this rank has exited, and is no second cause.
  end_in_silence();
  if (!message.empty()) std::cerr << "kodet: " + message + '\n';
}

}  // namespace kodet::cli
