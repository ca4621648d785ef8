#pragma once

#include <CLI/App.hpp>

namespace kodet::cli {

void add_reconstruct(CLI::App& app);

}  // namespace kodet::cli
