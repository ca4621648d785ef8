#include <kodet/geometry/direction_sort.hpp>

namespace kodet {
namespace {

struct PlainCode {
  Vec3f const* directions;

  KOKKOS_FUNCTION std::uint32_t operator()(std::int64_t i) const { return direction_code(directions[i]); }
};

}  // namespace

template <class Exec>
typename DirectionSorter<Exec>::Order DirectionSorter<Exec>::order(
    Exec const& exec, Array<Vec3f const, Exec> const& directions) {
  return sorted(exec, directions.size(), PlainCode{directions.data()}, direction_code_bits);
}

#define KODET_INSTANTIATE(Exec) template class DirectionSorter<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
