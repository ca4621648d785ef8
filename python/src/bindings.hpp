#pragma once

#include "options.hpp"

// kodet._core is private. The package around it holds the signatures and the docstrings.
namespace kodet::python {

void bind_scene(nb::module_& module);
void bind_simulation(nb::module_& module);
void bind_analysis(nb::module_& module);
void bind_viewer(nb::module_& module);
void bind_seeding(nb::module_& module);
void bind_tomo(nb::module_& module);
void bind_scans(nb::module_& module);

}  // namespace kodet::python
