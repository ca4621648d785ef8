#pragma once

#include <kodet/io/tomo/image.hpp>
#include <kodet/io/tomo/scan.hpp>

/// Stacks of TIFF and EDF images.
namespace kodet::tomo {

/// Whether `path` is an image file, a folder or a pattern.
bool is_stack(Path const& path);

/// Replaces the projections' folders and patterns by their files. Those whose names say "dark", or "flat",
/// "white" or "ref", become the darks and flats unless these are given. Throws InputError if the rest are
/// not one numbered series.
void sort_out_stack(ScanSource& source);

/// The images of these files, folders and patterns, in the order of the numbers in their names.
std::vector<StoredImage> list_images(std::vector<Path> const& paths);

}  // namespace kodet::tomo
