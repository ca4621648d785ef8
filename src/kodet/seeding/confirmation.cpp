#include <kodet/seeding/confirmation.hpp>
#include <kodet/seeding/ranking.hpp>

// Each middle point's choice depends on those before it. All choose at once, against the earlier middles'
// choices of the round before, until a round changes nothing. That is the sequential result: by induction,
// the first n middles are right after n rounds. Real events need about four.
namespace kodet::seeding {
namespace {

using detail::Choice;
using detail::Grade;
using detail::Standing;

/// One round's choices. A middle's lie at the offsets of its triplets.
struct Round {
  Choice* choices;
  std::uint32_t* heads;  ///< For each point, a link to a choice that holds it. The last word notes a change.
  int* counts;

  /// Link 0 ends a chain.
  KODET_FUNCTION static std::uint32_t link(std::uint64_t choice, int role) {
    return static_cast<std::uint32_t>(choice) * 4 + role + 1;
  }
};

template <class Exec, class Word>
void clear_words(Exec const& exec, Word* words, int count) {
  Kokkos::deep_copy(exec, Array<Word, Exec>(words, count), 0);
}

struct GradeTriplets {
  GridData grid;
  SelectionRules rules;
  float support_weight;
  int first_middle;
  TripletData data;
  Standing* standings;

  KODET_FUNCTION void operator()(int task) const {
    int const count = data.counts[task];
    if (count == 0) return;
    float const small_radius = rules.range_at(grid.z[grid.middles[first_middle + task].point]).rMaxSeedConf;
    for (int i = crew::lane(); i < count; i += crew::size) {
      Triplet const triplet = data.triplets[data.begins[task] + i];
      float const bonus = support_weight - std::fabs(triplet.z_vertex) * rules.z_origin_factor;
      standings[data.begins[task] + i] = {triplet.weight + bonus, grade(triplet, small_radius)};
    }
  }

  KODET_FUNCTION Grade grade(Triplet const& triplet, float small_radius) const {
    PointRZ const bottom = grid.rz(triplet.bottom);
    int const smallest_group = bottom.r > small_radius ? 1 : 2;
    int const surplus = triplet.supporters + 1 - rules.tops_needed(bottom.r, bottom.z);
    if (triplet.group_size < smallest_group || surplus < 0) return Grade::dropped;
    if (surplus > 0) {
      if (rules.max_confirmed == 0) return Grade::dropped;
      // Once a middle has a confirmed triplet, its later groups need one more member.
      return triplet.group_size > smallest_group ? Grade::confirmed : Grade::confirmed_if_first;
    }
    ConfirmationRange const range = rules.range_at(bottom.z);
    bool const doubtful =
        bottom.r < range.seedConfMinBottomRadius || std::fabs(triplet.z_vertex) > range.seedConfMaxZOrigin;
    return doubtful && triplet.impact > range.minImpactSeedConf ? Grade::dropped : Grade::plain;
  }
};

/// One middle point's part in one round.
struct Chooser {
  int task, middle, count;
  Triplet const* triplets;
  Standing const* standings;
  std::uint32_t const* records;
  Round const& last;
  float middle_record;

  /// The best quality among the earlier middles' seeds that hold `point`.
  KODET_FUNCTION float record(int point) const {
    float best = records[point] == 0 ? -infinity : crew::from_ordered_bits(records[point]);
    for (std::uint32_t link = last.heads[point]; link != 0;) {
      Choice const& choice = last.choices[link / 4];
      if (choice.task < task) best = kodet::max(best, choice.quality);
      link = choice.next[link % 4 - 1];
    }
    return best;
  }

  /// Whether all three points of triplet i are in better seeds, counting this middle's `own`.
  KODET_FUNCTION bool is_beaten(int i, Choice const* own = nullptr, int own_count = 0) const {
    float const quality = standings[i].quality;
    bool by_middle = quality < middle_record, by_bottom = false, by_top = false;
    for (int k = 0; k < own_count && quality < own[k].quality; ++k) {
      by_middle = true;
      by_bottom |= triplets[own[k].triplet].bottom == triplets[i].bottom;
      by_top |= triplets[own[k].triplet].top == triplets[i].top;
    }
    return by_middle && (by_bottom || quality < record(triplets[i].bottom)) &&
           (by_top || quality < record(triplets[i].top));
  }

