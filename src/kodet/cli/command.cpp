#include <cmath>
#include <memory>

#include <CLI/CLI.hpp>

#include <kodet/cli/command.hpp>
#include <kodet/cli/session.hpp>
#include <kodet/core/error.hpp>
#include <kodet/io/text.hpp>

namespace kodet::cli {

CLI::App& add_command(CLI::App& app, std::string const& name, std::string const& description,
                      std::function<void(Backend)> const& run) {
  auto const backend = std::make_shared<std::string>(to_string(available_backends().front()));
  CLI::App& command = *app.add_subcommand(name, description);
  command.add_option("--backend", *backend, "cuda or openmp")->capture_default_str();
  command.callback([backend, run] {
    Backend const chosen = backend_named(lowercase(*backend));
    Session const session;
    run(chosen);
  });
  return command;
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
