#pragma once

#include <kodet/backends/kokkos.hpp>

#include "memory.hpp"

namespace kodet::python {

template <class Exec>
inline constexpr Backend backend_of = is_gpu<Exec> ? Backend::cuda : Backend::openmp;

/// For values in the memory of `Exec`.
template <class Exec, class T>
Array<T, Exec> view_of(std::span<T> values) {
  return Array<T, Exec>(values.data(), values.size());
}

/// Has write(View) fill `target`: in place if `Exec` can reach it, and otherwise by way of the `stage`.
template <class Exec, class T, class Write>
void fill(Placed<T> target, Buffer& stage, Write const& write) {
  if (target.where == backend_of<Exec>) return write(view_of<Exec>(target.values));
  stage.clear();
  Placed<T> const room = stage.extend<T>(target.values.size());
  write(view_of<Exec>(room.values));
  copy(room, target);
}

}  // namespace kodet::python
