#pragma once

#include <functional>
#include <string>

#include <CLI/App.hpp>

#include <kodet/backends/backend.hpp>
#include <kodet/core/ranks.hpp>

namespace kodet::cli {

/// Adds a subcommand with the --backend option. `run` is called with Kokkos initialised.
CLI::App& add_command(CLI::App& app, std::string const& name, std::string const& description,
                      std::function<void(Backend)> const& run);

/// The same for one whose work is shared under mpirun. `run` is called on every rank, inside Ranks::together.
CLI::App& add_shared_command(CLI::App& app, std::string const& name, std::string const& description,
                             std::function<void(Ranks&, Backend)> const& run);

/// " on each of 4 ranks" to end a summary with, or nothing for one.
std::string on_ranks(Ranks const& ranks);

/// For a whole-number option of at least `low`. It also takes 1e8, and refuses what would wrap round.
CLI::Validator count_from(std::uint64_t low, std::uint64_t high = std::uint64_t{1} << 53);

}  // namespace kodet::cli
