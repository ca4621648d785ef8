#include <array>
#include <map>
#include <mutex>

#include <fftw3.h>

#include <kodet/backends/fft.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cufft.h>
#endif

namespace kodet {
namespace {

template <class Exec>
class Library;

// FFTW's plans run on one thread each, and Kokkos shares out the rows.
template <>
class Library<Kokkos::OpenMP> {
 public:
  using Exec = Kokkos::OpenMP;

  ~Library() {
    std::scoped_lock const lock(planner_mutex());
    for (auto const& entry : plans_) fftwf_destroy_plan(entry.second);
  }

  void rows(Exec const& exec, Pixels<ComplexFloat> const& stack, int sign) {
    fftwf_plan const plan = plan_for(stack.columns, sign);
    in_blocks(exec, std::int64_t{stack.images} * stack.rows, stack.columns,
              [&](std::int64_t row, ComplexFloat* copy) {
                ComplexFloat* const values = stack.data + row * stack.columns;
                std::copy_n(values, stack.columns, copy);
                execute(plan, copy, values);
              });
  }

  void images(Exec const& exec, Pixels<ComplexFloat> const& stack, int sign) {
    rows(exec, stack, sign);
    fftwf_plan const plan = plan_for(stack.rows, sign);
    constexpr int strip = 16;
    int const strips = divide_up(stack.columns, strip);
    // The gap keeps the columns of a strip from sharing a cache set.
    int const pitch = divide_up(stack.rows, 8) * 8 + 8;
    in_blocks(exec, std::int64_t{stack.images} * strips, (strip + 1) * pitch,
              [&](std::int64_t i, ComplexFloat* copy) {
                int const image = i / strips;
                int const first = i % strips * strip;
                int const count = min(strip, stack.columns - first);
                for (int row = 0; row < stack.rows; ++row) {
                  for (int j = 0; j < count; ++j) copy[(j + 1) * pitch + row] = stack(image, row, first + j);
                }
                for (int j = 0; j < count; ++j) execute(plan, copy + (j + 1) * pitch, copy + j * pitch);
                for (int row = 0; row < stack.rows; ++row) {
                  for (int j = 0; j < count; ++j) stack(image, row, first + j) = copy[j * pitch + row];
                }
              });
  }

 private:
  static std::mutex& planner_mutex() {
    static std::mutex mutex;
    return mutex;
  }

  static void execute(fftwf_plan plan, ComplexFloat* from, ComplexFloat* to) {
    fftwf_execute_dft(plan, reinterpret_cast<fftwf_complex*>(from), reinterpret_cast<fftwf_complex*>(to));
  }

  // Calls work(i, room) for i up to `count`, with `room` values that are the thread's own.
  template <class Work>
  void in_blocks(Exec const& exec, std::int64_t count, std::int64_t room, Work const& work) {
    std::int64_t const blocks = min<std::int64_t>(count, exec.concurrency());
    ComplexFloat* const memory =
        reserve<ComplexFloat>(exec, scratch_, "kodet::fft::scratch", blocks * room).data();
    Kokkos::parallel_for("kodet::fft", Range<Exec>(exec, 0, blocks), [&](std::int64_t block) {
      for (std::int64_t i = count * block / blocks; i < count * (block + 1) / blocks; ++i) {
        work(i, memory + block * room);
      }
    });
  }

  fftwf_plan plan_for(int length, int sign) {
    fftwf_plan& plan = plans_[{length, sign}];
    if (plan == nullptr) {
      std::scoped_lock const lock(planner_mutex());
      std::unique_ptr<fftwf_complex[], void (*)(void*)> const from(fftwf_alloc_complex(length), fftwf_free);
      std::unique_ptr<fftwf_complex[], void (*)(void*)> const to(fftwf_alloc_complex(length), fftwf_free);
      // A measured plan would round differently from run to run.
      plan = fftwf_plan_dft_1d(length, from.get(), to.get(), sign, FFTW_ESTIMATE | FFTW_DESTROY_INPUT);
    }
    return plan;
  }