  /// The bottom of the first group with a confirmed triplet, or -1.
  KODET_FUNCTION int first_confirmed_bottom() const {
    for (int first = 0; first < count; first += crew::size) {
      int const i = first + crew::lane();
      std::uint32_t const votes =
          crew::ballot(i < count && standings[i].grade > Grade::plain && !is_beaten(i));
      if (votes != 0) return triplets[first + crew::lowest_bit(votes)].bottom;
    }
    return -1;
  }

  KODET_FUNCTION bool is_best_plain_of_group(int i) const {
    auto const rival = [&](int j) { return standings[j].grade == Grade::plain && !is_beaten(j); };
    for (int j = i - 1; j >= 0 && triplets[j].bottom == triplets[i].bottom; --j) {
      if (standings[j].quality >= standings[i].quality && rival(j)) return false;
    }
    for (int j = i + 1; j < count && triplets[j].bottom == triplets[i].bottom; ++j) {
      if (standings[j].quality > standings[i].quality && rival(j)) return false;
    }
    return true;
  }

  /// Whether triplet i is offered to the shortlist that the middle's seeds come from.
  KODET_FUNCTION bool is_offered(int i, int confirmed_bottom) const {
    Grade const grade = standings[i].grade;
    if (confirmed_bottom < 0) return grade == Grade::plain && !is_beaten(i) && is_best_plain_of_group(i);
    bool const in_first_group = grade == Grade::confirmed_if_first && triplets[i].bottom == confirmed_bottom;
    return (grade == Grade::confirmed || in_first_group) && !is_beaten(i);
  }
};

struct ChooseSeeds {
  GridData grid;
  int first_middle, point_count;
  int max_seeds, max_plain, max_confirmed;
  TripletData data;
  Standing const* standings;
  float* offered;  ///< Work space, for each triplet.
  std::uint32_t const* records;
  Round last, round;
  /// Whether each middle chose in the first round. It had no rivals there, so one that did not never will.
  bool* contends;
  bool first_round = true;

  KODET_FUNCTION void operator()(int task) const {
    int const count = first_round || contends[task] ? data.counts[task] : 0;
    int const chosen = count > 0 ? choose(task, count) : 0;
    if (crew::lane() != 0) return;
    if (first_round) contends[task] = chosen > 0;
    if (chosen != last.counts[task]) note_change();
    round.counts[task] = chosen;
  }

  KODET_FUNCTION void note_change() const {
    // A maximum writes only once, where an exchange would pass the word from core to core.
    Kokkos::atomic_fetch_max(&round.heads[point_count], 1U);
  }

  KODET_FUNCTION int choose(int task, int count) const {
    std::uint64_t const begin = data.begins[task];
    int const middle = grid.middles[first_middle + task].point;
    Chooser chooser{task, middle, count, data.triplets + begin, standings + begin, records, last, 0};
    chooser.middle_record = chooser.record(middle);
    int const confirmed_bottom = chooser.first_confirmed_bottom();
    for (int i = crew::lane(); i < count; i += crew::size) {
      offered[begin + i] = chooser.is_offered(i, confirmed_bottom) ? standings[begin + i].quality : -infinity;
    }

    Choice* const own = round.choices + begin;
    int chosen = 0;
    HeaviestFirst order;
    for (int room = confirmed_bottom < 0 ? max_plain : max_confirmed; room > 0 && chosen < max_seeds;
         --room) {
      int const i = order.next(count, [&](int j) { return offered[begin + j]; });
      if (i < 0) break;
      if (chosen > 0 && chooser.is_beaten(i, own, chosen)) continue;
      if (crew::lane() == 0) own[chosen] = {i, task, standings[begin + i].quality, {}};
      ++chosen;
      crew::sync();
    }
    for (int k = crew::lane(); k < chosen; k += crew::size) {
      Triplet const& triplet = chooser.triplets[own[k].triplet];
      int const points[3] = {triplet.bottom, middle, triplet.top};
      for (int role = 0; role < 3; ++role) {
        own[k].next[role] = Kokkos::atomic_exchange(&round.heads[points[role]], Round::link(begin + k, role));
      }
      if (k < last.counts[task] && last.choices[begin + k].triplet != own[k].triplet) note_change();
    }
    return chosen;
  }
};

struct WriteChoices {
  GridData grid;
  int first_middle;
  TripletData data;
  Round round;
  std::uint32_t* records;  ///< Null if no later middle will read them.
  Seed* seeds;
  std::int64_t const* offsets;

