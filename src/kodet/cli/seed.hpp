#pragma once

#include <CLI/App.hpp>

namespace kodet::cli {

void add_seed(CLI::App& app);

}  // namespace kodet::cli
