#include <vector>

#include <kodet/core/error.hpp>
#include <kodet/core/math.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/units.hpp>

namespace kodet {
namespace {

struct KnownUnit {
  Quantity dimension;
  double size;  ///< In nm, um^2, ps, eV or rad, so that nearly all are whole numbers and convert exactly.
  std::vector<std::string_view> spellings;
};

std::vector<KnownUnit> const& known_units() {
  // Micro is written with the micro sign or with the Greek letter.
  static std::vector<KnownUnit> const units{
      {Quantity::number, 0.01, {"%", "percent"}},
      {Quantity::length, 0.1, {"angstrom", "angstroms", "\u00C5", "\u00E5"}},
      {Quantity::length, 1, {"nm", "nanometer", "nanometers", "nanometre", "nanometres"}},
      {Quantity::length, 1e3, {"um", "\u00B5m", "\u03BCm", "micron", "microns", "micrometer", "micrometre"}},
      {Quantity::length, 1e6, {"mm", "millimeter", "millimeters", "millimetre", "millimetres"}},
      {Quantity::length, 1e7, {"cm", "centimeter", "centimeters", "centimetre", "centimetres"}},
      {Quantity::length, 1e9, {"m", "meter", "meters", "metre", "metres"}},
      {Quantity::area, 1, {"um2", "um^2", "\u00B5m\u00B2"}},
      {Quantity::area, 1e6, {"mm2", "mm^2", "mm\u00B2"}},
      {Quantity::area, 1e8, {"cm2", "cm^2", "cm\u00B2"}},
      {Quantity::area, 1e12, {"m2", "m^2", "m\u00B2"}},
      {Quantity::time, 1, {"ps"}},
      {Quantity::time, 1e3, {"ns", "nsec", "nanosecond", "nanoseconds"}},
      {Quantity::time, 1e6, {"us", "\u00B5s", "\u03BCs"}},
      {Quantity::time, 1e9, {"ms"}},
      {Quantity::time, 1e12, {"s", "sec", "second", "seconds"}},
      {Quantity::energy, 1, {"ev"}},
      {Quantity::energy, 1e3, {"kev"}},
      {Quantity::energy, 1e6, {"mev", "mev/c"}},
      {Quantity::energy, 1e9, {"gev", "gev/c"}},
      {Quantity::angle, 1e-3, {"mrad"}},
      {Quantity::angle, 1, {"rad", "rads", "radian", "radians"}},
      {Quantity::angle, pi / 180, {"deg", "degs", "deg.", "degree", "degrees", "\u00B0"}}};
  return units;
}

Quantity dimension_of(Quantity quantity) {
  return quantity == Quantity::wavelength ? Quantity::length : quantity;
}

double size_of_own_unit(Quantity quantity) {
  return quantity == Quantity::length || quantity == Quantity::area || quantity == Quantity::energy ? 1e6
         : quantity == Quantity::time                                                               ? 1e3
                                                                                                    : 1;
}

constexpr std::string_view word_gaps = " \t_,/";

std::string_view last_word(std::string_view words, std::string_view gaps) {
  return words.substr(words.find_last_of(gaps) + 1);
}

/// The name and the unit. Brackets always hold a unit, but a last word is one only if it is known.
std::pair<std::string_view, std::string_view> cut_off_unit(std::string_view words) {
  if (std::size_t const open = words.find_last_of("(["); open != std::string_view::npos) {
    std::string_view const inside = words.substr(open + 1, words.find_first_of(")]", open) - open - 1);
    return {words.substr(0, open), inside == "%t" || inside == "%r" ? "%" : trimmed(inside)};
  }
  if (words.starts_with('%')) return {words.substr(1), "%"};
  std::string_view unit = last_word(words, " \t_,");
  if (!unit.starts_with("1/") && !unit.ends_with("m-1") && !unit.ends_with("m^-1")) {
    unit = words.ends_with('%') ? "%" : last_word(words, word_gaps);
    if (!Unit(unit).known()) return {words, {}};
  }
  std::string_view const name = trimmed(words.substr(0, words.size() - unit.size()), word_gaps);
  // "Acrylic 5 mm" describes a sample.
  if (parse_decimal(last_word(name, word_gaps))) return {words, {}};
  return {name.empty() ? unit : name.ends_with(" in") ? name.substr(0, name.size() - 3) : name, unit};
}

}  // namespace

Unit::Unit(std::string_view spelling) : spelling_(lowercase(trimmed(spelling, " \t()[]"))) {
  for (KnownUnit const& unit : known_units()) {
    if (std::ranges::find(unit.spellings, spelling_) == unit.spellings.end()) continue;
    dimension_ = unit.dimension;
    size_ = unit.size;
  }
}

bool Unit::measures(Quantity quantity) const { return known() && dimension_ == dimension_of(quantity); }

double Unit::factor(Quantity quantity) const {
  if (empty() || quantity == Quantity::any) return 1;
  if (measures(quantity)) return size_ / size_of_own_unit(quantity);
  // Such as "Refractive index (real)", or "R_s" for s-polarised light.
  if (quantity == Quantity::number && (!known() || spelling_ == "s")) return 1;
  if (quantity == Quantity::number)
    throw InputError("is in ", excerpt(spelling_), ", but should have no unit");
  std::vector<std::string_view> fitting;
  for (KnownUnit const& unit : known_units()) {
    if (unit.dimension == dimension_of(quantity)) fitting.push_back(unit.spellings.front());
  }
  throw InputError("is in ", excerpt(spelling_), ", which is none of ", joined(fitting),
                   " (kodet reads UTF-8)");
}

Heading::Heading(std::string_view given) : words(lowercase(trimmed(given))) {
  auto const [named, spelling] = cut_off_unit(words);
  name = trimmed(named, word_gaps);
  unit = Unit(spelling);
  std::ranges::replace(name, ' ', '_');
  std::ranges::replace(words, ' ', '_');
}

}  // namespace kodet
