#pragma once

#include <kodet/seeding/seed_list.hpp>

namespace kodet::seeding {

/// Appends each middle point's heaviest triplets to `seeds`, as cuts without seedConfirmation ask.
template <class Exec>
void select_seeds(Exec const& exec, Grid<Exec> const& grid, Triplets<Exec> const& triplets,
                  SeedList<Exec>& seeds);

}  // namespace kodet::seeding
