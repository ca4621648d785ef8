#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kodet::tomo {

enum class Method {
  exact,  ///< Filtered back-projection with linear interpolation.
  fast,   ///< The same by Fourier gridding, in O(N^2 log N).
  sirt,
  cgls,
};

enum class Filter { ramp, shepp_logan, hann, hamming, parzen };

/// How sinograms become slices.
struct Algorithm {
  Method method = Method::exact;
  Filter filter = Filter::ramp;  ///< For exact and fast.
  int iterations = 0;            ///< For sirt and cgls; 0 means 200 and 20.
};

/// How counts become sinograms, in the order of the steps.
struct Preparation {
  /// Interpolates between the flat series before and after each projection, instead of averaging them all.
  bool interpolate_flats = false;
  /// A transmission further than this from the median of its 3 x 3 pixels is replaced by it; 0 is off.
  double zinger_threshold = 0;
  int binning = 1;            ///< Averages this many columns and rows.
  double paganin_length = 0;  ///< In detector pixels, from paganin_length(); 0 is off.
  bool logarithm = true;      ///< False for projections that hold attenuation already.
  int ring_width = 0;         ///< Removes stripes up to this many binned columns wide; 0 is off.
};

/// These throw InputError, naming the value that is out of range.
void validate(Algorithm const& algorithm);
void validate(Preparation const& preparation);

bool is_iterative(Method method);
int iteration_count(Algorithm const& algorithm);

std::string to_string(Method method);
std::string to_string(Filter filter);
/// These throw InputError, listing the names, if `name` is none of them.
Method method_named(std::string_view name);
Filter filter_named(std::string_view name);

/// The filter's gain at each of the `length` frequencies of a transform, for an even length.
std::vector<double> filter_response(Filter filter, int length);

/// The length L, in pixels, of Paganin's filter 1 / (1 + L^2 f^2), with f in cycles per pixel.
double paganin_length(double delta_over_beta, double energy_kev, double distance_mm, double pixel_size_mm);

/// The pixels over which that filter's kernel falls to nothing.
int paganin_reach(double length);

/// The detector rows above and below a slice's own that its preparation reads.
int margin_rows(Preparation const& preparation);

}  // namespace kodet::tomo
