"""Each bad input gets an exception that names the cause, and what met it still works."""

import dataclasses
import unittest

import numpy as np
from samples import BACKENDS, CUBE, CUTS, FLASH, disc_sinograms, photon_arrays, sensor_scene

import kodet
from kodet import seeding, tomo

NOT_FINITE = np.nan, np.inf, -np.inf, 1e300


def spoiled(array, value, row=2):
    changed = np.array(array, np.float64)
    changed[row] = value
    return changed


class BadInputTest(unittest.TestCase):
    def refuse(self, words, function, *arguments, error=kodet.InputError, **options):
        with self.subTest(words=words, options=options), self.assertRaisesRegex(error, words):
            function(*arguments, **options)

    def test_scenes(self):
        def built(method, *arguments, **keys):
            scene = sensor_scene()
            getattr(scene, method)(*arguments, **keys)
            return kodet.Simulation(scene)

        mesh = {"vertices": np.eye(3), "triangles": [(0, 1, 2)], "inside": "oil", "outside": "oil"}
        self.refuse(
            "^materials.oil.absorbtion_length: .* 'absorption_length'",
            built,
            "set_material",
            "oil",
            absorbtion_length=1,
        )
        self.refuse("refractive_index", built, "set_material", "oil", refractive_index=np.nan)
        self.refuse("refractive_index", built, "set_material", "oil", refractive_index=[])
        self.refuse("refractive_index", built, "set_material", "oil", refractive_index=np.ones((2, 5)))
        self.refuse("detect", built, "set_surface", "sensor", detect=2)
        self.refuse("detect", built, "set_surface", "sensor", detect=object(), error=TypeError)
        self.refuse("time_sigma", built, "set_daq", time_sigma=np.inf)
        for value in NOT_FINITE:
            self.refuse(
                "vertex 2", built, "add_part", "part", **mesh | {"vertices": spoiled(np.eye(3), value)}
            )
            self.refuse("copy 2 of 'square'", built, "place", "square", spoiled(np.eye(3), value))
            self.refuse("rotation", built, "place", "square", rotation=spoiled(np.eye(3), value))
        self.refuse("uses vertex 3", built, "add_part", "part", **mesh | {"triangles": [(0, 1, 3)]})
        for index in -1, 1.5, 2**32 + 1, np.nan:
            self.refuse(
                "triangles needs whole", built, "add_part", "part", **mesh | {"triangles": [(0, 1, index)]}
            )
        self.refuse("triangles is empty", built, "add_part", "part", **mesh | {"triangles": np.empty((0, 3))})
        self.refuse(
            "vertices is no array", built, "add_part", "part", **mesh | {"vertices": [(1, 2, 3), (1, 2)]}
        )
        self.refuse("'water'", built, "add_part", "part", **mesh | {"inside": "water"})
        self.refuse("'circle'", built, "place", "circle")
        self.refuse("position is empty", built, "place", "square", np.empty((0, 3)))
        self.refuse(
            r"rotation .*expected \(2, 3, 3\)", built, "place", "square", np.zeros((2, 3)), [np.eye(3)] * 3
        )
        self.refuse("missing.toml", kodet.load_scene, "missing.toml")
        self.refuse("material", kodet.Simulation, kodet.Scene("water"))
        self.refuse("no back end 'hip'", kodet.Simulation, sensor_scene(), backend="hip")

    def test_light(self):
        arrays = photon_arrays(10, events=2)
        for backend in BACKENDS:
            simulation = kodet.Simulation(kodet.load_scene(CUBE), backend=backend)

            def photons(simulation=simulation, **changes):
                return simulation.simulate(kodet.Photons(**arrays | changes))

            def steps(simulation=simulation, **changes):
                given = {"start": np.eye(3), "end": (0, 0, 9), "time": 0, "beta": 1, "charge": 1}
                return simulation.simulate(kodet.Steps(**given | changes))

            for value in NOT_FINITE:
                for name in "position", "direction", "wavelength", "time":
                    self.refuse("photon 2 ", photons, **{name: spoiled(arrays[name], value)})
                self.refuse("photon 2 ", photons, polarization=spoiled(np.ones((10, 3)), value))
                self.refuse("step 2 ", steps, start=spoiled(np.eye(3), value))
                flash = dataclasses.replace(FLASH, position=(0, value, 0))
                self.refuse("position", simulation.simulate, flash, photons=1)
                self.refuse("photons is", simulation.simulate, photons=value)
            self.refuse("photon 2 ", photons, direction=spoiled(arrays["direction"], 0))
            self.refuse("photon 0 ", photons, weight=-1)
            self.refuse(r"wavelength has the shape \(9,\); expected \(10\)", photons, wavelength=np.ones(9))
            self.refuse("direction has the shape", photons, direction=arrays["direction"].T)
            self.refuse("position is empty", photons, **{name: array[:0] for name, array in arrays.items()})
            self.refuse("sort the photons", photons, event=spoiled(arrays["event"], 1))
            self.refuse("event needs whole", photons, event=arrays["event"] - 1)
            self.refuse("masked", photons, time=np.ma.masked_less(arrays["time"], 5))
            for value in None, "blue", 400j:
                self.refuse("wavelength needs real", photons, wavelength=value, error=TypeError)
            self.refuse("beta has the shape", steps, beta=[1, 1])
            self.refuse("without a charge", steps, charge=None)
            self.refuse(
                "direction", simulation.simulate, dataclasses.replace(FLASH, direction=(0, 0, 0)), photons=1
            )
            self.refuse("direction", simulation.simulate, kodet.Track(direction=(0, 0, 0), length=1))
            self.refuse("number of photons", simulation.simulate)
            self.refuse("have their own", simulation.simulate, kodet.Photons(**arrays), events=2)
            for name, value in {
                "events": 0,
                "max_steps": 0,
                "daq_copies": 1e6,
                "seed": -1,
                "first_scatter": "no",
                "arrays": "jax",
            }.items():
                self.refuse(name, simulation.simulate, photons=1, **{name: value})
            self.refuse("photons is 1.5", simulation.simulate, photons=1.5)
            self.refuse("2\\^55", simulation.simulate, photons=1e18)
            self.refuse("'event'", simulation.simulate, photons=1, event=2, error=TypeError)
            self.refuse("cube.toml", simulation.simulate, photons=1, output=CUBE)
            self.assertEqual(sum(photons().fates.values()), 10)

    def test_pdfs_fits_and_pictures(self):
        scene = kodet.load_scene(CUBE)
        simulation, fitter, viewer = (
            kodet.Simulation(scene),
            kodet.Fitter(scene, photons=100),
            kodet.Viewer(scene),
        )
        run = simulation.simulate(photons=100, events=2)
        users = [
            fitter.fit,
            viewer.render,
            lambda event: simulation.likelihood(event, photons=1e12),
            lambda event: simulation.densities(event, time_range=(0, 9), photons=1e12),
        ]
        for use in users:
            self.refuse("several events", use, run.channels)
            self.refuse("channel 6", use, kodet.Channels(channel=[6], time=[1], charge=[1]))
            self.refuse("twice", use, kodet.Channels(channel=[1, 1], time=[1, 2], charge=[1, 1]))
            self.refuse("not finite", use, kodet.Channels(channel=[1], time=[np.nan], charge=[1]))
            self.refuse("one event", use, run, error=TypeError)
        self.refuse("one length", kodet.Channels, channel=[1, 2], time=[1])
        self.refuse("no charges", fitter.fit, kodet.Channels(channel=[1], time=[1]))
        self.refuse("yield above 0", simulation.likelihood, run[0], photons=1, light_yield=np.nan)
        for ends in (9, 0), (0, np.inf), (np.nan, 1), (1, 2, 3):
            self.refuse("time_range", simulation.histograms, photons=1, time_range=ends)
        self.refuse("bin", simulation.histograms, photons=1, time_range=(0, 9), time_bins=0)
        self.refuse("limit", simulation.histograms, photons=1, time_range=(0, 9), time_bins=4e9)
        self.refuse("region must rise", simulation.optical_map, photons=1, grid=(1, 0, 1))
        self.refuse("finite", simulation.optical_map, photons=1, low=(np.nan, 0, 0))
        self.refuse(
            "", simulation.optical_map, photons=1, grid=(1000, 1000, 1000), time_bins=180, error=MemoryError
        )
        self.refuse("limits", simulation.optical_map, photons=1, grid=(1e5, 1e5, 1e5))
        for name, value in {
            "size": (0, 9),
            "camera": (np.nan, 0, 0),
            "cut": (0, 0, 0),
            "color_by": "x",
        }.items():
            self.refuse(name, viewer.render, **{name: value})
        self.assertEqual(viewer.render(run[0], size=(9, 5)).shape, (5, 9, 4))

    def test_seeding(self):
        points = seeding.generate_event(20).points
        for backend in BACKENDS:
            seeder = seeding.Seeder(CUTS, backend=backend)
            for use in seeder.find, seeder.dublets, seeder.count:
                for value in NOT_FINITE:
                    self.refuse("point 2 ", use, spoiled(points, value))
                self.refuse(r"expected \(N, 5\)", use, points[:, :3])
                self.refuse("points is empty", use, points[:0])
                self.refuse("event_starts", use, points, [0, len(points) + 1])
            self.assertGreater(len(seeder.find(points).seeds), 0)
        self.refuse("^minPT: .*did you mean 'minPt'", seeding.Seeder, minPT=500)
        self.refuse("minPt", seeding.Seeder, minPt=np.nan)
        self.refuse("bFieldInZ", seeding.Seeder, bFieldInZ=0)
        self.refuse("tops has the shape", seeding.count_dublets, [1, 2], [1])
        self.refuse("beyond", seeding.measure_performance, seeder.find(points).seeds, [1, 2])
        self.refuse("tracks", seeding.generate_event, -1)

    def test_tomography(self):
        sinograms, angles = disc_sinograms(rows=40, angles=20)
        for backend in BACKENDS:
            reconstructor = tomo.Reconstructor(angles, 64, 33, backend=backend)
            for value in NOT_FINITE:
                for use in reconstructor.reconstruct, reconstructor.backproject:
                    self.refuse(r"sinograms\[35, 4, 7\]", use, spoiled(sinograms, value, (35, 4, 7)))
                self.refuse("cent", tomo.Reconstructor, angles, 64, value)
            self.refuse("finite", tomo.find_center, spoiled(sinograms, np.nan, 20), angles)
            self.refuse("angle", tomo.Reconstructor, spoiled(angles, np.nan), 64, 33)
            self.refuse(r"expected \(rows, 20, 64\)", reconstructor.reconstruct, sinograms.swapaxes(0, 1))
            self.refuse("sinograms is empty", reconstructor.reconstruct, sinograms[:0])
            self.refuse("out must be", reconstructor.reconstruct, sinograms, out=np.empty((40, 64, 64)))
            out = np.zeros((64, 64), np.float32)
            self.refuse("contiguous", reconstructor.reconstruct, sinograms[0], out=out.T, error=TypeError)
            self.refuse("overlaps", reconstructor.reconstruct, out[:20], out=out)
            out.flags.writeable = False
            self.refuse("writable", reconstructor.reconstruct, sinograms[0], out=out, error=TypeError)
            self.assertTrue(np.isfinite(reconstructor.reconstruct(sinograms)).all())
        self.refuse(r"angles .*expected \(20\)", tomo.reconstruct, sinograms, angles[1:], 33)
        for name, value in {
            "method": "art",
            "filter": "box",
            "iterations": 5,
            "region": (60, 0, 9, 9),
        }.items():
            self.refuse(name, tomo.reconstruct, sinograms, angles, 33, **{name: value})
        frames = np.ones((5, 4, 16))
        self.refuse("need flats", tomo.prepare, frames)
        self.refuse("flats has the shape", tomo.prepare, frames, frames[:, 1:])
        self.refuse("projections is empty", tomo.prepare, frames[:0], frames)
        self.refuse("nowhere above", tomo.prepare, frames, frames, frames)
        self.refuse("binning", tomo.prepare, frames, frames, binning=0)
        self.refuse("energy", tomo.prepare, frames, frames, paganin=(1, np.nan, 1, 1))
        self.refuse("missing.h5", tomo.reconstruct_file, "missing.h5", "volume.h5")


if __name__ == "__main__":
    unittest.main()
