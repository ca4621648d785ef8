#include <kodet/core/error.hpp>
#include <kodet/geometry/assembly.hpp>

namespace kodet {

void validate(Transform const& transform) {
  if (!is_finite(transform.position) || largest_magnitude(transform.position) > max_coordinate) {
    throw InputError("the position is not a finite point within ", max_coordinate, " mm of the origin");
  }
  auto const& rows = transform.rotation.rows;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j <= i; ++j) {
      double const defect = i == j ? length(rows[i]) - 1 : dot(rows[i], rows[j]) / 2;
      if (!(std::fabs(defect) <= rounding_tolerance)) {
        throw InputError(
            "the rotation scales or shears: its rows must be perpendicular unit vectors, to within ",
            rounding_tolerance);
      }
    }
  }
}

void Assembly::validate() const {
  if (placements.empty()) throw InputError("no solid is placed");
  for (std::size_t solid = 0; solid < solids.size(); ++solid) {
    if (solids[solid].empty()) throw InputError("solid ", solid, " has no parts");
    for (Mesh const* mesh : solids[solid]) at_place(text("solid ", solid), [&] { mesh->validate(); });
  }
  std::size_t index = 0;
  try {
    for (; index < placements.size(); ++index) {
      if (placements[index].solid >= solids.size())
        throw InputError("there is no solid ", placements[index].solid);
      kodet::validate(placements[index].transform);
    }
  } catch (InputError const& error) {
    throw InputError("placement ", index, ": ", error.what());
  }
}

}  // namespace kodet
