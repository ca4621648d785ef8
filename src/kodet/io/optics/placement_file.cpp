#include <numeric>

#include <kodet/core/error.hpp>
#include <kodet/geometry/assembly.hpp>
#include <kodet/io/optics/placement_file.hpp>
#include <kodet/io/table.hpp>

namespace kodet {
namespace {

/// Those of the position, and then of the rotation if there is one.
std::vector<std::size_t> placement_columns(Table const& table) {
  if (table.header().empty()) {
    if (table.columns() != 3 && table.columns() != 12) {
      throw InputError(table.place(0), ": has ", table.columns(),
                       " columns and no header; expected x,y,z and optionally r00 to r22");
    }
    std::vector<std::size_t> columns(table.columns());
    std::iota(columns.begin(), columns.end(), 0);
    return columns;
  }
  std::vector columns{table.column("x"), table.column("y"), table.column("z")};
  // Nine further columns under other names are more likely a rotation than not.
  bool turned = table.columns() >= 12;
  for (int i = 0; i < 9; ++i) turned = turned || table.find_column(text('r', i / 3, i % 3));
  for (int i = 0; i < 9 && turned; ++i) columns.push_back(table.column(text('r', i / 3, i % 3)));
  for (char const* name : {"dx", "nx", "dirx", "dir_x", "rx", "rotx", "rot_x", "qw", "yaw"}) {
    if (turned || !table.find_column(name)) continue;
    throw InputError(table.path().string(), ": its column '", name,
                     "' seems to turn the copies; give rotations as r00 to r22, or remove the column");
  }
  return columns;
}

}  // namespace

std::vector<Transform> read_placement_file(Path const& path) {
  Table const table(path);
  if (table.rows() == 0) throw InputError(path.string(), ": has no rows of numbers");
  std::vector<std::size_t> const columns = placement_columns(table);
  std::vector<Transform> transforms(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    auto const vector_at = [&](std::size_t first, Quantity quantity = Quantity::number) {
      auto const value = [&](std::size_t i) {
        return table.finite_number(row, columns[first + i], quantity);
      };
      return Vec3d{value(0), value(1), value(2)};
    };
    transforms[row].position = vector_at(0, Quantity::length);
    if (columns.size() > 3) transforms[row].rotation = {{vector_at(3), vector_at(6), vector_at(9)}};
    try {
      validate(transforms[row]);
    } catch (InputError const& error) {
      throw InputError(table.place(row), ": ", error.what());
    }
  }
  return transforms;
}

}  // namespace kodet
