#pragma once

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_mult.hpp>

#include <kodet/backends/kokkos.hpp>

/// Kokkos Kernels' vector operations on contiguous Views of floats of any rank, ordered with `exec`.
namespace kodet::blas {
namespace detail {

template <class Exec, class T>
auto flat(T* data, std::size_t size) {
  using Device = Kokkos::Device<Exec, typename Exec::memory_space>;
  return Kokkos::View<T*, Kokkos::LayoutLeft, Device, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(data, size);
}

template <class Exec, class View>
auto input(View const& view) {
  return flat<Exec, float const>(view.data(), view.size());
}

template <class Exec, class View>
auto output(View const& view) {
  return flat<Exec, float>(view.data(), view.size());
}

/// Calls `routine` with the execution space as its first argument, in the versions that take one.
template <class Exec, class Routine>
void on(Exec const& exec, Routine const& routine) {
#if KOKKOS_VERSION >= 40200
  routine(exec);
#else
  exec.fence();
  routine();
  Exec().fence();
#endif
}

}  // namespace detail

/// y = a x + b y
template <class Exec, class X, class Y>
void axpby(Exec const& exec, float a, X const& x, float b, Y const& y) {
  detail::on(exec, [&](auto const&... space) {
    KokkosBlas::axpby(space..., a, detail::input<Exec>(x), b, detail::output<Exec>(y));
  });
}

/// y = b y + d x, element by element. With b = 0, y need not be initialised.
template <class Exec, class D, class X, class Y>
void multiply_add(Exec const& exec, D const& d, X const& x, float b, Y const& y) {
  detail::on(exec, [&](auto const&... space) {
    KokkosBlas::mult(space..., b, detail::output<Exec>(y), 1.0F, detail::input<Exec>(d),
                     detail::input<Exec>(x));
  });
}

}  // namespace kodet::blas
