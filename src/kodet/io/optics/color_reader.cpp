#include <charconv>

#include <kodet/io/optics/color_reader.hpp>
#include <kodet/io/text.hpp>

namespace kodet {

Color parse_color(std::string_view given) {
  std::string_view const digits = given.substr(given.starts_with('#') ? 1 : 0);
  std::uint32_t bits = 0;
  char const* const end = std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16).ptr;
  if ((digits.size() != 6 && digits.size() != 8) || end != digits.data() + digits.size())
    throw InputError(excerpt(given), " is no colour; write \"#rrggbb\", or \"#rrggbbaa\" with an opacity");
  if (digits.size() == 6) bits = bits << 8 | 0xFF;
  auto const byte = [&](int shift) { return static_cast<std::uint8_t>(bits >> shift); };
  return {byte(24), byte(16), byte(8), byte(0)};
}

Color read_color(TomlValue const& value) {
  if (value.is_string()) return at_place(value.place(), [&] { return parse_color(value.string()); });
  if (!value.is_list() || (value.list().size() != 3 && value.list().size() != 4))
    value.refuse("expected \"#rrggbb\", \"#rrggbbaa\", or a list of red, green, blue and optionally opacity");
  auto const shares = value.list();
  auto const byte = [&](std::size_t index) {
    double const share = index < shares.size() ? shares[index].finite_number() : 1;
    if (share < 0 || share > 1) shares[index].refuse(share, " is not between 0 and 1");
    return static_cast<std::uint8_t>(std::lround(255 * share));
  };
  return {byte(0), byte(1), byte(2), byte(3)};
}

}  // namespace kodet
