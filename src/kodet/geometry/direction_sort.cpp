#include <kodet/geometry/direction_sort.hpp>

namespace kodet {
namespace {

struct WriteCodes {
  Vec3f const* directions;
  std::uint32_t* codes;
  std::uint32_t* indices;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    codes[i] = direction_code(directions[i]);
    indices[i] = static_cast<std::uint32_t>(i);
  }
};

}  // namespace

template <class Exec>
Array<std::uint32_t const, Exec> DirectionSorter<Exec>::order(Exec const& exec,
                                                              Array<Vec3f const, Exec> const& directions) {
  auto const input = sorter_.input(exec, directions.size());
  Kokkos::parallel_for("kodet::direction_codes", Range<Exec>(exec, 0, directions.size()),
                       WriteCodes{directions.data(), input.keys.data(), input.values.data()});
  return sorter_.sort(exec, direction_code_bits).values;
}

#define KODET_INSTANTIATE(Exec) template class DirectionSorter<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
