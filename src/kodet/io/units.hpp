#pragma once

#include <string>
#include <string_view>

namespace kodet {

/// What a file's numbers measure, and so the unit that kodet wants them in.
enum class Quantity {
  number,      ///< Has no dimension, but may be given in per cent.
  any,         ///< Is taken as it stands, whatever its unit.
  length,      ///< mm
  wavelength,  ///< nm
  area,        ///< mm^2
  time,        ///< ns
  energy,      ///< MeV
  angle,       ///< rad
};

/// A unit as a file spells it, in any letter case. The empty one stands for kodet's own.
class Unit {
 public:
  explicit Unit(std::string_view spelling = {});

  bool empty() const { return spelling_.empty(); }
  bool known() const { return size_ != 0; }
  bool measures(Quantity quantity) const;

  /// Turns values in this unit into kodet's unit for `quantity`. Throws InputError if it cannot.
  double factor(Quantity quantity) const;

 private:
  std::string spelling_;
  Quantity dimension_ = Quantity::any;
  double size_ = 0;
};

/// The words over a column, such as "Absorption length (m)", "x [cm]", "t/ns" or "wavelength_um".
struct Heading {
  explicit Heading(std::string_view given = {});

  std::string words;  ///< All of it, in lower case and with underscores for spaces.
  std::string name;   ///< The same without the unit.
  Unit unit;
};

}  // namespace kodet
