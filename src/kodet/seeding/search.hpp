#pragma once

#include <kodet/core/function.hpp>

namespace kodet::seeding {

/// The first index in [begin, end) that is not `before`, or else `end`. It has no branch to mispredict.
template <class Index, class Before>
KODET_FUNCTION Index first_not(Index begin, Index end, Before const& before) {
  Index count = end - begin;
  if (count == 0) return begin;
  while (count > 1) {
    Index const half = count / 2;
    begin += half & -static_cast<Index>(before(begin + half - 1));
    count -= half;
  }
  return begin + static_cast<Index>(before(begin));
}

}  // namespace kodet::seeding
