#include <nanobind/stl/vector.h>

#include <kodet/io/optics/map_file.hpp>
#include <kodet/io/optics/scene_file.hpp>
#include <kodet/pdf/source_fit.hpp>

#include "bindings.hpp"
#include "call.hpp"
#include "light.hpp"

namespace kodet::python {
namespace {

Window window_from(Options const& given) {
  auto const interval = [&](char const* name) {
    if (!given.has(name)) return Interval{};
    auto const [low, high] = given.get<std::array<float, 2>>(name);
    if (!(low < high && high - low < infinity))
      throw InputError(name, " is ", low, " to ", high, "; it must be finite and rise");
    return Interval{low, high};
  };
  return {interval("time_range"), interval("charge_range")};
}

Dict describe(Occupancy const& occupancy) {
  std::vector<double> chances(occupancy.hits.size());
  for (std::size_t channel = 0; channel < chances.size(); ++channel)
    chances[channel] = occupancy.hit_probability(channel);
  Dict result;
  result["trials"] = occupancy.trials;
  result["hit_probability"] = to_numpy(std::move(chances));
  return result;
}

Dict with_estimates(Dict result, std::vector<Estimate> const& estimates) {
  std::vector<double> values, errors;
  for (Estimate const estimate : estimates) {
    values.push_back(estimate.value);
    errors.push_back(estimate.error);
  }
  result["value"] = to_numpy(std::move(values));
  result["error"] = to_numpy(std::move(errors));
  return result;
}

Binning binning_from(Options const& given) {
  return {window_from(given), given.get<std::uint32_t>("time_bins"), given.get<std::uint32_t>("charge_bins")};
}

nb::any density(Dict const& arguments) {
  Options const given(arguments);
  Arguments arrays;
  auto const counts = arrays.on_host<std::uint32_t>(given["counts"]);
  Histograms histograms{binning_from(given), {}, {counts.begin(), counts.end()}};
  histograms.binning.validate(1);
  std::size_t const channels = counts.size() / histograms.binning.bins();
  histograms.occupancy.hits.resize(channels);
  std::vector<double> values;
  on_new_thread([&] {
    values.reserve(histograms.counts.size());
    for (std::size_t channel = 0; channel < channels; ++channel) {
      std::vector<double> const own = histograms.density(channel);
      values.insert(values.end(), own.begin(), own.end());
    }
  });
  return nb::borrow<nb::any>(
      to_numpy(std::move(values), {channels, histograms.binning.time_bins, histograms.binning.charge_bins}));
}

class Analysis {
 public:
  Analysis(SceneFile const& file, Dict const& options)
      : backend_(Options(options).backend()), files_(file.files) {
    if (file.scene.channels() == 0)
      throw InputError("the scene has no channels; place a solid with channels=True");
    analyzer_ = call([&] { return own(Analyzer::create(backend_, file.scene, file.daq)); });
  }

  Dict histograms(Dict const& arguments) const {
    Options const given(arguments);
    GivenLight const light(given, backend_);
    Binning const binning = binning_from(given);
    RunOptions const options = run_options(given);
    Histograms filled = call([&] { return analyzer_->histograms(light.light(), binning, options); });
    Dict result = describe(filled.occupancy);
    result["counts"] = to_numpy(std::move(filled.counts),
                                {filled.occupancy.hits.size(), binning.time_bins, binning.charge_bins});
    return result;
  }

  Dict densities(Dict const& arguments) const {
    Options const given(arguments);
    GivenLight const light(given, backend_);
    Observation const observed = readouts_from(given["observed"]);
    RunOptions const options = run_options(given);
    NeighbourOptions bins{window_from(given)};
    given.read("time_width", bins.time_width);
    given.read("charge_width", bins.charge_width);
    given.read("neighbours", bins.neighbours);
    bool const by_kernels =
        choice("method", given.get<std::string>("method"), std::array{"neighbours", "kernel"}) == 1;
    auto const [occupancy, estimates] = call([&] {
      auto const outcome = [](auto const& sums) { return std::pair(sums.occupancy, sums.densities()); };
      validate(observed, analyzer_->channels());
      if (!by_kernels) return outcome(analyzer_->neighbours(light.light(), observed, bins, options));
      Moments const moments = analyzer_->moments(light.light(), bins.window, options);
      return outcome(analyzer_->kernel_sums(light.light(), observed, moments, options));
    });
    return with_estimates(describe(occupancy), estimates);
  }

