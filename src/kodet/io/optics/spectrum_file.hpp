#pragma once

#include <kodet/core/spectrum.hpp>
#include <kodet/io/table.hpp>

namespace kodet {

/// The spectrum in a table, in kodet's units. `key` is the scene file's word for it, such as
/// "absorption_length" or "time_response", and says what the two columns measure. `column` holds the values,
/// and is needed only where several could.
Spectrum read_spectrum_table(Table const& table, std::string_view key,
                             std::optional<std::size_t> column = {});

}  // namespace kodet
