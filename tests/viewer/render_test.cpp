#include <kodet/viewer/scene_index.hpp>
#include <kodet/viewer/tracks.hpp>
#include <kodet/viewer/viewer.hpp>

#include "../support/optics.hpp"

namespace kodet::test {
namespace {

KODET_BACKEND_SUITE(Render);

constexpr Color red{255, 0, 0};
constexpr Color green{0, 255, 0};
constexpr Color blue{0, 0, 255};

Part colored(Mesh mesh, Color color) { return {std::move(mesh), "world", "world", "", color}; }

/// Down from z = 1000 with x to the right; at z = 0 a pixel is 10 mm wide, and (50, 30) is the origin.
FrameOptions from_above() {
  return {.camera = {{0, 0, 1000}, {}, {0, 1, 0}, 2 * std::atan(0.305)},
          .width = 101,
          .height = 61,
          .background = {0, 0, 0}};
}

std::array<int, 3> at(Picture const& picture, int x = 50, int y = 30) {
  Color const pixel = picture.pixels[picture.index(x, y)];
  return {pixel.red, pixel.green, pixel.blue};
}

/// The leading one of red, green and blue, or '-' for black.
char hue(Picture const& picture, int x = 50, int y = 30) {
  auto const pixel = at(picture, x, y);
  auto const most = std::ranges::max_element(pixel);
  return *most == 0 ? '-' : "rgb"[most - pixel.begin()];
}

Readout hit(int channel, float time, float charge = 1) { return {0, channel, 0, 0, time, charge, 1}; }

TEST_P(Render, SolidsCoverThePixelsThatTheyProjectOnto) {
  Viewer viewer(
      GetParam(),
      Bench().add(colored(sheet(55), red), {{200, 100, 0}}).add(colored(sheet(25), blue), {{-300, -200, 0}}));
  Picture const picture = viewer.render(from_above(), true);
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      bool const in_red = std::abs(x - 70) <= 5 && std::abs(y - 20) <= 5;
      bool const in_blue = std::abs(x - 20) <= 2 && std::abs(y - 50) <= 2;
      ASSERT_EQ(hue(picture, x, y), in_red ? 'r' : in_blue ? 'b' : '-') << x << ", " << y;
    }
  }
  EXPECT_NEAR(picture.depths[picture.index(70, 20)], length(Vec3d{200, 100, 1000}), 1e-3);
  EXPECT_EQ(picture.depths[0], infinity);
}

TEST_P(Render, SamplesSmoothEdges) {
  Viewer viewer(GetParam(), Bench().add(colored(sheet(100), red)));
  FrameOptions options = from_above();
  options.samples = 4;
  Picture const picture = viewer.render(options);
  EXPECT_NEAR(at(picture, 60)[0], at(picture, 59)[0] / 2.0, 2);
}

TEST_P(Render, SpheresAreShaded) {
  Picture const picture =
      Viewer(GetParam(), Bench().add(colored(make_sphere(200), red))).render(from_above());
  EXPECT_GT(at(picture, 42, 22)[0], at(picture, 62, 42)[0] + 60);
}

// The middle ray runs through the edge between the two triangles of each sheet, which must count once.
TEST_P(Render, TheNearestLayersAreBlendedInOrder) {
  Bench bench;
  for (int const level : {3, 11, 0, 7, 1, 9, 5, 2, 10, 4, 8, 6})
    bench.add(colored(sheet(), {255, 0, 0, 51}), {{0, 0, -10.0 * level}});
  Viewer viewer(GetParam(), bench);
  FrameOptions options = from_above();
  options.background = blue;
  for (int const layers : {1, 4, 10, 32}) {
    options.layers = layers;
    auto const faces = viewer.pick(options, 40.5, 27.5);
    ASSERT_EQ(faces.size(), std::min(layers, 12));
    for (std::size_t i = 0; i < faces.size(); ++i) {
      EXPECT_NEAR(faces[i].position.z, -10.0 * i, 1e-3);
      EXPECT_NEAR(faces[i].share, 0.2 * std::pow(0.8, i), 1e-6);
    }
    Picture const picture = viewer.render(options);
    EXPECT_NEAR(at(picture, 40, 27)[2] - at(picture, 40, 27)[1], 255 * std::pow(0.8, faces.size()), 1);
    EXPECT_NEAR(at(picture)[2] - at(picture)[1], 255 * std::pow(0.8, faces.size()), 1);
  }
}

