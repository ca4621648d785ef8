#include <random>

#include <kodet/tomo/backproject.hpp>
#include <kodet/tomo/project.hpp>
#include <kodet/tomo/reconstruct.hpp>

#include "support.hpp"

namespace kodet::bench {
namespace {

using tomo::Method;

/// N angles over half a turn, N columns and N x N slices.
tomo::Geometry square_geometry(int size) {
  tomo::Geometry geometry = {.columns = size, .center = (size - 1) / 2.0};
  for (int i = 0; i < size; ++i) geometry.angles.push_back(pi * i / size);
  return geometry;
}

template <class Exec>
Array<float, Exec> noise(Exec const& exec, std::size_t count) {
  std::vector<float> values(count);
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> uniform(-1, 1);
  for (float& value : values) value = uniform(random);
  return upload(exec, "input", values);
}

/// Times Operator::apply on `slices` images of noise that are on the device already.
template <template <class> class Operator, class... Options>
void add_case(Backend backend, std::string const& name, int full_size, int slices,
              Options const&... options) {
  int const size = sized(full_size, 32);
  add(backend, "tomo/" + name, [=](benchmark::State& state) {
    with_backend(backend, [&]<class Exec>(Exec const& exec) {
      Operator<Exec> operation(exec, square_geometry(size), options...);
      auto const input = noise(exec, square<std::size_t>(size) * slices);
      auto const output = allocate<float>(exec, "output", input.size());
      auto const run = [&] {
        operation.apply(exec, Stack<float, Exec>(input.data(), slices, size, size),
                        Stack<float, Exec>(output.data(), slices, size, size));
        exec.fence();
      };
      run();
      for ([[maybe_unused]] auto const iteration : state) run();
    });
    state.SetItemsProcessed(state.iterations() * slices);
  });
}

void add_cases(Backend backend) {
  // A CPU takes fewer of the large slices at a time.
  int const batch = backend == Backend::cuda ? 32 : 8;
  add_case<tomo::Backprojector>(backend, "backproject/512", 512, 32);
  add_case<tomo::Backprojector>(backend, "backproject/2048", 2048, batch);
  add_case<tomo::Backprojector>(backend, "backproject/2048_single", 2048, 1);
  add_case<tomo::Reconstructor>(backend, "exact/1260", 1260, batch, tomo::Algorithm{Method::exact});
  add_case<tomo::Reconstructor>(backend, "exact/2048", 2048, batch, tomo::Algorithm{Method::exact});
  add_case<tomo::Reconstructor>(backend, "fast/1260", 1260, batch, tomo::Algorithm{Method::fast});
  add_case<tomo::Reconstructor>(backend, "fast/2048", 2048, batch, tomo::Algorithm{Method::fast});
  add_case<tomo::Reconstructor>(backend, "fast/4096", 4096, 8, tomo::Algorithm{Method::fast});
  add_case<tomo::Projector>(backend, "project/512", 512, 32);
  add_case<tomo::Reconstructor>(backend, "sirt_20/512", 512, batch,
                                tomo::Algorithm{.method = Method::sirt, .iterations = 20});
  add_case<tomo::Reconstructor>(backend, "cgls_20/512", 512, batch,
                                tomo::Algorithm{.method = Method::cgls, .iterations = 20});
}

Suite const suite(add_cases);

}  // namespace
}  // namespace kodet::bench
