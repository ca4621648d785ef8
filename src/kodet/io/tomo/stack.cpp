#include <regex>
#include <set>

#include <glob.h>

#include <kodet/core/error.hpp>
#include <kodet/io/text.hpp>
#include <kodet/io/tomo/stack.hpp>

namespace kodet::tomo {
namespace {

namespace fs = std::filesystem;

bool is_edf(Path const& path) { return extension_of(path) == ".edf"; }

bool is_image(Path const& path) {
  std::string const extension = extension_of(path);
  return extension == ".tif" || extension == ".tiff" || is_edf(path);
}

bool is_pattern(Path const& path) {
  return path.string().find_first_of("*?") != std::string::npos && !fs::exists(path);
}

/// The name with each number padded, so that 9 sorts before 10.
std::string sort_key(Path const& path) {
  constexpr std::size_t width = 20;
  std::string key;
  std::size_t digits = 0;
  for (char const letter : lowercase(path.string()) + '\0') {
    bool const digit = letter >= '0' && letter <= '9';
    if (!digit && digits > 0 && digits < width) key.insert(key.size() - digits, width - digits, '0');
    digits = digit ? digits + 1 : 0;
    key += letter;
  }
  return key;
}

std::vector<Path> files_of(Path const& path) {
  std::vector<Path> files;
  if (fs::is_directory(path)) {
    for (Path const& file : fs::directory_iterator(path)) {
      if (is_image(file) && !file.filename().string().starts_with('.')) files.push_back(file);
    }
  } else if (is_pattern(path)) {
    glob_t matches = {};
    if (glob(path.c_str(), 0, nullptr, &matches) == 0)
      std::copy_if(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc, std::back_inserter(files),
                   is_image);
    globfree(&matches);
  } else {
    require_readable(path);
    if (!is_image(path)) throw InputError(path.string(), ": a stack's files end in .tif, .tiff or .edf");
    files.push_back(path);
  }
  if (files.empty()) throw InputError(path.string(), ": there are no TIFF or EDF files");
  return files;
}

std::vector<Path> expand(std::vector<Path> const& paths) {
  std::set<std::pair<std::string, Path>> sorted;
  for (Path const& path : paths) {
    for (Path const& file : files_of(path)) sorted.emplace(sort_key(file), file);
  }
  std::vector<Path> files;
  files.reserve(sorted.size());
  for (auto const& entry : sorted) files.push_back(entry.second);
  return files;
}

/// The files must differ only in their numbers. If just one number counts up, none may be left out,
/// since every later projection would get the wrong angle.
void require_one_series(std::vector<Path> const& files, bool gaps_allowed) {
  std::regex const number("[0-9]+");
  std::regex const last_number("(.*[^0-9]|)([0-9]{1,18})[^0-9]*");
  std::string const first = files.front().filename().string();
  std::string const form = lowercase(std::regex_replace(first, number, "#"));
  std::string stem;
  std::vector<std::int64_t> numbers;
  for (Path const& file : files) {
    std::string const name = file.filename().string();
    if (lowercase(std::regex_replace(name, number, "#")) != form) {
      throw InputError(file.string(), ": is named unlike ", first,
                       "; give the projections as a pattern, such as 'proj_*.tif'");
    }
    std::smatch parts;
    if (!std::regex_match(name, parts, last_number) || (!numbers.empty() && parts[1] != stem))
      gaps_allowed = true;
    if (gaps_allowed) continue;
    stem = parts[1];
    numbers.push_back(std::stoll(parts[2]));
  }
  for (std::size_t i = 2; i < numbers.size() && !gaps_allowed; ++i) {
    if (numbers[i] - numbers[i - 1] == numbers[1] - numbers[0]) continue;
    throw InputError(files[i].string(), ": the files' numbers run ", numbers[i - 2], ", ", numbers[i - 1],
                     ", ", numbers[i], "; if some are missing, give each projection's angle with --angles");
  }
}

}  // namespace

bool is_stack(Path const& path) { return is_image(path) || fs::is_directory(path) || is_pattern(path); }

void sort_out_stack(ScanSource& source) {
  std::set<Path> given;
  auto const exclude = [&](std::vector<Path> const& paths) {
    for (Path const& file : expand(paths)) given.insert(fs::weakly_canonical(file));
  };
  exclude(source.darks);
  for (auto const& series : source.flats) exclude(series);

  std::regex const dark("(^|[^a-z])dark");
  std::regex const flat("(^|[^a-z])(flat|white|ref(hst|s)?[^a-z])");
  std::vector<Path> const files = expand(source.projections);
  // A word in every name is the sample's.
  auto const marks = [&](std::regex const& word) {
    std::vector<bool> marked;
    marked.reserve(files.size());
    for (Path const& file : files)
      marked.push_back(std::regex_search(lowercase(file.filename().string()), word));
    if (std::ranges::count(marked, false) == 0) marked.flip();
    return marked;
  };
  auto const is_dark = marks(dark);
  auto const is_flat = marks(flat);
  std::vector<Path> projections;
  std::vector<Path> flats;
  std::vector<Path> darks;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!given.contains(fs::weakly_canonical(files[i])))
      (is_dark[i] ? darks : is_flat[i] ? flats : projections).push_back(files[i]);
  }
  if (projections.empty())
    throw InputError(source.projections.front().string(), ": holds only flats and darks");
  require_one_series(projections, !source.angles.empty());
  source.projections = projections;
  if (source.darks.empty()) source.darks = darks;
  if (source.flats.empty() && !flats.empty()) source.flats = {flats};
}

std::vector<StoredImage> list_images(std::vector<Path> const& paths) {
  std::vector<StoredImage> images;
  for (Path const& file : expand(paths)) {
    auto const more = is_edf(file) ? list_edf_images(file) : list_tiff_images(file);
    images.insert(images.end(), more.begin(), more.end());
  }
  return images;
}

}  // namespace kodet::tomo