  std::map<std::array<int, 2>, fftwf_plan> plans_;
  Array<ComplexFloat, Exec> scratch_;
};

#ifdef KOKKOS_ENABLE_CUDA
template <>
class Library<Kokkos::Cuda> {
 public:
  using Exec = Kokkos::Cuda;

  ~Library() {
    for (auto const& entry : plans_) cufftDestroy(entry.second.handle);
  }

  void rows(Exec const& exec, Pixels<ComplexFloat> const& stack, int sign) {
    run(exec, {static_cast<long long>(stack.images) * stack.rows, 1, stack.columns}, stack.data, sign);
  }

  void images(Exec const& exec, Pixels<ComplexFloat> const& stack, int sign) {
    run(exec, {stack.images, stack.rows, stack.columns}, stack.data, sign);
  }

 private:
  using Shape = std::array<long long, 3>;
  struct Plan {
    cufftHandle handle = 0;
    std::size_t work_bytes = 0;
  };

  static void check(cufftResult status) {
    if (status == CUFFT_ALLOC_FAILED) {
      throw OutOfMemory("cuFFT is out of GPU memory: free the GPU of other work, or use the openmp back end");
    }
    if (status != CUFFT_SUCCESS) throw std::runtime_error(text("cuFFT failed with status ", status));
  }

  Plan plan_for(Shape shape) {
    if (auto const found = plans_.find(shape); found != plans_.end()) return found->second;
    Plan plan;
    check(cufftCreate(&plan.handle));
    int const rank = shape[1] == 1 ? 1 : 2;
    cufftResult status = cufftSetAutoAllocation(plan.handle, 0);
    if (status == CUFFT_SUCCESS) {
      status = cufftMakePlanMany64(plan.handle, rank, &shape[3 - rank], nullptr, 1, 0, nullptr, 1, 0,
                                   CUFFT_C2C, shape[0], &plan.work_bytes);
    }
    if (status != CUFFT_SUCCESS) cufftDestroy(plan.handle);
    check(status);
    return plans_[shape] = plan;
  }

  void run(Exec const& exec, Shape const& shape, ComplexFloat* values, int sign) {
    Plan const plan = plan_for(shape);
    auto* const data = reinterpret_cast<cufftComplex*>(values);
    check(cufftSetWorkArea(
        plan.handle, reserve_stack<char>(exec, work_, "kodet::fft::work", 1, 1, plan.work_bytes + 1).data()));
    check(cufftSetStream(plan.handle, exec.cuda_stream()));
    check(cufftExecC2C(plan.handle, data, data, sign));
  }

  std::map<Shape, Plan> plans_;
  Array<char, Exec> work_;
};
#endif

template <class View>
bool needs_transform(View const& stack) {
  if (stack.extent(2) % 2 != 0) throw InputError("cannot transform rows of the odd length ", stack.extent(2));
  return stack.size() != 0;
}

}  // namespace

int quick_fft_length(int length) {
  for (int sixteenths = divide_up(max(length, 1), 16);; ++sixteenths) {
    int odd = sixteenths;
    while (odd % 2 == 0) odd /= 2;
    if (odd <= 5 || odd == 9) return 16 * sixteenths;
  }
}

template <class Exec>
struct Fft<Exec>::Plans : Library<Exec> {};

template <class Exec>
Fft<Exec>::Fft() : plans_(std::make_unique<Plans>()) {}

template <class Exec>
Fft<Exec>::~Fft() = default;

template <class Exec>
void Fft<Exec>::rows(Exec const& exec, Stack<ComplexFloat, Exec> const& stack, Direction direction) {
  if (needs_transform(stack)) plans_->rows(exec, stack, direction);
}

template <class Exec>
void Fft<Exec>::images(Exec const& exec, Stack<ComplexFloat, Exec> const& stack, Direction direction) {
  if (needs_transform(stack)) plans_->images(exec, stack, direction);
}

#define KODET_INSTANTIATE(Exec) template class Fft<Exec>;
KODET_FOR_EACH_BACKEND(KODET_INSTANTIATE)

}  // namespace kodet
