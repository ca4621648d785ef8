#pragma once

#include <kodet/cli/command.hpp>

namespace kodet::cli {

void add_view(CLI::App& app);

}  // namespace kodet::cli