  Dict likelihood(Dict const& arguments) const {
    Options const given(arguments);
    GivenLight const light(given, backend_);
    Observation const observed = readouts_from(given["observed"]);
    RunOptions const options = run_options(given);
    Arguments arrays;
    auto const variations = arrays.on_host<Variation, double>(given["variations"]);
    auto const use_charge = given.get<bool>("use_charge");
    return with_estimates({}, call([&] {
                            validate(observed, analyzer_->channels());
                            analyzer_->simulate_hypothesis(light.light(), options.transport);
                            return analyzer_->likelihood(observed, {variations.begin(), variations.end()},
                                                         use_charge);
                          }));
  }

  Dict map(Dict const& arguments) const {
    Options const given(arguments);
    MapRequest const request = map_request(given);
    auto const seed = given.get<std::uint64_t>("seed");
    std::uint32_t const channels = analyzer_->channels();
    request.validate(channels);
    Dict result;
    if (given.has("output")) {
      auto const output = given.get<Path>("output");
      run_on_worker([&] {
        MapWriter writer(output, files_, request, channels, seed);
        analyzer_->map(request, seed, [&](MapPart const& part) { writer.append(part); });
        writer.commit();
      });
      return result;
    }

    MapPart whole = call([&] { return analyzer_->map(request, seed); });
    result["hits"] = to_numpy(std::move(whole.hits));
    result["time_counts"] = to_numpy(std::move(whole.counts));
    Vec3d const first = request.centre_of(0), last = request.centre_of(request.voxels() - 1);
    result["first_centre"] = nb::make_tuple(first.x, first.y, first.z);
    result["last_centre"] = nb::make_tuple(last.x, last.y, last.z);
    result["shape"] =
        nb::make_tuple(request.shape[0], request.shape[1], request.shape[2], channels, request.time_bins);
    result["longest_time"] = request.longest_time;
    return result;
  }

 private:
  MapRequest map_request(Options const& given) const {
    Source const source = source_from(given["source"]);
    if (!std::holds_alternative<Flash>(source)) throw InputError("a map needs a Flash, not a Track");
    Boxd const bounds = call([&] { return analyzer_->bounds(); });
    MapRequest request{std::get<Flash>(source), bounds};
    request.longest_time = default_longest_time(bounds);
    given.read("low", request.region.low);
    given.read("high", request.region.high);
    given.read("grid", request.shape);
    given.read("photons", request.photons);
    given.read("longest_time", request.longest_time);
    given.read("time_bins", request.time_bins);
    return request;
  }

  Backend backend_;
  std::vector<Path> files_;
  Owned<Analyzer> analyzer_;
};

class Fitter {
 public:
  Fitter(SceneFile const& file, Dict const& arguments) {
    Options const given(arguments);
    SourceFitOptions options;
    given.read("seed", options.seed);
    given.read("free_direction", options.free_direction);
    given.read("free_yield", options.free_yield);
    given.read("use_charge", options.use_charge);
    given.read("effort", options.effort);
    std::uint64_t photons = 0;
    given.read("photons", photons);
    fitter_ = make_owned<SourceFitter>(given.backend(), file.scene, file.daq, source_from(given["source"]),
                                       photons, options);
  }

  Dict fit(Dict const& columns) const {
    Observation const observed = readouts_from(columns);
    SourceFit fit = call([&] { return fitter_->fit(observed); });
    std::size_t const size = fit.values.size();
    Dict result;
    result["status"] = fit_status_names.at(static_cast<int>(fit.status));
    result["names"] = nb::tuple(nb::cast(fitter_->names()));
    result["values"] = to_numpy(std::move(fit.values));
    result["covariance"] = to_numpy(std::move(fit.covariance), {size, size});
    result["nll"] = fit.negative_log_likelihood;
    return result;
  }

 private:
  Owned<SourceFitter> fitter_;
};

}  // namespace

void bind_analysis(nb::module_& module) {
  module.def("density", density);
  nb::class_<Analysis>(module, "Analyzer")
      .def(nb::init<SceneFile const&, Dict const&>())
      .def("histograms", &Analysis::histograms)
      .def("densities", &Analysis::densities)
      .def("likelihood", &Analysis::likelihood)
      .def("map", &Analysis::map);
  nb::class_<Fitter>(module, "Fitter")
      .def(nb::init<SceneFile const&, Dict const&>())
      .def("fit", &Fitter::fit);
}

}  // namespace kodet::python
