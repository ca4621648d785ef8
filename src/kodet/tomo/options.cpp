#include <array>
#include <cmath>

#include <unsupported/Eigen/FFT>

#include <kodet/core/error.hpp>
#include <kodet/core/math.hpp>
#include <kodet/tomo/options.hpp>

namespace kodet::tomo {
namespace {

constexpr std::array method_names = {"exact", "fast", "sirt", "cgls"};
constexpr std::array filter_names = {"ramp", "shepp-logan", "hann", "hamming", "parzen"};

template <class Enum, class Names>
Enum named(Names const& names, char const* kind, std::string_view name) {
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) return static_cast<Enum>(i);
    list += text(i == 0 ? "" : i + 1 < names.size() ? ", " : " or ", names[i]);
  }
  throw InputError("there is no ", kind, " '", name, "'; use ", list);
}

void require_within(char const* name, double value, double low, double high) {
  if (!(value >= low && value <= high)) throw InputError(name, " is ", value, "; use ", low, " to ", high);
}

/// `frequency` is in cycles per pixel, from 0 to 1/2.
double window(Filter filter, double frequency) {
  double const share = 2 * frequency;
  switch (filter) {
    case Filter::shepp_logan:
      return frequency == 0 ? 1 : std::sin(pi * frequency) / (pi * frequency);
    case Filter::hann:
      return 0.5 + 0.5 * std::cos(pi * share);
    case Filter::hamming:
      return 0.54 + 0.46 * std::cos(pi * share);
    case Filter::parzen:
      return share <= 0.5 ? 1 - 6 * square(share) * (1 - share) : 2 * std::pow(1 - share, 3);
    case Filter::ramp:
      break;
  }
  return 1;
}

}  // namespace

void validate(Algorithm const& algorithm) {
  require_within("the number of iterations", algorithm.iterations, 0, 1e5);
}

void validate(Preparation const& preparation) {
  require_within("the zinger threshold", preparation.zinger_threshold, 0, 1e5);
  require_within("the binning", preparation.binning, 1, 64);
  require_within("the Paganin length in pixels", preparation.paganin_length, 0, 1e4);
  require_within("the ring width", preparation.ring_width, 0, 200);
}

bool is_iterative(Method method) { return method == Method::sirt || method == Method::cgls; }

int iteration_count(Algorithm const& algorithm) {
  if (algorithm.iterations > 0) return algorithm.iterations;
  return algorithm.method == Method::sirt ? 200 : 20;
}

std::string to_string(Method method) { return method_names.at(static_cast<std::size_t>(method)); }
std::string to_string(Filter filter) { return filter_names.at(static_cast<std::size_t>(filter)); }
Method method_named(std::string_view name) { return named<Method>(method_names, "method", name); }
Filter filter_named(std::string_view name) { return named<Filter>(filter_names, "filter", name); }

std::vector<double> filter_response(Filter filter, int length) {
  // The Ram-Lak kernel is transformed in double precision, since its lowest frequencies all but cancel.
  std::vector<double> kernel(length);
  kernel[0] = 0.25;
  for (int k = 1; 2 * k <= length; k += 2) kernel[k] = kernel[length - k] = -1 / square(pi * k);
  std::vector<std::complex<double>> spectrum;
  Eigen::FFT<double>().fwd(spectrum, kernel);

  std::vector<double> response(length);
  for (int frequency = 0; 2 * frequency <= length; ++frequency) {
    response[frequency] = response[(length - frequency) % length] =
        spectrum[frequency].real() * window(filter, static_cast<double>(frequency) / length);
  }
  return response;
}

double paganin_length(double delta_over_beta, double energy_kev, double distance_mm, double pixel_size_mm) {
  for (auto const& [name, value] : {std::pair{"delta / beta", delta_over_beta},
                                    {"the energy", energy_kev},
                                    {"the distance", distance_mm},
                                    {"the pixel size", pixel_size_mm}}) {
    if (!(value > 0 && std::isfinite(value))) throw InputError(name, " is ", value, "; it must be above 0");
  }
  constexpr double planck_times_c = 1.23984198e-6;  // keV mm
  return std::sqrt(pi * planck_times_c / energy_kev * distance_mm * delta_over_beta) / pixel_size_mm;
}

// The kernel falls as exp(-2 pi r / L).
int paganin_reach(double length) { return static_cast<int>(std::ceil(10 * length / (2 * pi))) + 4; }

int margin_rows(Preparation const& preparation) {
  int const binning = preparation.binning;
  int const reach = preparation.paganin_length > 0 ? paganin_reach(preparation.paganin_length / binning) : 0;
  return reach * binning + (preparation.zinger_threshold > 0 ? 1 : 0);
}

}  // namespace kodet::tomo
