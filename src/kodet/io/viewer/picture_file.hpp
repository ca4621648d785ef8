#pragma once

#include <kodet/io/file.hpp>
#include <kodet/viewer/picture.hpp>

namespace kodet {

std::string encode_png(Picture const& picture);
void write_png(Path const& path, Picture const& picture);

}  // namespace kodet
