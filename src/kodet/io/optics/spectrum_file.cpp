#include <cmath>

#include <kodet/core/error.hpp>
#include <kodet/io/optics/spectrum_file.hpp>
#include <kodet/io/text.hpp>

namespace kodet {
namespace {

/// In nm. Tables that end below it are in um, m or eV.
constexpr double shortest_light = 50;

using Words = std::initializer_list<std::string_view>;

bool holds_any(std::string_view name, Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != name.npos; });
}

bool is_any(std::string_view name, Words words) { return std::ranges::find(words, name) != words.end(); }

class SpectrumTable {
 public:
  SpectrumTable(Table const& table, std::string_view key)
      : table_(table),
        key_(key),
        along_(key == "charge_response"                           ? Quantity::any
               : key == "time_response" || key.ends_with("_time") ? Quantity::time
                                                                  : Quantity::wavelength),
        values_(key.ends_with("_length")                                       ? Quantity::length
                : key.ends_with("_spectrum") || along_ != Quantity::wavelength ? Quantity::any
                                                                               : Quantity::number) {}

  Spectrum read(std::optional<std::size_t> chosen) const {
    if (table_.rows() == 0) refuse("has no rows of numbers");
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table_.columns(); ++column) {
      if (column != chosen && (table_.columns() <= 2 || holds_data(column))) columns.push_back(column);
    }
    if (columns.size() < (chosen ? 1 : 2))
      refuse("has fewer than the 2 columns of numbers that a spectrum needs");
    std::size_t const axis = axis_among(columns);
    std::erase(columns, axis);
    std::size_t const values = chosen ? *chosen : values_among(columns);

    std::vector<Spectrum::Point> points;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      points.push_back({table_.finite_number(row, axis, along_), table_.number(row, values, values_)});
      if (std::isnan(points.back().value)) throw InputError(table_.place(row), ": nan is not a number");
    }
    double const last = std::ranges::max(points, {}, &Spectrum::Point::x).x;
    if (along_ == Quantity::wavelength && heading(axis).unit.empty() && points.size() > 1 &&
        last < shortest_light) {
      refuse("its wavelengths end at ", last,
             ", which is no light if they are in nm; name their column and unit in a header, as in "
             "'wavelength (um)'");
    }
    return at_place(table_.path().string(), [&] { return Spectrum(points); });
  }

 private:
  Heading const& heading(std::size_t column) const {
    return table_.header().empty() ? no_heading_ : table_.header()[column];
  }

  /// Notes do not, nor do the row numbers that pandas and R put first.
  bool holds_data(std::size_t column) const {
    bool const numbers_rows =
        column == 0 && !table_.header().empty() && is_any(heading(0).name, {"", "#", "no", "no.", "row"});
    return !numbers_rows && table_.holds_numbers(column);
  }

  bool names_axis(Heading const& given) const {
    if (along_ == Quantity::any) return is_any(given.name, {"charge", "q"});
    if (along_ == Quantity::time)
      return is_any(given.name, {"time", "t", "delay"}) || given.unit.measures(along_);
    return holds_any(given.name, {"wavelength", "wave_length"}) || given.name.starts_with("lambda") ||
           is_any(given.name, {"wl", "nm", "\u03BB"}) ||
           (values_ != Quantity::length && given.unit.measures(along_));
  }

  static bool names_other_axis(Heading const& given) {
    return holds_any(given.name, {"energy", "wavenumber", "frequency"}) ||
           given.unit.measures(Quantity::energy);
  }

  std::size_t axis_among(std::vector<std::size_t> const& columns) const {
    auto const named =
        std::ranges::find_if(columns, [&](std::size_t column) { return names_axis(heading(column)); });
    if (named != columns.end()) return *named;
    for (std::size_t const column : columns) {
      if (along_ == Quantity::wavelength && names_other_axis(heading(column)))
        refuse("is tabulated by ", excerpt(heading(column).name), "; kodet needs the wavelength");
    }
    return columns.front();
  }

  std::size_t values_among(std::vector<std::size_t> columns) const {
    if (columns.size() == 1) return columns.front();
    if (auto const named = table_.find_column(key_)) return *named;
    if (auto const named = table_.find_column("n"); named && is_any(key_, {"refractive_index", "eta"}))
      return *named;
    std::erase_if(columns, [&](std::size_t column) {
      Heading const& given = heading(column);
      return names_other_axis(given) || holds_any(given.name, {"err", "uncert", "std"}) ||
             given.name == "sigma";
    });
    if (columns.size() == 1) return columns.front();
    refuse("has ", table_.columns(), " columns",
           table_.header().empty() ? "" : " (" + table_.column_names() + ")",
           "; choose one by its name or number, as in ", key_, " = {file = \"",
           table_.path().filename().string(), "\", column = 2}");
  }

  template <class... Parts>
  [[noreturn]] void refuse(Parts const&... cause) const {
    throw InputError(table_.path().string(), ": ", cause...);
  }

  Table const& table_;
  std::string_view key_;
  Quantity along_;
  Quantity values_;
  Heading no_heading_;
};

}  // namespace

Spectrum read_spectrum_table(Table const& table, std::string_view key, std::optional<std::size_t> column) {
  return SpectrumTable(table, key).read(column);
}

}  // namespace kodet