TEST_P(Render, OpaqueFacesHideAndClearOnesDoNotCount) {
  Viewer viewer(GetParam(), Bench()
                                .add(colored(sheet(), blue))
                                .add(colored(sheet(), green), {{0, 0, 10}})
                                .add(colored(sheet(), {255, 0, 0, 0}), {{0, 0, 20}}));
  auto const faces = viewer.pick(from_above(), 20, 20);
  ASSERT_EQ(faces.size(), 1);
  EXPECT_EQ(faces[0].copy, 1);
  EXPECT_EQ(hue(viewer.render(from_above())), 'g');
}

TEST_P(Render, FacesThatTouchDoNotSpeckle) {
  Transform const tilted{{}, rotation_from_z_to(normalized(Vec3d{0.1, 0.2, 1}))};
  Picture const picture =
      Viewer(GetParam(),
             Bench().add(colored(sheet(3000), red), tilted).add(colored(sheet(1234), green), tilted))
          .render(from_above());
  for (int i = 0; i < 101 * 61; ++i) ASSERT_EQ(hue(picture, i % 101, i / 101), 'g');
}

TEST_P(Render, TheCutHidesOneSide) {
  Viewer viewer(GetParam(), Bench().add(colored(sheet(), red), {{0, 0, 100}}).add(colored(sheet(), green)));
  FrameOptions options = from_above();
  options.cut = {{0, 0, 5}, 50};
  Picture const opened = viewer.render(options, true);
  EXPECT_EQ(hue(opened), 'g');
  EXPECT_NEAR(opened.depths[opened.index(50, 30)], 1000, 1e-3);
  options.cut = {{0, 0, -1}, -150};
  EXPECT_EQ(hue(viewer.render(options)), '-');
  options.cut = {{1, 0, 0}, 0};
  Picture const half = viewer.render(options);
  EXPECT_EQ(hue(half, 49), 'r');
  EXPECT_EQ(hue(half, 51), '-');
}

TEST_P(Render, AnEventColoursItsChannelsAndDimsTheOthers) {
  Bench bench;
  bench.add(colored(sheet(40), green), {{-300, 0, 0}}).placements.back().channels = false;
  for (double const x : {-100, 0, 100}) bench.add(colored(sheet(40), green), {{x, 0, 0}});
  Viewer viewer(GetParam(), bench);
  Picture const plain = viewer.render(from_above());
  std::vector const hits{hit(0, 10, 5), hit(2, 20, 1)};

  viewer.show_event(hits, fit_scale(hits, HitQuantity::time));
  Picture picture = viewer.render(from_above());
  EXPECT_EQ(at(picture, 20), at(plain, 20));
  EXPECT_EQ(hue(picture, 40), 'b');
  EXPECT_LT(at(picture)[1], at(plain)[1] / 2);
  EXPECT_EQ(hue(picture, 60), 'r');

  ColorScale scale = fit_scale(hits, HitQuantity::charge);
  scale.until = 15;
  viewer.show_event(hits, scale);
  picture = viewer.render(from_above());
  EXPECT_EQ(hue(picture, 40), 'r');
  EXPECT_NEAR(at(picture, 60)[2], at(picture)[2], 6);

  viewer.show_event({}, {});
  EXPECT_NEAR(at(viewer.render(from_above()), 40)[0], at(picture)[0], 6);
  viewer.hide_event();
  EXPECT_EQ(at(viewer.render(from_above()), 40), at(plain, 40));
}

TEST_P(Render, TracksGrowWithTimeAndHideBehindSolids) {
  Viewer viewer(GetParam(), Bench().add(colored(sheet(50), {0, 0, 0}), {{0, 0, 100}}));
  Picture const bare = viewer.render(from_above(), true);
  Picture picture = bare;
  std::vector<PhotonTrack> const tracks{{{{-4000, 0, 0}, 0}, {{4000, 0, 0}, 80}},
                                        {{{0, 0, 1000}, 0}, {{0, 0, 500}, 1}}};
  draw_tracks(picture, from_above().camera, tracks, 42);
  for (int const x : {0, 40, 69}) EXPECT_GT(at(picture, x)[2], 200) << x;
  for (int const x : {50, 71}) EXPECT_EQ(at(picture, x), at(bare, x)) << x;
  EXPECT_EQ(hue(picture, 40, 28), '-');
}

