#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <kodet/io/file.hpp>

namespace kodet {

/// The bytes of a PNG file. `pixels` holds the rows from the top, with `channels` bytes a pixel:
/// 1 for grey, 3 for RGB or 4 for RGBA.
std::string encode_png(int width, int height, int channels, std::span<std::uint8_t const> pixels);

/// Writes straight to `path`; use OutputFile to make the picture appear whole or not at all.
void write_png(Path const& path, int width, int height, int channels, std::span<std::uint8_t const> pixels);

}  // namespace kodet
