#pragma once

#include <kodet/seeding/seed_list.hpp>

namespace kodet::seeding {

namespace detail {

/// What a triplet can become, whatever the other middle points choose.
enum class Grade : std::uint32_t { dropped, plain, confirmed_if_first, confirmed };

/// A triplet that was not dropped. From the first time that it is chosen, it is in three chains, one for each
/// of its points.
struct alignas(16) Candidate {
  static constexpr int not_chosen = std::numeric_limits<int>::max();
  static constexpr std::uint32_t not_linked = ~0U;

  int bottom, top;
  float quality;
  std::uint32_t triplet : 30;
  Grade grade : 2;
  int chosen_by = not_chosen;
  std::uint32_t next[3] = {not_linked};
};

/// A middle point's part in the contest.
struct Contender {
  int candidates;
  std::uint32_t changed_in = 0;  ///< The last round in which it chose differently.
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
  Array<std::uint32_t, Exec> records_, point_words_;
  Array<detail::Contender, Exec> contenders_;
  Array<detail::Candidate, Exec> candidates_;
  Array<float, Exec> offered_;
  Array<int, Exec> choices_, choice_counts_;
};

}  // namespace kodet::seeding
