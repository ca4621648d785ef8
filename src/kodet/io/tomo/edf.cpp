#include <fstream>
#include <map>

#include <kodet/core/error.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/tomo/image.hpp>

// The ESRF data format: each image is "{ key = value ; ... }\n" and then its samples.
namespace kodet::tomo {
namespace {

using Kind = StoredImage::Kind;
using Header = std::map<std::string, std::string>;

constexpr std::string_view blank = " \t\r\n";

/// Keys and values in lower case. Leaves `file` at the samples.
Header read_header(std::istream& file) {
  constexpr std::size_t longest = 1 << 20;
  if (file.get() != '{') throw InputError("is not an EDF file: a header begins with {");
  std::string body;
  while (!body.ends_with("}\n") && !body.ends_with("}\r\n")) {
    int const letter = file.rdbuf()->sbumpc();
    if (letter == EOF || body.size() > longest) throw InputError("its EDF header has no end");
    body += static_cast<char>(letter);
  }
  Header header;
  std::istringstream entries(lowercase(body));
  for (std::string entry; std::getline(entries, entry, ';');) {
    std::size_t const equals = entry.find('=');
    if (equals == std::string::npos) continue;
    header[std::string(trimmed(entry.substr(0, equals), blank))] = trimmed(entry.substr(equals + 1), blank);
  }
  return header;
}

std::uint64_t number(Header& header, std::string const& key,
                     std::optional<std::uint64_t> otherwise = std::nullopt) {
  auto const value = header[key].empty() ? otherwise : parse_number<std::uint64_t>(header[key]);
  if (!value) throw InputError("its EDF header has no whole number for ", key);
  return *value;
}

StoredImage describe(Header& header) {
  static std::map<std::string, std::pair<Kind, int>> const types = {
      {"unsignedbyte", {Kind::unsigned_integer, 1}},
      {"unsigned8", {Kind::unsigned_integer, 1}},
      {"unsignedshort", {Kind::unsigned_integer, 2}},
      {"unsigned16", {Kind::unsigned_integer, 2}},
      {"unsignedinteger", {Kind::unsigned_integer, 4}},
      {"unsigned32", {Kind::unsigned_integer, 4}},
      {"unsignedlong", {Kind::unsigned_integer, 4}},
      {"signedbyte", {Kind::signed_integer, 1}},
      {"signed8", {Kind::signed_integer, 1}},
      {"signedshort", {Kind::signed_integer, 2}},
      {"signed16", {Kind::signed_integer, 2}},
      {"signedinteger", {Kind::signed_integer, 4}},
      {"signed32", {Kind::signed_integer, 4}},
      {"signedlong", {Kind::signed_integer, 4}},
      {"float", {Kind::real, 4}},
      {"floatvalue", {Kind::real, 4}},
      {"floatieee32", {Kind::real, 4}},
      {"double", {Kind::real, 8}},
      {"doublevalue", {Kind::real, 8}},
      {"doubleieee64", {Kind::real, 8}}};
  auto const type = types.find(header["datatype"]);
  if (type == types.end())
    throw InputError("has the DataType ", excerpt(header["datatype"]), ", which kodet does not read");
  if (std::string const& packing = header["compression"]; !packing.empty() && !packing.starts_with("no")) {
    throw InputError("has the Compression ", excerpt(packing), "; save it uncompressed");
  }
  if (number(header, "dim_3", 1) != 1)
    throw InputError("has a Dim_3; save each frame with a header of its own");
  if (std::string const& order = header["byteorder"];
      !order.empty() && order != "highbytefirst" && order != "lowbytefirst")
    throw InputError("has the unknown ByteOrder ", excerpt(order));
  return {.file = {},
          .read = read_plain_rows,
          .rows = number(header, "dim_2", 1),
          .columns = number(header, "dim_1"),
          .kind = type->second.first,
          .sample_bytes = type->second.second,
          .big_endian = header["byteorder"] == "highbytefirst"};
}

}  // namespace

std::vector<StoredImage> list_edf_images(Path const& path) {
  require_readable(path);
  std::uint64_t const file_bytes = file_size(path);
  std::ifstream file(path, std::ios::binary);
  std::vector<StoredImage> images;
  at_place(path.string(), [&] {
    do {
      Header header = read_header(file >> std::ws);
      StoredImage image = describe(header);
      image.file = path;
      image.offset = file.tellg();
      std::uint64_t const left = file_bytes - image.offset;
      if (static_cast<double>(image.rows) * image.columns * image.sample_bytes > left) {
        throw InputError("ends before its ", image.rows, " rows of ", image.columns, " do");
      }
      std::uint64_t const bytes = image.rows * image.columns * image.sample_bytes;
      // Some writers mean 8 bytes by "long".
      if (header["datatype"].ends_with("long") && number(header, "size", bytes) == 2 * bytes) {
        throw InputError("holds 64-bit integers, which kodet does not read");
      }
      images.push_back(image);
      file.seekg(image.offset + std::clamp(number(header, "size", bytes), bytes, left));
    } while ((file >> std::ws).peek() == '{');
  });
  return images;
}

}  // namespace kodet::tomo
