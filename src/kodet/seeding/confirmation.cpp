#include <kodet/seeding/confirmation.hpp>
#include <kodet/seeding/ranking.hpp>

// Each middle point's choice depends on those before it. All choose at once, against the earlier middles'
// choices of the round before, until a round changes nothing. That is the sequential result: by induction,
// the first n middles are right after n rounds. Real events need about four. From the third, a middle chooses
// again only if the seeds of one of its points have changed.
namespace kodet::seeding {
namespace {

using detail::Candidate;
using detail::Contender;
using detail::Grade;

/// What the rounds share. A middle's candidates and choices lie at the offsets of its triplets.
struct Contest {
  GridData grid;
  int first_middle;
  TripletData data;
  Contender* contenders;
  Candidate* candidates;
  int* choices;  ///< Places among the middle's candidates, best first.
  int* choice_counts;
  std::uint32_t* heads;       ///< For each point, the link to its chain. Link 0 ends a chain.
  std::uint32_t* changed_in;  ///< For each point, the last round after the first that changed its seeds.
  std::uint32_t* last_change;
  std::uint32_t round = 1;

  KODET_FUNCTION int middle(int task) const { return grid.middles[first_middle + task].point; }

  KODET_FUNCTION static std::uint32_t link(std::uint64_t candidate, int role) {
    return static_cast<std::uint32_t>(candidate) * 4 + role + 1;
  }
};

/// Lists each middle's candidates, in the order of its triplets.
struct GradeTriplets : Contest {
  SelectionRules rules;
  float support_weight;

  KODET_FUNCTION void operator()(int task) const {
    int const count = data.counts[task], kept = count > 0 ? list_candidates(task, count) : 0;
    if (crew::lane() != 0) return;
    contenders[task] = {kept};
    choice_counts[task] = 0;
  }

  KODET_FUNCTION int list_candidates(int task, int count) const {
    std::uint64_t const begin = data.begins[task];
    float const small_radius = rules.range_at(grid.z[middle(task)]).rMaxSeedConf;
    int kept = 0;
    for (int first = 0; first < count; first += crew::size) {
      int const i = first + crew::lane();
      Triplet const triplet = data.triplets[begin + kodet::min(i, count - 1)];
      Grade const given = i < count ? grade(triplet, small_radius) : Grade::dropped;
      std::uint32_t const votes = crew::ballot(given != Grade::dropped);
      if (given != Grade::dropped) {
        float const bonus = support_weight - std::fabs(triplet.z_vertex) * rules.z_origin_factor;
        candidates[begin + kept + crew::count_before(votes)] = Candidate{
            triplet.bottom, triplet.top, triplet.weight + bonus, static_cast<std::uint32_t>(i), given};
      }
      kept += crew::count_bits(votes);
    }
    return kept;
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
  Contest const& contest;
  int task, count;
  Candidate const* candidates;
  std::uint32_t const* records;
  float middle_record = record(contest.middle(task));

  /// The best quality among the earlier middles' seeds that hold `point`.
  KODET_FUNCTION float record(int point) const {
    float best = records[point] == 0 ? -infinity : crew::from_ordered_bits(records[point]);
    for (std::uint32_t link = contest.heads[point]; link != 0;) {
      Candidate const& rival = contest.candidates[link / 4];
      if (rival.chosen_by < task) best = kodet::max(best, rival.quality);
      link = rival.next[link % 4 - 1];
    }
    return best;
  }

  /// Whether all three points of candidate i are in better seeds, counting this middle's `own`.
  KODET_FUNCTION bool is_beaten(int i, int const* own = nullptr, int own_count = 0) const {
    float const quality = candidates[i].quality;
    bool by_middle = quality < middle_record, by_bottom = false, by_top = false;
    for (int k = 0; k < own_count && quality < candidates[own[k]].quality; ++k) {
      by_middle = true;
      by_bottom |= candidates[own[k]].bottom == candidates[i].bottom;
      by_top |= candidates[own[k]].top == candidates[i].top;
    }
    return by_middle && (by_bottom || quality < record(candidates[i].bottom)) &&
           (by_top || quality < record(candidates[i].top));
  }

  /// The bottom of the first group with a confirmed triplet, or -1.
  KODET_FUNCTION int first_confirmed_bottom() const {
    for (int first = 0; first < count; first += crew::size) {
      int const i = first + crew::lane();
      std::uint32_t const votes =
          crew::ballot(i < count && candidates[i].grade > Grade::plain && !is_beaten(i));
      if (votes != 0) return candidates[first + crew::lowest_bit(votes)].bottom;
    }
    return -1;
  }

  KODET_FUNCTION bool is_best_plain_of_group(int i) const {
    auto const rival = [&](int j) { return candidates[j].grade == Grade::plain && !is_beaten(j); };
    for (int j = i - 1; j >= 0 && candidates[j].bottom == candidates[i].bottom; --j) {
      if (candidates[j].quality >= candidates[i].quality && rival(j)) return false;
    }
    for (int j = i + 1; j < count && candidates[j].bottom == candidates[i].bottom; ++j) {
      if (candidates[j].quality > candidates[i].quality && rival(j)) return false;
    }
    return true;
  }

  /// Whether candidate i is offered to the shortlist that the middle's seeds come from.
  KODET_FUNCTION bool is_offered(int i, int confirmed_bottom) const {
    Grade const grade = candidates[i].grade;
    if (confirmed_bottom < 0) return grade == Grade::plain && !is_beaten(i) && is_best_plain_of_group(i);
    bool const in_first_group =
        grade == Grade::confirmed_if_first && candidates[i].bottom == confirmed_bottom;
    return (grade == Grade::confirmed || in_first_group) && !is_beaten(i);
  }
};

struct ChooseSeeds : Contest {
  int max_seeds, max_plain, max_confirmed;
  float* offered;  ///< Work space, for each candidate.
  std::uint32_t const* records;

