"""Scenes, simulation and pictures, held against closed forms and the command line."""

import dataclasses
import pickle
import unittest

import h5py
import numpy as np
from kodet_testing import CommandTest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from samples import BACKENDS, CUBE, FLASH, assert_same_table, photon_arrays, sensor_scene

import kodet


class SceneTest(CommandTest):
    def test_a_beam_is_absorbed_by_beers_law(self):
        for backend in BACKENDS:
            beam = kodet.Flash(direction=(0, 0, 1), wavelength=400)
            run = kodet.Simulation(sensor_scene(), backend=backend).simulate(beam, photons=1e5)
            self.assertAlmostEqual(run.fates["detected"] / 1e5, np.exp(-0.5), delta=0.006)
            self.assertEqual(sum(run.fates.values()), 100_000)
            assert_allclose(run.hits.time, 1.5 * 1000 / 299.792458, rtol=1e-5)
            self.assertEqual(run.channels.count.tolist(), [len(run.hits)])

    def test_a_scene_from_arrays_is_that_of_its_file(self):
        scene = kodet.Scene("oil")
        scene.set_material("oil", refractive_index=np.float32(1.5), absorption_length=5000)
        scene.set_material("oil", scattering_length=np.array([(300, 4000), (600, 4000)]))
        scene.set_surface("sensor", detect=0.5, absorb=0.5)
        scene.set_daq(time_sigma=1, charge_sigma=0.1)
        scene.add_part(
            "wall", shape="box", size=(2000, 2000, 1), inside="oil", outside="oil", surface="sensor"
        )
        rows = np.loadtxt(CUBE.with_name("cube_walls.csv"), delimiter=",", skiprows=1)
        scene.place("wall", rows[:, :3], rows[:, 3:].reshape(-1, 3, 3), channels=True)
        expected = kodet.Simulation(kodet.load_scene(CUBE)).simulate(FLASH, photons=2000)
        for built in scene, pickle.loads(pickle.dumps(scene)):
            assert_same_table(
                kodet.Simulation(built).simulate(FLASH, photons=2000).channels, expected.channels
            )
        assert_allclose(scene.channel_positions, rows[:, :3], atol=1e-3)

    def test_a_loaded_scene_can_be_changed(self):
        scene = kodet.load_scene(CUBE)
        self.assertEqual(
            scene.source,
            dataclasses.replace(FLASH, position=[200, -100, 300], time=-20, wavelength=[400, 450]),
        )
        before = kodet.Simulation(scene)
        scene.set_material("oil", absorption_length=None)
        self.assertEqual(kodet.Simulation(scene).simulate(photons=1000).fates["bulk_absorbed"], 0)
        self.assertGreater(before.simulate(photons=1000).fates["bulk_absorbed"], 100)

    def test_copies_may_report_to_other_channels(self):
        scene = sensor_scene()
        scene.place("square", (0, 0, 2000), channels=True)
        scene.place("square", [(3000, 0, 1000), (6000, 0, 1000), (9000, 0, 1000)], report_to=[1, -1, 0])
        scene.set_material("oil", absorption_length=None)
        photons = kodet.Photons([(x, 0, 0) for x in (0, 3000, 6000, 9000)], (0, 0, 1), 400)
        self.assertEqual(kodet.Simulation(scene).simulate(photons).hits.channel.tolist(), [0, 1, -1, 0])
        scene.place("square", [(0, 0, 5000), (0, 0, 6000)], report_to=2)
        with self.assertRaises(kodet.InputError):
            kodet.Simulation(scene)

    def test_check_finds_a_flipped_solid(self):
        scene = sensor_scene()
        scene.set_material("glass", refractive_index=1.6)
        scene.add_part("ball", shape="sphere", radius=100, inside="glass", outside="oil")
        scene.place("ball", (0, 0, 500))
        self.assertEqual(kodet.check(scene, rays=1e4), [])
        scene.add_part("flipped", shape="sphere", radius=100, inside="oil", outside="glass")
        scene.place("flipped", (300, 0, 500))
        self.assertIn("flipped", "".join(kodet.check(scene, rays=1e4)))


class SimulationTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.scene = kodet.load_scene(CUBE)

    def test_every_table_is_the_commands(self):
        path, streamed = self.folder / "events.h5", self.folder / "streamed.h5"
        options = {
            "photons": 500,
            "events": 4,
            "daq_copies": 2,
            "tracks": 7,
            "keep_photons": True,
            "weighted": True,
        }
        for backend in BACKENDS:
            given = "--seed 5 --photons 500 --events 4 --daq-copies 2 --tracks 7 --save-photons --weighted"
            self.succeed("simulate", CUBE, "-o", path, "--backend", backend, *given.split())
            simulation = kodet.Simulation(self.scene, seed=5, backend=backend)
            run = simulation.simulate(batch_size=300, **options)
            simulation.simulate(output=streamed, seed=5, **options)
            for name in path, streamed:
                with h5py.File(name) as file:
                    self.assertEqual(run.fates, dict(file["fates"].attrs))
                    assert_array_equal(np.bincount(run.tracks.track), file["tracks/sizes"])
                    for group in "hits", "channels", "photons", "tracks":
                        for column in file[group].keys() - {"sizes"}:
                            assert_array_equal(
                                getattr(run, group)[column], file[group][column], f"{group}/{column}"
                            )
            read = kodet.read_events(path, self.scene)
            self.assertEqual(len(read), 4)
            assert_same_table(read.channels, run.channels[run.channels.copy == 0])

    def test_readouts_without_a_pulse_are_left_out(self):
        photons = kodet.Photons((0, 0, 0), (0, 0, 1), 400, weight=0.3, event=np.arange(1000))
        for backend in BACKENDS:
            run = kodet.Simulation(sensor_scene(), backend=backend).simulate(photons)
            self.assertEqual(run.channels.count.min(), 1)
            self.assertAlmostEqual(len(run.channels) / len(run.hits), 0.3, delta=0.1)
            self.assertTrue((np.diff(run.channels.event) > 0).all())

    def test_calls_draw_new_numbers_unless_the_seed_is_given(self):
        simulation = kodet.Simulation(self.scene)
        first, second = simulation.simulate(photons=500), simulation.simulate(photons=500)
        self.assertNotEqual(first.hits.time.sum(), second.hits.time.sum())
        assert_same_table(simulation.simulate(photons=500, seed=second.seed).hits, second.hits)
        self.assertNotEqual(kodet.Simulation(self.scene, seed=1).simulate(photons=1).seed, second.seed)

    def test_other_types_and_strides_give_the_same_photons(self):
        def only_dlpack(array):
            class Other:
                def __dlpack__(self, **options):
                    return array.__dlpack__(**options)

                def __dlpack_device__(self):
                    return array.__dlpack_device__()

            return Other()

        def unaligned(array):
            return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)

        arrays = photon_arrays(1000, events=3)
        changes = [
            np.ndarray.tolist,
            np.asfortranarray,
            np.ma.asarray,
            unaligned,
            lambda array: array[::-1].copy()[::-1],
            lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
            lambda array: np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape),
            only_dlpack,
        ]
        changes += [lambda array, kind=kind: array.astype(kind) for kind in (">f4", "f2", "f8", "i2", ">i8")]
        simulation = kodet.Simulation(self.scene)
        expected = simulation.simulate(kodet.Photons(**arrays), seed=1)
        self.assertEqual(len(expected), 3)
        for change in changes:
            changed = kodet.Photons(**{name: change(array) for name, array in arrays.items()})
            assert_same_table(simulation.simulate(changed, seed=1).hits, expected.hits)

    def test_steps_and_tracks_make_their_light(self):
        simulation = kodet.Simulation(self.scene)
        steps = kodet.Steps((0, 0, 0), (0, 0, 1), time=0, beta=0.1, energy=[10, 20], event=[0, 2])
        run = simulation.simulate(
            steps, with_flags=kodet.Flag.scintillation, without_flags=kodet.Flag.cherenkov
        )
        assert_allclose([len(event.photons) for event in run], [1e4, 0, 2e4], rtol=0.04)
        track = kodet.Track(direction=(1, 0, 0), length=100, wavelength=(400, 500))
        cone = simulation.simulate(track, tracks=50, max_steps=1)
        frank_tamm = 2 * np.pi / 137.036 * (1 - 1 / 1.5**2) * (1 / 400 - 1 / 500) * 1e6 * 100
        self.assertAlmostEqual(sum(cone.fates.values()) / frank_tamm, 1, delta=0.1)
        assert_allclose(cone.tracks[cone.tracks.steps == 0].direction[:, 0], np.full(50, 1 / 1.5), rtol=1e-4)

    def test_events_divide_a_run_and_outlive_it(self):
        run = kodet.Simulation(self.scene).simulate(photons=3, events=50)
        events, hits = list(run), run.hits.numpy()[np.arange(len(run.hits))]
        assert_same_table(pickle.loads(pickle.dumps(run)).channels, run.channels)
        self.assertEqual(run[-1].number, 49)
        del run
        self.assertIn(0, [len(event.hits) for event in events])
        for event in events:
            assert_array_equal(event.hits.time, hits.time[hits.event == event.number])

    def test_a_picture_is_the_commands(self):
        events, expected, written = (
            self.folder / name for name in ("events.h5", "expected.png", "written.png")
        )
        self.succeed("simulate", CUBE, "--photons", 100, "--tracks", 5, "-o", events)
        viewer = kodet.Viewer(self.scene)
        event = kodet.Simulation(self.scene).simulate(photons=100, tracks=5)[0]
        self.succeed("render", CUBE, "-o", expected, "--size", "320x200", "--cut", "1,0,0", "--hits", events,
                     "--color-by", "charge", "--tracks", 5)  # fmt: skip
        picture = viewer.render(event, size=(320, 200), cut=(1, 0, 0), color_by="charge", output=written)
        assert_array_equal(picture, Image.open(expected).convert("RGBA"))
        self.assertEqual(written.read_bytes(), expected.read_bytes())
        self.succeed("render", CUBE, "-o", expected, "--size", "64x48")
        assert_array_equal(viewer.render(size=(64, 48)), Image.open(expected).convert("RGBA"))


if __name__ == "__main__":
    unittest.main()
