#include <cmath>
#include <memory>

#include <CLI/CLI.hpp>

#include <kodet/cli/command.hpp>
#include <kodet/cli/failure.hpp>
#include <kodet/cli/interruption.hpp>
#include <kodet/cli/launch.hpp>
#include <kodet/cli/session.hpp>
#include <kodet/core/error.hpp>
#include <kodet/io/text.hpp>

namespace kodet::cli {
namespace {

/// Adds --backend, and returns what makes a Session on it and runs an action there.
auto add_backend_option(CLI::App& command) {
  auto const backend = std::make_shared<std::string>(to_string(available_backends().front()));
  command.add_option("--backend", *backend, "cuda or openmp")->capture_default_str();
  return [backend](std::function<void(Backend)> const& run) {
    Backend const chosen = backend_named(lowercase(*backend));
    Session const session;
    run(chosen);
  };
}

void require_same_arguments(Ranks& ranks, CLI::App const& command) {
  std::string own = command.get_name();
  for (CLI::Option const* option : command.get_options()) {
    for (std::string const& value : option->results()) own += text('\n', option->get_name(), '=', value);
  }
  std::string first = own;
  ranks.broadcast(first);
  if (own != first)
    throw InputError(
        "its arguments are not those of rank 0; to give each rank a job of its own, add --no-mpi");
  ranks.wait_for_all();
}

}  // namespace

CLI::App& add_command(CLI::App& app, std::string const& name, std::string const& description,
                      std::function<void(Backend)> const& run) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.callback([in_session = add_backend_option(command), run] { in_session(run); });
  return command;
}

CLI::App& add_shared_command(CLI::App& app, std::string const& name, std::string const& description,
                             std::function<void(Ranks&, Backend)> const& run) {
  CLI::App& command = *app.add_subcommand(name, description);
  auto const in_session = add_backend_option(command);
  CLI::Option const* alone =
      command.add_flag("--no-mpi")->description("Under mpirun, do the whole job on this rank");
  command.callback([&command, in_session, alone, run] {
    auto const ranks = *alone ? std::make_unique<Ranks>() : join_launched_ranks();
    if (ranks->rank() > 0) end_in_silence();
    try {
      ranks->together([&] {
        require_same_arguments(*ranks, command);
        in_session([&](Backend backend) { run(*ranks, backend); });
      });
    } catch (...) {
      // Now, since mpirun kills every rank as soon as one has ended.
      Failure const failure = Failure::from(std::current_exception());
      if (ranks->rank() == 0) failure.print();
      throw Failure{"", failure.status};
    }
  });
  return command;
}

std::string on_ranks(Ranks const& ranks) {
  return ranks.size() > 1 ? text(" on each of ", ranks.size(), " ranks") : "";
}

CLI::Validator count_from(std::uint64_t low, std::uint64_t high) {
  auto const convert = [=](std::string& given) {
    auto count = parse_number<std::uint64_t>(given);
    auto const real = parse_number<double>(given);
    if (!count && real && *real >= 0 && *real <= 0x1p53 && *real == std::floor(*real)) {
      count = static_cast<std::uint64_t>(*real);
    }
    if (!count || *count < low || *count > high) {
      return text("'", given, "' is not a whole number from ", low, " to ", high);
    }
    given = std::to_string(*count);
    return std::string();
  };
  return {convert, ""};
}

}  // namespace kodet::cli
