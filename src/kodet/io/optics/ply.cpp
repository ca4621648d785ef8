#include <kodet/io/optics/mesh_file.hpp>
#include <kodet/io/optics/words.hpp>

namespace kodet {
namespace {

struct Type {
  std::string_view name, sized_name;
  std::size_t bytes;
  double (*decode)(char const*);
};

template <class T>
constexpr Type type_of(std::string_view name, std::string_view sized_name) {
  return {name, sized_name, sizeof(T), [](char const* bytes) {
            T value;
            memcpy(&value, bytes, sizeof value);
            return static_cast<double>(value);
          }};
}

constexpr std::array types{
    type_of<std::int8_t>("char", "int8"),    type_of<std::uint8_t>("uchar", "uint8"),
    type_of<std::int16_t>("short", "int16"), type_of<std::uint16_t>("ushort", "uint16"),
    type_of<std::int32_t>("int", "int32"),   type_of<std::uint32_t>("uint", "uint32"),
    type_of<float>("float", "float32"),      type_of<double>("double", "float64")};

struct Property {
  std::string name;
  Type const* type = nullptr;
  Type const* count_type = nullptr;  ///< Set for a list.
};

struct Element {
  std::string name;
  std::uint64_t count = 0;
  std::vector<Property> properties{};
};

class Parser {
 public:
  explicit Parser(std::string_view bytes) : words_(bytes) {
    read_header();
    // Binary data may begin with a line feed, so it starts one line end after the header's last word.
    body_ = bytes.substr(end_of_header_ - bytes.data());
    body_.remove_prefix(std::min(body_.find_first_of("\r\n"), body_.size()));
    bool const crlf = body_.starts_with("\r\n") && bytes.find("ply\r\n") < 4;
    body_.remove_prefix(std::min<std::size_t>(crlf ? 2 : 1, body_.size()));
  }

  Mesh mesh() {
    Mesh result;
    std::vector<std::uint32_t> faces;  // each one's size, then its corners
    for (Element const& element : elements_) {
      if (element.name == "vertex") {
        read_vertices(element, result.vertices);
      } else {
        for (std::uint64_t i = 0; i < element.count && !element.properties.empty(); ++i) {
          for (Property const& property : element.properties) {
            bool const is_face = element.name == "face" && property.name.starts_with("vertex_ind");
            read_list_or_skip(property, is_face ? &faces : nullptr);
          }
        }
      }
    }
    // Some writers end binary data with a line end or padding.
    if (format_ == "ascii" ? !words_.word_of_any_line().empty() : body_.size() > 3)
      throw InputError("holds more than its header counts");
    for (std::size_t i = 0; i < faces.size(); i += faces[i] + 1)
      result.add_polygon(std::span(faces).subspan(i + 1, faces[i]));
    return result;
  }

 private:
  void read_header() {
    if (!words_.next_line() || lowercase(words_.word()) != "ply")
      throw InputError("is not a PLY file: it does not begin with 'ply'");
    while (words_.next_line()) {
      std::string_view const kind = words_.word();
      if (kind == "format") {
        format_ = words_.word();
      } else if (kind == "element") {
        elements_.push_back({lowercase(words_.word()), words_.whole<std::uint64_t>(words_.word())});
      } else if (kind == "property") {
        if (elements_.empty()) words_.refuse("a property comes before any element");
        std::string_view const first = words_.word();
        Type const* count_type = first == "list" ? &type_named(words_.word()) : nullptr;
        Type const* type = &type_named(first == "list" ? words_.word() : first);
        elements_.back().properties.push_back({lowercase(words_.word()), type, count_type});
      } else if (kind == "end_header") {
        if (format_ != "ascii" && format_ != "binary_little_endian" && format_ != "binary_big_endian") {
          throw InputError("has the unknown format ", excerpt(format_));
        }
        end_of_header_ = kind.data();
        return;
      }
    }
    throw InputError("is cut off before 'end_header'");
  }

  Type const& type_named(std::string_view name) const {
    for (Type const& type : types) {
      if (name == type.name || name == type.sized_name) return type;
    }
    words_.refuse(excerpt(name) + " is not a PLY type");
  }

  double value(Type const& type) {
    char const* const cut_off = "is cut off: it holds less than its header counts";
    if (format_ == "ascii") {
      std::string_view const word = words_.word_of_any_line();
      if (word.empty()) throw InputError(cut_off);
      return words_.real(word);
    }
    if (body_.size() < type.bytes) throw InputError(cut_off);
    std::array<char, 8> bytes{};
    bool const reversed = format_ == "binary_big_endian";
    for (std::size_t i = 0; i < bytes.size() && i < type.bytes; ++i)
      bytes[i] = body_[reversed ? type.bytes - 1 - i : i];
    body_.remove_prefix(type.bytes);
    return type.decode(bytes.data());
  }

  std::uint32_t index(Type const& type) {
    double const given = value(type);
    if (!(given >= 0 && given < 0x1p32 && given == std::floor(given)))
      throw InputError("has ", given, " for a count or an index");
    return static_cast<std::uint32_t>(given);
  }

  void read_list_or_skip(Property const& property, std::vector<std::uint32_t>* kept) {
    std::uint32_t const count = property.count_type != nullptr ? index(*property.count_type) : 1;
    if (kept != nullptr) kept->push_back(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      if (kept != nullptr) {
        kept->push_back(index(*property.type));
      } else {
        value(*property.type);
      }
    }
  }

  void read_vertices(Element const& element, std::vector<Vec3f>& vertices) {
    auto const axis_of = [](Property const& property) {
      return property.name.size() == 1 && property.count_type == nullptr
                 ? std::string_view("xyz").find(property.name)
                 : std::string::npos;
    };
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (std::ranges::count(element.properties, axis, axis_of) != 1)
        throw InputError("its vertices need one property '", "xyz"[axis], "'");
    }
    for (std::uint64_t i = 0; i < element.count; ++i) {
      std::array<float, 3> point{};
      for (Property const& property : element.properties) {
        if (std::size_t const axis = axis_of(property); axis < 3) {
          point[axis] = static_cast<float>(value(*property.type));
        } else {
          read_list_or_skip(property, nullptr);
        }
      }
      vertices.push_back({point[0], point[1], point[2]});
      if (!is_finite(vertices.back())) throw InputError("vertex ", i, " is not a finite point");
    }
  }

  Words words_;
  std::string_view format_;
  std::vector<Element> elements_;
  char const* end_of_header_ = nullptr;
  std::string_view body_;
};

}  // namespace

Mesh parse_ply(std::string_view bytes) { return Parser(bytes).mesh(); }

}  // namespace kodet
