#include "options.hpp"

#include <cmath>

#include <nanobind/stl/filesystem.h>

namespace kodet::python {
namespace {

[[noreturn]] void refuse_type(char const* name, nb::handle value, char const* wanted) {
  throw nb::type_error(text(name, " needs ", wanted, ", not ", nb::inst_name(value).c_str()).c_str());
}

}  // namespace

Backend Options::backend() const {
  return has("backend") ? backend_named(get<std::string>("backend")) : available_backends().front();
}

void Options::convert(char const* name, nb::handle value, bool& target) {
  if (nb::isinstance<nb::str>(value)) refuse_type(name, value, "True or False");
  target = static_cast<bool>(nb::bool_(value));
}

void Options::convert(char const* name, nb::handle value, std::string& target) {
  if (!nb::try_cast(value, target)) refuse_type(name, value, "a string");
}

void Options::convert(char const* name, nb::handle value, std::filesystem::path& target) {
  if (!nb::try_cast(value, target)) refuse_type(name, value, "a path");
}

double Options::number(char const* name, nb::handle value) {
  double result = 0;
  if (!nb::try_cast(value, result)) refuse_type(name, value, "a number");
  return result;
}

nb::int_ Options::whole_number(char const* name, nb::handle value, std::int64_t low, std::uint64_t high) {
  if (double const rough = number(name, value); std::isfinite(rough) && rough == std::floor(rough)) {
    if (nb::int_ exact(value); exact >= nb::int_(low) && exact <= nb::int_(high)) return exact;
  }
  throw InputError(name, " is ", nb::str(value).c_str(), "; it must be a whole number from ", low, " to ",
                   high);
}

nb::list Options::items(char const* name, nb::handle value, std::optional<std::size_t> count) {
  if (nb::isinstance<nb::str>(value) || !nb::hasattr(value, "__iter__"))
    refuse_type(name, value, "a sequence");
  nb::list given(value);
  if (count && given.size() != *count)
    throw InputError(name, " needs ", *count, " values, not ", given.size());
  return given;
}

}  // namespace kodet::python