TEST_P(Render, RowsAreThoseOfTheWholeFrame) {
  Viewer viewer(GetParam(), Bench().add(colored(make_sphere(200), red), {{13, 77, -300}}));
  auto const draw = [&](FrameOptions const& options) {
    Picture picture = viewer.render(options, true);
    draw_tracks(picture, options.camera,
                std::vector<PhotonTrack>{{{{-900, -700, 0}, 0}, {{800, 900, 0}, 1}}});
    return picture;
  };
  Picture const whole = draw(from_above());
  for (int const first : {0, 12, 44}) {
    Picture const band = draw(from_above().rows(first, 17));
    for (int i = 0; i < 101 * 17; ++i)
      ASSERT_NEAR(at(band, i % 101, i / 101)[0], at(whole, i % 101, first + i / 101)[0], 1)
          << first << ' ' << i;
  }
  EXPECT_REFUSED(from_above().rows(50, 12), "not all in a picture");
}

TEST_P(Render, RefusesWhatItCannotDraw) {
  Viewer viewer(GetParam(), Bench().add_box(10, "sensor").add_box(5, "sensor"));
  EXPECT_REFUSED(viewer.render({.camera = {{1, 0, 0}, {1, 0, 0}}}), "stands on its target");
  EXPECT_REFUSED(viewer.render({.width = 0}), "width is 0");
  EXPECT_REFUSED(viewer.render({.cut = CutPlane{{}, 1}}), "normal");
  EXPECT_REFUSED(viewer.render({.layers = 33}), "layers is 33");
  EXPECT_REFUSED(viewer.show_event(std::vector{hit(2, 0)}, {}), "channel 2");
  EXPECT_REFUSED(viewer.show_event((std::vector{hit(1, 0), hit(0, 0)}), {}), "rising");
}

TEST(SceneIndex, ACopyThatReportsToAChannelIsNotThatChannel) {
  SceneDescription scene{"air"};
  scene.solids = {{"box", {{make_box({1, 1, 1}), "air", "air"}}}};
  scene.placements = {{"box", {{{5, 0, 0}}}, false, {1}}, {"box", {{{10, 0, 0}}, {{20, 0, 0}}}, true}};
  SceneIndex const index(scene);
  EXPECT_EQ(index.channel(0), 1);
  EXPECT_EQ(index.channel_centre(0).x, 10);
  EXPECT_EQ(index.channel_centre(1).x, 20);
}

TEST(ColorScale, SpansTheHitsButNotAFewLateOnes) {
  std::vector<Readout> hits(101);
  for (int i = 0; i <= 100; ++i) hits[i] = hit(i, 500.0F + i, 3);
  ColorScale const scale = fit_scale(hits, HitQuantity::time);
  EXPECT_EQ(scale.low, 500);
  EXPECT_EQ(scale.high, 600);
  EXPECT_FALSE(make_legend(hits, scale).hits_above);

  hits.push_back(hit(101, 9000, 70));
  EXPECT_EQ(fit_scale(hits, HitQuantity::time).high, 600);
  EXPECT_EQ(fit_scale(hits, HitQuantity::charge).high, 70);
  Legend const legend = make_legend(hits, scale);
  EXPECT_TRUE(legend.hits_above);
  ASSERT_EQ(legend.ticks.size(), 6);
  EXPECT_EQ(legend.ticks[1].label, "520");
  EXPECT_FLOAT_EQ(legend.ticks[1].share, 0.2F);
}

TEST(ColorScale, OneValueLiesInTheMiddle) {
  for (float const time : {0.0F, -3.0F, 1e9F})
    EXPECT_NEAR(fit_scale(std::vector{hit(0, time)}, HitQuantity::time).share(time), 0.5, 0.01);
}

}  // namespace
}  // namespace kodet::test
