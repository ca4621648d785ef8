#include <numeric>

#include <kodet/core/error.hpp>
#include <kodet/io/table.hpp>
#include <kodet/io/tomo/number_list.hpp>

namespace kodet::tomo {
namespace {

std::vector<std::size_t> columns_to_read(Table const& table, std::vector<std::string_view> const& names) {
  for (std::string_view const name : names) {
    if (auto const column = table.find_column(name)) return {*column};
  }
  if (table.rows() > 1 && table.columns() > 1) {
    throw InputError(table.place(0), ": has ", table.columns(), " columns; head one of them '", names.front(),
                     "', or if the commas are decimal marks, put that word alone above the numbers");
  }
  std::vector<std::size_t> columns(table.columns());
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

}  // namespace

NumberList read_list(Path const& path, std::vector<std::string_view> const& names, Quantity quantity) {
  Table const table(path, Table::Kind::list);
  if (table.rows() == 0) throw InputError(path.string(), ": has no rows of numbers");
  std::vector<std::size_t> const columns = columns_to_read(table, names);
  NumberList list{{}, table.header().empty() ? Unit() : table.header()[columns.front()].unit};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t const column : columns)
      list.values.push_back(table.finite_number(row, column, quantity));
  }
  return list;
}

}  // namespace kodet::tomo
