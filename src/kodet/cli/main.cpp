#include <cstdlib>
#include <iostream>

#include <CLI/CLI.hpp>
#include <hdf5.h>

#include <kodet/cli/check.hpp>
#include <kodet/cli/failure.hpp>
#include <kodet/cli/fit.hpp>
#include <kodet/cli/info.hpp>
#include <kodet/cli/interruption.hpp>
#include <kodet/cli/map.hpp>
#include <kodet/cli/reconstruct.hpp>
#include <kodet/cli/render.hpp>
#include <kodet/cli/seed.hpp>
#include <kodet/cli/simulate.hpp>
#include <kodet/cli/view.hpp>
#include <kodet/core/version.hpp>

int main(int argc, char** argv) {
  // CUDA takes about 20 ms to make and remove each of its 8 queues, and no command has more than 2 streams.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "2", 0);
  // Every file is closed before the end, and HDF5 1.10 would crash at exit over one that failed to close.
  H5dont_atexit();
  kodet::cli::end_cleanly_on_signals();

  CLI::App app("Detector physics on CUDA and OpenMP. Units are mm, ns, nm and rad.", "kodet");
  app.set_version_flag("--version", "kodet " + kodet::version());
  app.require_subcommand(0, 1);
  kodet::cli::add_info(app);
  kodet::cli::add_simulate(app);
  kodet::cli::add_fit(app);
  kodet::cli::add_map(app);
  kodet::cli::add_seed(app);
  kodet::cli::add_reconstruct(app);
  kodet::cli::add_render(app);
  kodet::cli::add_view(app);
  kodet::cli::add_check(app);

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) std::cout << app.help();
    return 0;
  } catch (CLI::Success const& request) {
    return app.exit(request);
  } catch (...) {
    auto const failure = kodet::cli::Failure::from(std::current_exception());
    failure.print();
    return failure.status;
  }
}