  KODET_FUNCTION void operator()(std::int64_t task) const {
    for (int k = 0; k < round.counts[task]; ++k) {
      Choice const choice = round.choices[data.begins[task] + k];
      Triplet const triplet = data.triplets[data.begins[task] + choice.triplet];
      int const middle = grid.middles[first_middle + task].point;
      seeds[offsets[task] + k] = make_seed(grid, middle, triplet, choice.quality);
      if (records == nullptr) continue;
      int const points[3] = {triplet.bottom, middle, triplet.top};
      for (int const point : points)
        Kokkos::atomic_fetch_max(&records[point], crew::ordered_bits(choice.quality));
    }
  }
};

}  // namespace

template <class Exec>
void Confirmation<Exec>::select(Exec const& exec, Grid<Exec> const& grid, Triplets<Exec> const& triplets,
                                SeedList<Exec>& seeds) {
  ProfiledRegion const region("kodet::seeding::confirmation");
  MiddleRange const range = triplets.range();
  if (range.count == 0) return;
  if (triplets.extent() >= std::size_t{1} << 30) {
    throw InputError("cannot confirm ", triplets.extent(), " triplets at once; take fewer middle points");
  }
  int const points = grid.point_count();
  auto const records = reserve<std::uint32_t>(exec, records_, "kodet::seeding::records", points);
  if (range.first == 0) Kokkos::deep_copy(exec, records, 0);
  reserve<Standing>(exec, standings_, "kodet::seeding::standings", triplets.capacity());
  reserve<float>(exec, offered_, "kodet::seeding::offered", triplets.capacity());
  reserve<bool>(exec, contends_, "kodet::seeding::contends", grid.middle_count());
  Round rounds[2] = {};
  for (int const i : {0, 1}) {
    rounds[i] = {reserve<Choice>(exec, choices_[i], "kodet::seeding::choices", triplets.capacity()).data(),
                 reserve<std::uint32_t>(exec, heads_[i], "kodet::seeding::heads", points + 1).data(),
                 reserve<int>(exec, counts_[i], "kodet::seeding::choice_counts", grid.middle_count()).data()};
  }

  SelectionRules const& rules = grid.rules().selection;
  crew::for_each_task(exec, "kodet::seeding::grade_triplets", range.count,
                      GradeTriplets{grid.data(), rules, grid.rules().weights.support_weight, range.first,
                                    triplets.data(), standings_.data()});
  ChooseSeeds choose{grid.data(),     range.first,         points,          rules.max_seeds,
                     rules.max_plain, rules.max_confirmed, triplets.data(), standings_.data(),
                     offered_.data(), records.data(),      rounds[0],       rounds[0],
                     contends_.data()};
  clear_words(exec, rounds[0].heads, points + 1);
  clear_words(exec, rounds[0].counts, range.count);
  if (!is_gpu<Exec> && exec.concurrency() == 1) {
    // A single thread goes in order, and so reads the earlier choices of the one round that it needs.
    for (int task = 0; task < range.count; ++task) choose(task);
  } else {
    choose.last = rounds[1];
    for (std::uint32_t done = 1, changed = 1; changed != 0; ++done) {
      std::swap(choose.last, choose.round);
      clear_words(exec, choose.round.heads, points + 1);
      crew::for_each_task(exec, "kodet::seeding::choose_seeds", range.count, choose);
      choose.first_round = false;
      // A round too many changes nothing, and costs a GPU less than asking.
      if (is_gpu<Exec> && done < 3) continue;
      Kokkos::deep_copy(exec, HostSpan<std::uint32_t>(&changed, 1),
                        Array<std::uint32_t, Exec>(choose.round.heads + points, 1));
      exec.fence();
    }
  }

  bool const is_last_range = range.first + range.count == grid.middle_count();
  auto const room = seeds.extend(exec, grid, range, choose.round.counts, rules.max_seeds);
  Kokkos::parallel_for("kodet::seeding::write_choices", crew::light_range(exec, range.count),
                       WriteChoices{grid.data(), range.first, triplets.data(), choose.round,
                                    is_last_range ? nullptr : records.data(), room.seeds, room.offsets});
}

#define KODET_INSTANTIATE_CONFIRMATION(Exec) template class Confirmation<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_CONFIRMATION)

}  // namespace kodet::seeding
