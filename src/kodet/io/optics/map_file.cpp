#include <kodet/io/column_writer.hpp>
#include <kodet/io/optics/map_file.hpp>

namespace kodet {
namespace {

using hdf5::write_block;

void write_axis(hid_t file, char const* name, std::vector<double> const& values, std::string const& units) {
  hdf5::Handle dataset = hdf5::create_dataset(file, name, H5T_NATIVE_DOUBLE, {values.size()});
  write_block(dataset, {0}, {values.size()}, H5T_NATIVE_DOUBLE, values.data());
  hdf5::write_attribute(dataset, "units", units);
  dataset.close();
}

}  // namespace

struct MapWriter::Open {
  hdf5::Handle file, probability{}, counts{};
};

MapWriter::MapWriter(Path const& path, std::vector<Path> const& inputs, MapRequest const& request,
                     std::uint32_t channels, std::uint64_t seed)
    : request_(request),
      channels_(channels),
      output_(path, inputs),
      open_(new Open{hdf5::create_file(output_.temporary(), "kodet optical map", 1)}) {
  request.validate(channels);
  hdf5::write_attribute(open_->file, "seed", seed);
  hdf5::write_attribute(open_->file, "photons_per_voxel", request.photons);
  std::uint64_t stride = request.voxels();
  for (int axis = 0; axis < 3; ++axis) {
    stride /= request.shape[axis];
    std::vector<double> centres(request.shape[axis]);
    for (std::size_t i = 0; i < centres.size(); ++i) centres[i] = request.centre_of(i * stride)[axis];
    write_axis(open_->file, std::array{"x", "y", "z"}[axis], centres, "mm");
  }
  std::vector<double> edges(request.time_bins + 1);
  for (std::size_t i = 0; i < edges.size(); ++i)
    edges[i] = double{request.longest_time} * static_cast<double>(i) / request.time_bins;
  write_axis(open_->file, "time_edges", edges, "ns");

  auto const [x, y, z] = request.shape;
  open_->probability =
      hdf5::create_dataset(open_->file, "probability", H5T_NATIVE_FLOAT, {x, y, z, channels});
  open_->counts = hdf5::create_dataset(open_->file, "time_counts", H5T_NATIVE_UINT32,
                                       {x, y, z, channels, request.time_bins});
}

MapWriter::~MapWriter() = default;

void MapWriter::append(MapPart const& part) {
  std::vector<float> probability;
  probability.reserve(part.hits.size());
  for (std::uint32_t const hits : part.hits)
    probability.push_back(static_cast<float>(hits / static_cast<double>(request_.photons)));

  auto const& shape = request_.shape;
  for (hsize_t done = 0, run = 0; done < part.voxels; done += run) {
    hsize_t const voxel = part.first_voxel + done;
    hsize_t const x = voxel / shape[2] / shape[1];
    hsize_t const y = voxel / shape[2] % shape[1];
    hsize_t const z = voxel % shape[2];
    run = std::min<hsize_t>(shape[2] - z, part.voxels - done);
    write_block(open_->probability, {x, y, z, 0}, {1, 1, run, channels_}, H5T_NATIVE_FLOAT,
                &probability[done * channels_]);
    write_block(open_->counts, {x, y, z, 0, 0}, {1, 1, run, channels_, request_.time_bins}, H5T_NATIVE_UINT32,
                &part.counts[done * channels_ * request_.time_bins]);
  }
}

void MapWriter::commit() {
  open_->probability.close();
  open_->counts.close();
  open_->file.close();
  output_.commit();
}

}  // namespace kodet