  KODET_FUNCTION void operator()(int task) const {
    int const count = contenders[task].candidates;
    if (count > 0 && (round <= 2 || has_new_rivals(task, count))) choose(task, count);
  }

  KODET_FUNCTION bool has_new_rivals(int task, int count) const {
    Candidate const* const own = candidates + data.begins[task];
    std::uint32_t latest = changed_in[middle(task)];
    for (int i = crew::lane(); i < count; i += crew::size)
      latest = kodet::max(latest, kodet::max(changed_in[own[i].bottom], changed_in[own[i].top]));
    return crew::any(latest == round - 1);
  }

  KODET_FUNCTION void choose(int task, int count) const {
    std::uint64_t const begin = data.begins[task];
    Chooser const chooser{*this, task, count, candidates + begin, records};
    int const confirmed_bottom = chooser.first_confirmed_bottom();
    for (int i = crew::lane(); i < count; i += crew::size) {
      offered[begin + i] =
          chooser.is_offered(i, confirmed_bottom) ? candidates[begin + i].quality : -infinity;
    }

    int* const own = choices + begin;
    int const earlier = choice_counts[task];
    int chosen = 0;
    bool changed = false;
    HeaviestFirst order;
    for (int room = confirmed_bottom < 0 ? max_plain : max_confirmed; room > 0 && chosen < max_seeds;
         --room) {
      int const i = order.next(count, [&](int j) { return offered[begin + j]; });
      if (i < 0) break;
      if (chosen > 0 && chooser.is_beaten(i, own, chosen)) continue;
      if (crew::lane() == 0) {
        changed = changed || chosen >= earlier || own[chosen] != i;
        own[chosen] = i;
      }
      ++chosen;
      crew::sync();
    }
    crew::sync();
    if (crew::lane() != 0) return;
    // A middle has no rivals in the first round, so one that chooses nothing there never will.
    if (round == 1 && chosen == 0) contenders[task].candidates = 0;
    if (!changed && chosen == earlier) return;
    choice_counts[task] = chosen;
    contenders[task].changed_in = round;
    // A maximum writes only once, where an exchange would pass the word from core to core.
    Kokkos::atomic_fetch_max(last_change, round);
  }
};

/// Shows a round's choices to the next.
struct PublishChoices : Contest {
  KODET_FUNCTION void operator()(int task) const {
    if (contenders[task].changed_in != round) return;
    std::uint64_t const begin = data.begins[task];
    for (int i = crew::lane(); i < contenders[task].candidates; i += crew::size) {
      bool chosen = false;
      for (int k = 0; k < choice_counts[task]; ++k) chosen |= choices[begin + k] == i;
      Candidate& candidate = candidates[begin + i];
      if (chosen == (candidate.chosen_by == task)) continue;
      candidate.chosen_by = chosen ? task : Candidate::not_chosen;
      bool const is_new = candidate.next[0] == Candidate::not_linked;
      int const points[3] = {candidate.bottom, middle(task), candidate.top};
      for (int role = 0; role < 3; ++role) {
        if (is_new)
          candidate.next[role] = Kokkos::atomic_exchange(&heads[points[role]], link(begin + i, role));
        if (round > 1) Kokkos::atomic_fetch_max(&changed_in[points[role]], round);
      }
    }
  }
};

struct WriteChoices : Contest {
  std::uint32_t* records;  ///< Null if no later middle will read them.
  Seed* seeds;
  std::int64_t const* offsets;

