#pragma once

#include <kodet/seeding/seed_list.hpp>

namespace kodet::seeding {

namespace detail {

/// What a triplet can become, whatever the other middle points choose.
enum class Grade : int { dropped, plain, confirmed_if_first, confirmed };

struct Standing {
  float quality;
  Grade grade;
};

/// A triplet that was chosen in one round. It is in three chains, one for each of its points.
struct Choice {
  int triplet, task;
  float quality;
  std::uint32_t next[3];
};

}  // namespace detail

/// Selection for cuts with seedConfirmation. It passes over a triplet if each of its points is in a better
/// seed of an earlier middle point, and so remembers the best seed of every point.
template <class Exec>
class Confirmation {
 public:
  /// Appends the seeds among `triplets` to `seeds`. A grid's ranges must come in order, from 0.
  void select(Exec const& exec, Grid<Exec> const& grid, Triplets<Exec> const& triplets,
              SeedList<Exec>& seeds);

 private:
  Array<std::uint32_t, Exec> records_;
  Array<detail::Standing, Exec> standings_;
  Array<float, Exec> offered_;
  Array<bool, Exec> contends_;
  // The choices of the last round and of this one.
  Array<detail::Choice, Exec> choices_[2];
  Array<std::uint32_t, Exec> heads_[2];
  Array<int, Exec> counts_[2];
};

}  // namespace kodet::seeding
