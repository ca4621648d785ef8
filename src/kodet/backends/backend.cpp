#include <kodet/backends/backend.hpp>
#include <kodet/backends/kokkos.hpp>
#include <kodet/core/error.hpp>

namespace kodet {

std::vector<Backend> available_backends() {
#ifdef KOKKOS_ENABLE_CUDA
  return {Backend::cuda, Backend::openmp};
#else
  return {Backend::openmp};
#endif
}

std::string to_string(Backend backend) { return backend == Backend::cuda ? "cuda" : "openmp"; }

Backend backend_named(std::string_view name) {
  std::string present;
  for (Backend const backend : available_backends()) {
    if (to_string(backend) == name) return backend;
    present += (present.empty() ? "" : " and ") + to_string(backend);
  }
  throw InputError("there is no back end '", name, "' in this build, which has ", present);
}

std::string describe([[maybe_unused]] Backend backend) {
#ifdef KOKKOS_ENABLE_CUDA
  if (backend == Backend::cuda) return Kokkos::Cuda().cuda_device_prop().name;
#endif
  int const threads = Kokkos::OpenMP().concurrency();
  return text(threads, threads == 1 ? " thread" : " threads");
}

std::string kokkos_version() {
  return text(KOKKOS_VERSION / 10000, '.', KOKKOS_VERSION / 100 % 100, '.', KOKKOS_VERSION % 100);
}

}  // namespace kodet
