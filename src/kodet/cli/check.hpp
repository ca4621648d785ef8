#pragma once

#include <kodet/cli/command.hpp>

namespace kodet::cli {

void add_check(CLI::App& app);

}  // namespace kodet::cli
