#include <bit>
#include <map>
#include <random>

#include <kodet/backends/streams.hpp>
#include <kodet/tomo/backproject.hpp>
#include <kodet/tomo/gridding.hpp>
#include <kodet/tomo/host.hpp>
#include <kodet/tomo/project.hpp>
#include <kodet/tomo/reconstruct.hpp>

#include "images.hpp"

namespace kodet::bench {
namespace {

using tomo::Algorithm;
using tomo::Method;

/// Square slices, with as many columns as they are wide, over half a turn.
struct Scan {
  int size;
  int slices;
  int angles = size;
  bool uneven = false;  ///< Angles at random, in no order, and the axis off the middle.

  Scan small() const { return {32, min(slices, 9), min(angles, 32), uneven}; }
  double pixels() const { return slices * square<double>(size); }
  double samples() const { return static_cast<double>(slices) * angles * size; }
  double bytes() const { return sizeof(float) * (pixels() + samples()); }

  tomo::Geometry geometry() const {
    tomo::Geometry geometry = {.columns = size, .center = (size - 1) / 2.0 + (uneven ? 3.3 : 0)};
    std::minstd_rand random(size);
    std::uniform_real_distribution<double> anywhere(0, pi);
    for (int i = 0; i < angles; ++i) geometry.angles.push_back(uneven ? anywhere(random) : pi * i / angles);
    return geometry;
  }
};

/// One call of Operator::apply, on noise that is on the device already.
template <template <class> class Operator, class Exec>
struct Call {
  template <class... Options>
  Call(Exec const& exec, Scan const& scan, Options const&... options)
      : exec(exec),
        operation(exec, scan.geometry(), options...),
        sinograms(noise<float>(exec, scan.slices, scan.angles, scan.size)),
        slices(noise<float>(exec, scan.slices, scan.size, scan.size)) {}

  void operator()() const {
    bool const forward = std::is_same_v<Operator<Exec>, tomo::Projector<Exec>>;
    operation.apply(exec, forward ? slices : sinograms, forward ? sinograms : slices);
  }

