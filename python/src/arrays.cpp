#include "arrays.hpp"

#include "call.hpp"
#include "session.hpp"

namespace kodet::python {

std::pair<int, std::uintptr_t> const& gpu() {
  // Not a static's initialiser, whose lock would be held while the GIL is not.
  static std::pair<int, std::uintptr_t> known{-1, 0};
  if (known.first < 0) known = call(gpu_and_stream);
  return known;
}

Arguments::Array const& Arguments::hold(nb::handle given, nb::dlpack::dtype type, std::size_t record_bytes,
                                        bool writable) {
  Array array;
  if (nb::ndarray<nb::c_contig> output; writable && nb::try_cast(given, output, false)) {
    array = Array(output);
  } else if (writable || !nb::try_cast(given, array, false)) {
    throw nb::type_error(writable ? "an output must be contiguous and writable"
                                  : "an array is not contiguous");
  }
  if (array.dtype() != type || array.nbytes() % record_bytes != 0 ||
      reinterpret_cast<std::uintptr_t>(array.data()) % array.itemsize() != 0)
    throw nb::type_error("an array has the wrong type, shape or alignment");
  return held_.emplace_back(std::move(array));
}

Backend Arguments::where(Array const& array) {
  if (array.device_type() == nb::device::cpu::value) return host;
  if (array.device_type() != nb::device::cuda::value &&
      array.device_type() != nb::device::cuda_managed::value)
    throw InputError("an array is on a device that is neither the CPU nor a CUDA GPU");
  if (array.device_id() != gpu().first)
    throw InputError("an array is on GPU ", array.device_id(), ", but kodet works on GPU ", gpu().first,
                     "; KOKKOS_DEVICE_ID chooses that");
  return Backend::cuda;
}

Backend result_memory(Options const& options) {
  return options.get<bool>("on_gpu") ? backend_named("cuda") : host;
}

Columns::Columns(Buffer records, std::size_t record_bytes, nb::dict into)
    : records_(new Buffer(std::move(records))),
      owner_(records_, [](void* buffer) noexcept { delete static_cast<Buffer*>(buffer); }),
      record_bytes_(record_bytes),
      into_(std::move(into)) {}

Columns& Columns::add(char const* name, std::size_t offset, nb::dlpack::dtype type, std::size_t width) {
  std::size_t const shape[] = {records_->size() / record_bytes_, width};
  std::int64_t const strides[] = {static_cast<std::int64_t>(record_bytes_ * 8 / type.bits), 1};
  bool const on_host = records_->where() == host;
  std::byte* const start = records_->size() > 0 ? records_->data() + offset : nullptr;
  into_[name] = nb::ndarray<nb::array_api>(start, width > 0 ? 2 : 1, shape, owner_, strides, type,
                                           on_host ? nb::device::cpu::value : nb::device::cuda::value,
                                           on_host ? 0 : gpu().first);
  return *this;
}

}  // namespace kodet::python
