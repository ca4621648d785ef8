#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <kodet/core/version.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"

NB_MODULE(_core, module) {
  using namespace kodet;
  using namespace kodet::python;

  nb::exception<InputError> const input_error(module, "InputError", PyExc_ValueError);
  input_error.attr("__doc__") = "Input that kodet refuses. The message names the place and the cause.";
  nb::register_exception_translator([](std::exception_ptr const& failure, void*) {
    try {
      std::rethrow_exception(failure);
    } catch (std::runtime_error const& error) {
      if (!is_failed_allocation(error)) throw;
      PyErr_SetString(PyExc_MemoryError, error.what());
    }
  });
  // Daemon threads and other libraries may rightly hold objects to the end.
  nb::set_leak_warnings(false);
  Py_AtExit(close_worker);

  module.def("version", [] { return std::string(version()); });
  module.def("backends", [] {
    std::vector<std::string> names;
    for (Backend const backend : available_backends()) names.push_back(to_string(backend));
    return names;
  });
  module.def("describe",
             [](std::string const& name) { return call([&] { return describe(backend_named(name)); }); });
  module.def("gpu_and_stream", [] { return gpu(); });

  bind_scene(module);
  bind_simulation(module);
  bind_analysis(module);
  bind_viewer(module);
  bind_seeding(module);
  bind_tomo(module);
  bind_scans(module);
}
