#include <kodet/backends/large_download.hpp>
#include <kodet/seeding/host_seeder.hpp>
#include <kodet/seeding/parameters.hpp>
#include <kodet/seeding/seeder.hpp>

namespace kodet::seeding {
namespace {

template <class Exec>
class SeedFromHost {
 public:
  SeedFromHost(Exec const& exec, Cuts const& cuts, std::optional<std::size_t> stage_bytes)
      : exec_(exec),
        field_(cuts.bFieldInZ),
        seeder_(exec, cuts, stage_bytes.value_or(Seeder<Exec>::default_stage_bytes)) {}

  void operator()(std::span<SpacePoint const> host_points, std::span<std::uint32_t const> event_starts,
                  FoundSeeds& found) {
    auto const points = reserve<SpacePoint>(exec_, points_, "kodet::seeding::points", host_points.size());
    Kokkos::deep_copy(exec_, points, HostSpan<SpacePoint const>(host_points.data(), host_points.size()));
    auto const result = seeder_.find(exec_, points, event_starts);
    auto const parameters =
        reserve<TrackParameters>(exec_, parameters_, "kodet::seeding::parameters", result.seeds.size());
    estimate_parameters(exec_, points, result.seeds, field_, parameters);
    download_large(exec_, result.seeds, found.seeds);
    download_large(exec_, parameters, found.parameters);
    download(exec_, result.event_starts, found.event_starts);
    found.statistics = result.statistics;
  }

 private:
  Exec exec_;
  double field_;
  Seeder<Exec> seeder_;
  Array<SpacePoint, Exec> points_;
  Array<TrackParameters, Exec> parameters_;
};

}  // namespace

HostSeeder::HostSeeder(Backend backend, Cuts const& cuts, std::optional<std::size_t> stage_bytes) {
  with_backend(backend, [&](auto const& exec) { find_ = SeedFromHost(exec, cuts, stage_bytes); });
}

}  // namespace kodet::seeding
