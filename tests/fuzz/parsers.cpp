// Each parser must read any bytes or refuse them with an InputError. KODET_PARSER names the one to try.
#include <cstdlib>
#include <map>

#include <sys/mman.h>
#include <unistd.h>

#include <kodet/core/error.hpp>
#include <kodet/io/optics/mesh_file.hpp>
#include <kodet/io/optics/placement_file.hpp>
#include <kodet/io/optics/spectrum_file.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/tomo/image.hpp>
#include <kodet/io/tomo/number_list.hpp>
#include <kodet/io/tomo/parameter_file.hpp>
#include <kodet/io/viewer/view_settings.hpp>

namespace kodet {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

template <class Action>
void allow_refusal(Action const& action) {
  try {
    action();
  } catch (InputError const& error) {
    // A file's bytes must not reach a terminal, or a Python string, as they are.
    require(std::ranges::all_of(std::string_view(error.what()), [](char c) { return c >= ' ' && c <= '~'; }));
  }
}

Path as_file(std::string_view bytes) {
  static int const file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return text("/proc/self/fd/", file);
}

void try_table(std::string_view bytes) {
  Path const path = as_file(bytes);
  allow_refusal([&] { tomo::read_list(path, {"angle"}, Quantity::angle); });
  Table const table(path);
  require(table.header().empty() || table.header().size() == table.columns());
  allow_refusal([&] { read_placement_file(path); });
  for (char const* key : {"absorption_length", "refractive_index", "time_response"})
    allow_refusal([&] { read_spectrum_table(table, key); });
  for (std::size_t row = 0; row < table.rows(); ++row) table.whole_number(row, table.columns() - 1);
}

template <Mesh (*Parse)(std::string_view)>
void try_mesh(std::string_view bytes) {
  Mesh const mesh = Parse(bytes);
  mesh.validate();
  require(std::isfinite(mesh.volume()));
}

void try_edf(std::string_view bytes) {
  for (tomo::StoredImage const& image : tomo::list_edf_images(as_file(bytes))) {
    if (image.rows == 0 || image.columns == 0) continue;
    std::vector<std::byte> samples(image.rows * image.columns * image.sample_bytes);
    image.read(image, 0, static_cast<int>(image.rows), samples.data());
  }
}

void try_parameters(std::string_view bytes) {
  tomo::ParameterFile file(as_file(bytes));
  for (std::string const& key : file.unused_keys()) {
    file.path(key);
    file.entry(key, "threshold");
    allow_refusal([&] { file.flag(key); });
    allow_refusal([&] { file.whole_number(key); });
  }
}

void try_view_setting(std::string_view bytes) {
  std::string_view const name = take_line(bytes);
  ViewSettings settings;
  for (ViewSetting const& setting : view_settings()) {
    if (name == setting.name) setting.read(bytes, settings);
  }
}

std::map<std::string, void (*)(std::string_view)> const parsers{{"table", try_table},
                                                                {"ply", try_mesh<parse_ply>},
                                                                {"stl", try_mesh<parse_stl>},
                                                                {"obj", try_mesh<parse_obj>},
                                                                {"edf", try_edf},
                                                                {"par", try_parameters},
                                                                {"view", try_view_setting}};

}  // namespace
}  // namespace kodet

extern "C" int LLVMFuzzerTestOneInput(char const* data, std::size_t size) {
  static char const* const name = std::getenv("KODET_PARSER");
  static auto* const parser = kodet::parsers.at(name != nullptr ? name : "table");
  kodet::allow_refusal([&] { parser({data, size}); });
  return 0;
}
