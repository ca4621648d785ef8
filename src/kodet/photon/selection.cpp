#include <kodet/backends/scan.hpp>
#include <kodet/photon/selection.hpp>
#include <kodet/photon/transport_options.hpp>

namespace kodet {
namespace {

constexpr int group = 32;  // photons that share a word of marks
constexpr int fates = fate_names.size();

// Each row of totals holds the fates' counts and the complement of the first invalid index. Groups
// spread over the rows, so that their atomics rarely meet.
constexpr int total_rows = 64;
constexpr int total_columns = 16;

struct Mark {
  Photon const* photons;
  std::int64_t count;
  FlagFilter filter;
  std::uint32_t* marks;
  std::uint32_t* sizes;
  std::uint32_t* totals;

  KOKKOS_FUNCTION void operator()(std::int64_t word) const {
    std::uint32_t* const row = totals + word / 1024 % total_rows * total_columns;
    std::uint32_t passed = 0;
    std::uint32_t size = 0;
    std::uint32_t invalid = 0;
    std::uint32_t counts[fates] = {};
    for (int bit = 0; bit < group; ++bit) {
      std::int64_t const i = word * group + bit;
      std::uint32_t const flags = i < count ? photons[i].flags : 0;
      bool const passes = i < count && filter(flags);
      passed |= std::uint32_t{passes} << bit;
      size += passes;
      for (int fate = 0; fate < fates; ++fate) counts[fate] += flags >> fate & 1;
      if ((flags & flag::invalid) != 0) invalid = kodet::max(invalid, ~static_cast<std::uint32_t>(i));
    }
    marks[word] = passed;
    sizes[word] = size;
    for (int fate = 0; fate < fates; ++fate) {
      if (counts[fate] > 0) Kokkos::atomic_add(row + fate, counts[fate]);
    }
    if (invalid != 0) Kokkos::atomic_fetch_max(row + fates, invalid);
  }
};

struct AsPhoton {
  KOKKOS_FUNCTION Photon operator()(Photon const& photon, std::int64_t) const { return photon; }
};

struct AsHit {
  std::uint64_t first_photon;

  KOKKOS_FUNCTION Hit operator()(Photon const& photon, std::int64_t i) const {
    return {first_photon + i,  photon.event,  photon.channel, photon.time,
            photon.wavelength, photon.weight, photon.flags};
  }
};

template <class Result, class Convert>
struct Gather {
  Photon const* photons;
  std::uint32_t const* marks;
  std::uint32_t const* offsets;
  Result* results;
  Convert convert;

  KOKKOS_FUNCTION void operator()(std::int64_t word) const {
    std::uint32_t next = offsets[word];
    std::int64_t i = word * group;
    for (std::uint32_t left = marks[word]; left != 0; left >>= 1, ++i) {
      if ((left & 1) != 0) results[next++] = convert(photons[i], i);
    }
  }
};

std::size_t words_for(std::size_t photons) { return divide_up<std::size_t>(photons, group); }

}  // namespace

template <class Exec>
std::uint32_t Selector<Exec>::mark(Exec const& exec, Array<Photon const, Exec> const& photons,
                                   FlagFilter filter) {
  if (photons.size() > max_batch_photons)
    throw InputError("a batch has ", photons.size(), " photons; the limit is ", max_batch_photons);
  std::size_t const words = words_for(photons.size());
  reserve<std::uint32_t>(exec, marks_, "kodet::select::marks", words);
  auto const offsets = reserve<std::uint32_t>(exec, offsets_, "kodet::select::offsets", words + 1);
  Kokkos::deep_copy(
      exec, reserve<std::uint32_t>(exec, totals_, "kodet::select::totals", total_rows * total_columns), 0);
  Kokkos::parallel_for("kodet::select::mark", Range<Exec>(exec, 0, words),
                       Mark{photons.data(), static_cast<std::int64_t>(photons.size()), filter, marks_.data(),
                            offsets.data(), totals_.data()});
  return counts_to_offsets(exec, offsets);
}

template <class Exec>
Tally<Exec> Selector<Exec>::tally(Exec const& exec, Array<Photon const, Exec> const& photons,
                                  std::uint64_t first_photon) {
  auto const hits = reserve<Hit>(exec, hits_, "kodet::select::hits", mark(exec, photons, {flag::detected}));
  Kokkos::parallel_for(
      "kodet::select::hits", Range<Exec>(exec, 0, words_for(photons.size())),
      Gather<Hit, AsHit>{photons.data(), marks_.data(), offsets_.data(), hits.data(), {first_photon}});
  Tally<Exec> result{{}, hits, {}};
  auto const totals = download(exec, totals_);
  std::uint32_t invalid = 0;
  for (int row = 0; row < total_rows; ++row) {
    for (int fate = 0; fate < fates; ++fate) result.fates.counts[fate] += totals[row * total_columns + fate];
    invalid = kodet::max(invalid, totals[row * total_columns + fates]);
  }
  if (invalid != 0) result.first_invalid = first_photon + ~invalid;
  return result;
}

template <class Exec>
Array<Photon const, Exec> Selector<Exec>::select(Exec const& exec, Array<Photon const, Exec> const& photons,
                                                 FlagFilter filter) {
  auto const selected =
      reserve<Photon>(exec, selected_, "kodet::select::photons", mark(exec, photons, filter));
  Kokkos::parallel_for(
      "kodet::select::photons", Range<Exec>(exec, 0, words_for(photons.size())),
      Gather<Photon, AsPhoton>{photons.data(), marks_.data(), offsets_.data(), selected.data(), {}});
  return selected;
}

#define KODET_INSTANTIATE(Exec) template class Selector<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