  Exec exec;
  mutable Operator<Exec> operation;
  Stack<float, Exec> sinograms, slices;
};

/// The floor of an operator: its bytes, or its `work` at the rate that it has on a scan that suits it.
template <template <class> class Operator, class Exec>
double kernel_floor(Exec const& exec, Scan const& scan, double (*work)(Scan const&)) {
  // One slice has a kernel of its own, which cannot share its weights.
  static double per_unit_of[2];
  double& per_unit = per_unit_of[scan.slices == 1 ? 0 : 1];
  if (per_unit == 0) {
    int const slices = scan.slices == 1 ? 1 : 8;
    Scan const tuned = is_gpu<Exec> ? Scan{2048, slices} : Scan{1008, slices, 504};
    Scan const timed = sized(tuned, tuned.small());
    per_unit = best_seconds(exec, Call<Operator, Exec>(exec, timed), 2) / work(timed);
  }
  return max(pass_seconds(exec, scan.bytes()), per_unit * work(scan));
}

/// Projection is the transpose of back-projection, and has its floor.
template <class Exec>
double projection_floor(Exec const& exec, Scan const& scan) {
  return kernel_floor<tomo::Backprojector>(exec, scan, [](Scan const& s) { return s.pixels() * s.angles; });
}

template <class Exec>
double floor_of(Exec const& exec, Scan const& scan, Algorithm const& algorithm) {
  if (is_iterative(algorithm.method))
    return algorithm.iterations * 2 * (projection_floor(exec, scan) + pass_seconds(exec, scan.bytes()));
  int const padded = static_cast<int>(std::bit_ceil(2U * scan.size));
  double const filter = pass_seconds(exec, 2 * sizeof(float) * scan.samples()) +
                        2 * transform_seconds(exec, scan.slices * divide_up(scan.angles, 2), 1, padded);
  if (algorithm.method == Method::exact) return filter + projection_floor(exec, scan);
  return filter +
         kernel_floor<tomo::FourierBackprojector>(exec, scan, [](Scan const& s) { return s.bytes(); });
}

template <class Exec>
double floor_of(Exec const& exec, Scan const& scan) {
  return projection_floor(exec, scan);
}

template <template <class> class Operator, class... Options>
void add_case(Backend backend, std::string const& name, Scan const& full, Options const&... options) {
  Scan const scan = sized(full, full.small());
  add_on(backend, "tomo/" + name, [=]<class Exec>(benchmark::State& state, Exec const& exec) {
    static std::map<std::string, double> floors;
    if (!floors.contains(name)) floors[name] = floor_of(exec, scan, options...);
    Call<Operator, Exec> const call(exec, scan, options...);
    call();
    exec.fence();
    measure_against(floors[name], state, exec, scan.slices, call);
  });
}

/// So many bytes between page-locked memory and the back end, at the rate of a large copy.
template <class Exec>
double bus_seconds(Exec const& exec, double bytes) {
  static double const per_byte = [&] {
    std::size_t const count = sized(1 << 24, 1 << 10);
    Kokkos::View<float*, PinnedSpace<Exec>> const from("from", count);
    Array<float, Exec> const to("to", count);
    return best_seconds(exec, [&] { Kokkos::deep_copy(exec, to, from); }) / bytes_in(to);
  }();
  return bytes * per_byte;
}

/// A call that takes and returns host arrays: of a HostReconstructor that is kept, or of one made for it. Its
/// floor is the time on Views, and a GPU's bus.
template <template <class> class Operator, class... Options>
void add_host_case(Backend backend, std::string const& name, Scan const& full, Options const&... options) {
  Scan const scan = sized(full, full.small());
  for (bool const kept : {true, false}) {
    add_on(backend, (kept ? "tomo/host_" : "tomo/once_") + name,
           [=]<class Exec>(benchmark::State& state, Exec const& exec) {
             constexpr bool forward = std::is_same_v<Operator<Exec>, tomo::Projector<Exec>>;
             double const floor = best_seconds(exec, Call<Operator, Exec>(exec, scan, options...)) +
                                  (is_gpu<Exec> ? bus_seconds(exec, scan.bytes()) : 0);
             auto const input =
                 noise<float>(Kokkos::OpenMP(), scan.slices, forward ? scan.size : scan.angles, scan.size);
             std::unique_ptr<tomo::HostReconstructor> host;
             auto const call = [&, geometry = scan.geometry()] {
               if (!host) host = tomo::HostReconstructor::create(backend, geometry, options...);
               host->apply(forward ? tomo::Operation::project : tomo::Operation::reconstruct,
                           {input.data(), input.size()});
               if (!kept) host.reset();
             };
             call();
             measure_against(floor, state, exec, scan.slices, call);
           });
  }
}

void add_host_calls(Backend backend, std::string const& name, Scan const& scan) {
  add_host_case<tomo::Reconstructor>(backend, "exact/" + name, scan, Algorithm{Method::exact});
  add_host_case<tomo::Reconstructor>(backend, "fast/" + name, scan, Algorithm{Method::fast});
  add_host_case<tomo::Projector>(backend, "project/" + name, scan);
}

void add_methods(Backend backend, std::string const& name, Scan const& scan, bool iterative) {
  add_case<tomo::Reconstructor>(backend, "exact/" + name, scan, Algorithm{Method::exact});
  add_case<tomo::Reconstructor>(backend, "fast/" + name, scan, Algorithm{Method::fast});
  if (!iterative) return;
  add_case<tomo::Projector>(backend, "project/" + name, scan);
  for (Method const method : {Method::sirt, Method::cgls}) {
    add_case<tomo::Reconstructor>(backend, text(to_string(method), "_20/", name), scan,
                                  Algorithm{.method = method, .iterations = 20});
  }
}

void add_cases(Backend backend) {
  // A CPU takes fewer of the large slices at a time.
  bool const gpu = backend == Backend::cuda;
  int const batch = gpu ? 32 : 8;
  add_case<tomo::Backprojector>(backend, "backproject/512", {512, 32});
  add_case<tomo::Backprojector>(backend, "backproject/512_single", {512, 1});
  add_case<tomo::Backprojector>(backend, "backproject/2048", {2048, batch});
  add_case<tomo::Backprojector>(backend, "backproject/2048_single", {2048, 1});
  add_methods(backend, "100", {100, gpu ? 1024 : 64}, true);
  add_methods(backend, "100_single", {100, 1}, true);
  add_methods(backend, "512", {512, batch}, true);
  add_methods(backend, "1001", {1001, batch}, false);
  add_methods(backend, "1001_single", {1001, 1}, gpu);
  add_methods(backend, "1001_uneven", {1001, 13, 333, true}, gpu);
  add_methods(backend, "1001_few", {1001, batch, 20}, true);
  add_methods(backend, "2048", {2048, batch}, false);
  add_methods(backend, "4096_few", {4096, 8, 64, true}, gpu);
  if (gpu) add_case<tomo::Reconstructor>(backend, "exact/4096", {4096, 8}, Algorithm{Method::exact});
  add_host_calls(backend, "100_single", {100, 1});
  add_host_calls(backend, "100", {100, gpu ? 1024 : 64});
  add_host_calls(backend, "1001", {1001, gpu ? 100 : 8});
  if (gpu) add_host_calls(backend, "2048", {2048, batch});
  add_case<tomo::Reconstructor>(backend, "fast/4096", {4096, 8}, Algorithm{Method::fast});
}

Suite const suite(add_cases);

}  // namespace
}  // namespace kodet::bench
