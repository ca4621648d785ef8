#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace kodet::tomo {

/// Calls read(i, scratch) for each i below `count` on several threads, and throws what one of them threw.
/// Each thread has its own `scratch`. There are fewer threads where each needs many `working_bytes`.
void read_in_parallel(std::size_t count, std::size_t working_bytes,
                      std::function<void(std::size_t, std::vector<std::byte>&)> const& read);

}  // namespace kodet::tomo
