#pragma once

#include <kodet/io/hdf5.hpp>
#include <kodet/io/tomo/frames.hpp>

namespace kodet::tomo {

/// The frames of a dataset of (frame, row, column), or the one frame of (row, column): those in `chosen`,
/// which rises, or all if it is empty. Null if the dataset holds no frame.
std::unique_ptr<Frames> open_hdf5_frames(hid_t file, std::string const& name,
                                         std::vector<hsize_t> chosen = {});

}  // namespace kodet::tomo
