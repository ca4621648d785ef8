#include <memory>

#include <kodet/geometry/group_search.hpp>
#include <kodet/photon/group_transport.hpp>

namespace kodet {
namespace {

/// Takes step()'s stages for a group of photons, one stage at a time. The loops are short, so the core
/// overlaps several photons' chains of roots and quotients.
class Group {
 public:
  explicit Group(Batch<VectorBoxes> const& batch) : batch_(batch), search_(batch.scene.tree) {
    for (std::uint32_t place = 0; place < capacity; ++place) free_.add(place);
  }

  bool empty() const { return free_.size == capacity; }

  void fill(Dealer::Run& run) {
    for (; free_.size > 0 && !run.empty(); ++run.first) {
      if (batch_.begin(static_cast<std::uint32_t>(run.first), travellers_[free_.places[free_.size - 1]]))
        ready_.add(free_.places[--free_.size]);
    }
  }

  void step() {
    auto const& scene = batch_.scene;
    TransportOptions const& options = batch_.options;
    for (std::uint32_t const i : ready_) draws_[i] = travellers_[i].draw(options);
    for (std::uint32_t const i : ready_)
      outlooks_[i] = outlook_of(scene.optics, options, travellers_[i].photon, draws_[i]);
    for (std::uint32_t const i : ready_) {
      Photon const& photon = travellers_[i].photon;
      found_[i] = {outlooks_[i].flight.distance, crossings_[i]};
      search_.start(i, photon.position, photon.direction, outlooks_[i].flight.distance,
                    travellers_[i].instance);
    }
    auto const searched = search_.run(found_);
    for (std::uint32_t const i : searched)
      boundaries_[i] = boundary_ahead(scene, options, found_[i], travellers_[i]);
    for (std::uint32_t const i : searched) {
      if (travellers_[i].photon.alive())
        at_boundary_[i] = reach(scene, options, boundaries_[i], draws_[i], outlooks_[i], travellers_[i]);
    }
    for (std::uint32_t const i : searched) {
      if (travellers_[i].photon.alive())
        interact<false>(scene, options, boundaries_[i], at_boundary_[i], draws_[i], outlooks_[i],
                        travellers_[i]);
    }
    ready_.size = 0;
    for (std::uint32_t const i : searched) (batch_.end_step(travellers_[i]) ? ready_ : free_).add(i);
  }

 private:
  static constexpr std::size_t capacity = bvh::GroupSearch::capacity;

  struct Places {
    std::uint32_t places[capacity]{};
    std::size_t size = 0;

    void add(std::uint32_t place) { places[size++] = place; }
    std::uint32_t const* begin() const { return places; }
    std::uint32_t const* end() const { return places + size; }
  };

  Batch<VectorBoxes> batch_;
  Places ready_, free_;
  Traveller travellers_[capacity];
  FiveUniforms draws_[capacity];
  Outlook outlooks_[capacity];
  NearestAndNeighbours found_[capacity];
  Boundary boundaries_[capacity];
  bool at_boundary_[capacity];
  bvh::Crossing crossings_[capacity][max_touching];
  bvh::GroupSearch search_;
};

}  // namespace

void propagate_in_groups(Batch<VectorBoxes> const& batch, Dealer::Hand& hand) {
  auto const group = std::make_unique<Group>(batch);
  Dealer::Run run;
  // One run a step at most, so that a small batch still goes to many threads.
  for (bool more = true; more || !group->empty(); group->step()) {
    if (more && run.empty()) {
      run = hand.take();
      more = !run.empty();
    }
    group->fill(run);
  }
}

}  // namespace kodet
