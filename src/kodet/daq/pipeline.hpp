#pragma once

#include <kodet/daq/daq.hpp>
#include <kodet/daq/run_description.hpp>
#include <kodet/photon/emitter.hpp>
#include <kodet/photon/photon_upload.hpp>
#include <kodet/photon/selection.hpp>
#include <kodet/photon/transport.hpp>

namespace kodet {

/// Streams any number of photons from their source to the readout, in batches of bounded size.
/// Results stay in the memory of `Exec`. Reusing one pipeline reuses its memory; give each thread its own.
template <class Exec>
class Pipeline {
 public:
  using Photons = Array<Photon const, Exec>;

  /// Each member that is set is called for every batch. What it is given is valid until it returns, and
  /// hits and readouts until before_reuse returns.
  struct Observer {
    /// Before transport, with the options that the batch will be given.
    std::function<void(Photons const&, TransportOptions const&)> on_start{};
    std::function<void(Photons const&, Tally<Exec> const&)> on_end{};
    /// Whole events only, rising.
    std::function<void(Array<Readout const, Exec> const&)> on_readouts{};
    /// The last chance to use the hits and readouts so far. Where it can, it comes while a GPU transports the
    /// next batch.
    std::function<void()> before_reuse{};
  };

  Pipeline(Exec const& exec, Scene<Exec> const& scene, DaqResponse const& response)
      : exec_(exec), scene_(scene), daq_(exec, response, scene.channels()) {}

  Exec const& exec() const { return exec_; }
  Scene<Exec> const& scene() const { return scene_; }

  FateCounts run(Light const& light, RunOptions const& options, Observer const& observer);

  /// The photons that run() would make with this seed, without making them.
  std::uint64_t count(ParticleLight const& light, std::uint64_t seed);

 private:
  class Run;

  Exec exec_;
  Scene<Exec> scene_;
  Daq<Exec> daq_;
  Transport<Exec> transport_;
  Selector<Exec> selector_;
  PhotonUpload<Exec> upload_;
  Emitter<Exec> emitter_;
  Array<ParticleStep, Exec> steps_;
  Array<Photon, Exec> photons_;
};

}  // namespace kodet