  KODET_FUNCTION void operator()(int task) const {
    for (int k = 0; k < choice_counts[task]; ++k) {
      std::uint64_t const begin = data.begins[task];
      Candidate const& choice = candidates[begin + choices[begin + k]];
      seeds[offsets[task] + k] =
          make_seed(grid, middle(task), data.triplets[begin + choice.triplet], choice.quality);
      if (records == nullptr) continue;
      int const points[3] = {choice.bottom, middle(task), choice.top};
      for (int const point : points)
        Kokkos::atomic_fetch_max(&records[point], crew::ordered_bits(choice.quality));
    }
  }
};

template <class Exec>
void hold_rounds(Exec const& exec, int tasks, ChooseSeeds choose) {
  if (!is_gpu<Exec> && exec.concurrency() == 1) {
    // A single thread goes in order, and so needs one round.
    PublishChoices const publish{choose};
    for (int task = 0; task < tasks; ++task) {
      choose(task);
      publish(task);
    }
    return;
  }
  for (;; ++choose.round) {
    crew::for_each_task(exec, "kodet::seeding::choose_seeds", tasks, choose);
    // A round too many changes nothing, and costs a GPU less than asking.
    if (!is_gpu<Exec> || choose.round >= 4) {
      if (download(exec, Array<std::uint32_t, Exec>(choose.last_change, 1))[0] < choose.round) return;
    }
    crew::for_each_task(exec, "kodet::seeding::publish_choices", tasks, PublishChoices{choose});
  }
}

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
  auto const words = reserve<std::uint32_t>(exec, point_words_, "kodet::seeding::chains", 2 * points + 1);
  Kokkos::deep_copy(exec, words, 0);
  int const middles = grid.middle_count();
  Contest const contest{
      grid.data(),
      range.first,
      triplets.data(),
      reserve<Contender>(exec, contenders_, "kodet::seeding::contenders", middles).data(),
      reserve<Candidate>(exec, candidates_, "kodet::seeding::candidates", triplets.capacity()).data(),
      reserve<int>(exec, choices_, "kodet::seeding::choices", triplets.capacity()).data(),
      reserve<int>(exec, choice_counts_, "kodet::seeding::choice_counts", middles).data(),
      words.data(),
      words.data() + points,
      words.data() + 2 * points};
  reserve<float>(exec, offered_, "kodet::seeding::offered", triplets.capacity());

  SelectionRules const& rules = grid.rules().selection;
  crew::for_each_task(exec, "kodet::seeding::grade_triplets", range.count,
                      GradeTriplets{contest, rules, grid.rules().weights.support_weight});
  hold_rounds(
      exec, range.count,
      {contest, rules.max_seeds, rules.max_plain, rules.max_confirmed, offered_.data(), records.data()});

  bool const is_last_range = range.first + range.count == middles;
  auto const room = seeds.extend(exec, grid, range, contest.choice_counts, rules.max_seeds);
  Kokkos::parallel_for(
      "kodet::seeding::write_choices", crew::light_range(exec, range.count),
      WriteChoices{contest, is_last_range ? nullptr : records.data(), room.seeds, room.offsets});
}

#define KODET_INSTANTIATE_CONFIRMATION(Exec) template class Confirmation<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE_CONFIRMATION)

}  // namespace kodet::seeding
