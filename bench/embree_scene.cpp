#include "embree_scene.hpp"

#include <embree3/rtcore.h>

namespace kodet::bench {
namespace {

RTCScene new_scene(RTCDevice device) {
  RTCScene scene = rtcNewScene(device);
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
  rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
  return scene;
}

void attach(RTCScene scene, RTCGeometry geometry) {
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene, geometry);
  rtcReleaseGeometry(geometry);
}

template <class T>
void fill(RTCGeometry geometry, RTCBufferType type, RTCFormat format, std::vector<T> const& values) {
  memcpy(rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), values.size()), values.data(),
         values.size() * sizeof(T));
}

}  // namespace

EmbreeScene::EmbreeScene(Assembly const& assembly)
    : device_(rtcNewDevice("threads=1")), scene_(new_scene(device_)) {
  std::vector<RTCScene> solids;
  for (auto const& parts : assembly.solids) {
    solids.push_back(new_scene(device_));
    for (Mesh const* mesh : parts) {
      RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
      fill(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh->vertices);
      fill(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh->triangles);
      attach(solids.back(), geometry);
    }
    rtcCommitScene(solids.back());
  }
  for (auto const& [solid, transform] : assembly.placements) {
    RTCGeometry instance = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(instance, solids[solid]);
    std::array<float, 12> matrix{};
    for (int i = 0; i < 12; ++i)
      matrix[i] =
          static_cast<float>(i % 4 == 3 ? transform.position[i / 4] : transform.rotation.rows[i / 4][i % 4]);
    rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, matrix.data());
    attach(scene_, instance);
  }
  rtcCommitScene(scene_);
  for (RTCScene solid : solids) rtcReleaseScene(solid);
}

EmbreeScene::~EmbreeScene() {
  rtcReleaseScene(scene_);
  rtcReleaseDevice(device_);
}

void EmbreeScene::nearest_hits(std::span<Ray const> rays, std::span<RayHit> hits) const {
#pragma omp parallel for schedule(dynamic, 1024)
  for (std::size_t i = 0; i < rays.size(); ++i) {
    auto const [origin, direction, limit] = rays[i];
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    RTCRayHit query{
        {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, limit, ~0U, 0, 0}, {}};
    query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene_, &context, &query);
    hits[i] = {query.ray.tfar, query.hit.instID[0], query.hit.geomID, query.hit.primID};
  }
}

}  // namespace kodet::bench
