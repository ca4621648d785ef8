#pragma once

#include <nanobind/ndarray.h>

#include "memory.hpp"
#include "options.hpp"

namespace kodet::python {

/// Keeps the arrays of a call alive. Python has given each its type and made it contiguous.
class Arguments {
 public:
  /// An array of Scalar, as the records that it makes up. T is const unless the call writes to it.
  template <class T, class Scalar = std::remove_const_t<T>>
  Placed<T> take(nb::handle given) {
    Array const& array = hold(given, nb::dtype<Scalar>(), sizeof(T), !std::is_const_v<T>);
    return {where(array), {static_cast<T*>(const_cast<void*>(array.data())), array.nbytes() / sizeof(T)}};
  }

  /// The same for one that must be on the host.
  template <class T, class Scalar = T>
  std::span<T const> on_host(nb::handle given) {
    Placed<T const> const array = take<T const, Scalar>(given);
    if (array.where != host) throw InputError("an array is on the GPU, but is needed on the host");
    return array.values;
  }

 private:
  using Array = nb::ndarray<nb::ro, nb::c_contig>;

  Array const& hold(nb::handle given, nb::dlpack::dtype type, std::size_t record_bytes, bool writable);
  static Backend where(Array const& array);

  std::vector<Array> held_;
};

/// Where a call's results go: the option "on_gpu" says.
Backend result_memory(Options const& options);

/// A NumPy array that takes over the values.
template <class T>
nb::object to_numpy(std::vector<T> values, std::vector<std::size_t> shape = {}) {
  if (shape.empty()) shape = {values.size()};
  values.reserve(1);  // NumPy needs an address
  auto* const kept = new std::vector<T>(std::move(values));
  nb::capsule const owner(kept, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return nb::cast(nb::ndarray<nb::numpy, T>(kept->data(), shape.size(), shape.data(), owner));
}

/// Hands the members of records to Python as DLPack arrays, which share the records' memory. Unsigned members
/// become signed, since PyTorch can do little with others.
class Columns {
 public:
  Columns(Buffer records, std::size_t record_bytes, nb::dict into);

  template <class Record, class T>
  Columns& add(char const* name, T Record::* member) {
    Record const sample{};
    auto const offset =
        reinterpret_cast<char const*>(&(sample.*member)) - reinterpret_cast<char const*>(&sample);
    if constexpr (std::is_integral_v<T>) {
      return add(name, offset, nb::dtype<std::make_signed_t<T>>());
    } else if constexpr (std::is_floating_point_v<T>) {
      return add(name, offset, nb::dtype<T>());
    } else {
      return add(name, offset, nb::dtype<decltype(T::x)>(), 3);
    }
  }

  /// `width` values from each record; with 0, one value and no second axis.
  Columns& add(char const* name, std::size_t offset, nb::dlpack::dtype type, std::size_t width = 0);

  nb::dict const& dict() const { return into_; }

 private:
  Buffer const* records_;
  nb::capsule owner_;
  std::size_t record_bytes_;
  nb::dict into_;
};

template <class Record>
Columns columns_of(Buffer records, nb::dict into = {}) {
  return {std::move(records), sizeof(Record), std::move(into)};
}

/// The GPU's number and kodet's stream on it. It starts Kokkos.
std::pair<int, std::uintptr_t> const& gpu();

}  // namespace kodet::python
