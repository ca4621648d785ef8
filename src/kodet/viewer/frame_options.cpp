#include <kodet/core/error.hpp>
#include <kodet/viewer/frame_options.hpp>

namespace kodet {

void FrameOptions::validate() const {
  camera.validate();
  auto const require = [](char const* name, int value, int most) {
    if (value < 1 || value > most) throw InputError(name, " is ", value, "; it must be from 1 to ", most);
  };
  require("the width", width, max_picture_side);
  require("the height", height, max_picture_side);
  require("the number of layers", layers, max_layers);
  require("the number of samples", samples, max_samples);
  if (background.opacity != 255) throw InputError("the background must be opaque");
  if (cut && !(std::isnormal(length(cut->normal)) && std::isfinite(cut->offset)))
    throw InputError("the cut needs a normal other than 0, and a finite offset");
}

FrameOptions FrameOptions::rows(int first, int count) const {
  validate();
  if (first < 0 || count < 1 || count > height - first)
    throw InputError("the ", count, " rows from row ", first, " are not all in a picture of ", height);
  FrameOptions band = *this;
  band.height = count;
  band.camera.field_of_view = 2 * std::atan(std::tan(camera.field_of_view / 2) * count / height);
  band.camera.shift = (camera.shift * height + first + (count - height) / 2.0) / count;
  return band;
}

}  // namespace kodet
