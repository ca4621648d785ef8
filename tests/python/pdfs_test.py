"""PDFs, likelihoods, fits and maps."""

import dataclasses
import pickle
import unittest

import h5py
import numpy as np
from kodet_testing import CommandTest
from numpy.testing import assert_allclose, assert_array_equal
from samples import BACKENDS, CUBE, FLASH, sensor_scene

import kodet


class PdfTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.scene = kodet.load_scene(CUBE)

    def test_histograms_are_those_of_the_readouts(self):
        options = {"photons": 20, "events": 200, "daq_copies": 3, "seed": 2}
        for backend in BACKENDS:
            simulation = kodet.Simulation(self.scene, backend=backend)
            found = simulation.histograms(
                FLASH, time_range=(0, 16), time_bins=8, charge_range=(0, 4), charge_bins=4, **options
            )
            channels = simulation.simulate(FLASH, **options).channels
            edges = np.arange(7), found.time_edges, found.charge_edges
            assert_array_equal(
                found.counts, np.histogramdd((channels.channel, channels.time, channels.charge), edges)[0]
            )
            assert_allclose(found.hit_probability, np.bincount(channels.channel) / 600)
            assert_allclose(pickle.loads(pickle.dumps(found)).density().sum(axis=(1, 2)) * 2, 1)

    def test_densities_are_the_responses(self):
        scene = sensor_scene()
        scene.set_daq(time_sigma=2)
        beam = kodet.Flash(direction=(0, 0, 1), wavelength=400)
        observed = kodet.Channels(channel=[0], time=[5.0035 + 1])
        for method in "neighbours", "kernel":
            found = kodet.Simulation(scene).densities(
                observed, beam, time_range=(-10, 20), method=method, photons=1, events=4e4
            )
            assert_allclose(found.value, np.exp(-1 / 8) / np.sqrt(8 * np.pi), rtol=0.05)
            assert_allclose(found.hit_probability, np.exp(-0.5), rtol=0.02)
            self.assertLess(found.error[0], 0.01)

    def test_the_likelihood_prefers_the_truth(self):
        simulation = kodet.Simulation(self.scene)
        event = simulation.simulate(FLASH, photons=300, daq_copies=2)[0]
        options = {"photons": 300, "events": 200, "seed": 1}
        scan = simulation.likelihood(
            event, FLASH, time_shift=[[-4], [0], [4]], light_yield=[0.5, 1, 2], **options
        )
        self.assertEqual((scan.value.shape, scan.value.argmin()), ((3, 3), 4))
        right = simulation.likelihood(event, FLASH, **options)
        self.assertEqual(right.value, scan.value[1, 1])
        wrong = simulation.likelihood(
            event, dataclasses.replace(FLASH, position=(-600, 500, -500)), **options
        )
        self.assertGreater(wrong.value - right.value, 10 * right.error)

    def test_a_fit_is_the_commands(self):
        events, table = self.folder / "events.h5", self.folder / "fits.csv"
        event = kodet.Simulation(self.scene).simulate(photons=1000, output=events)
        self.assertEqual(len(event.channels), 0)
        self.succeed("fit", CUBE, events, "--photons", 1000, "--yield", "-o", table)
        expected = np.genfromtxt(table, delimiter=",", names=True, dtype=None, encoding="utf-8")
        fitter = kodet.Fitter(self.scene, photons=1000, free_yield=True)
        fit = fitter.fit(kodet.read_events(events, self.scene)[0])
        self.assertEqual((fit.status, fit.names), ("converged", ("x", "y", "z", "t", "yield")))
        assert_allclose([fit[name] for name in fit.names], [expected[name] for name in fit.names], rtol=1e-4)
        assert_allclose(fit.errors, [expected[f"sigma_{name}"] for name in fit.names], rtol=1e-4)
        self.assertEqual(fitter.fit(kodet.Channels(channel=[], time=[], charge=[])).status, "no_hits")

    def test_a_map_is_the_commands(self):
        path = self.folder / "map.h5"
        self.succeed(
            "map",
            CUBE,
            "--photons",
            300,
            "--grid",
            2,
            1,
            3,
            "--time-bins",
            5,
            "--low",
            -900,
            -500,
            0,
            "-o",
            path,
        )
        found = kodet.Simulation(self.scene).optical_map(
            photons=300, grid=(2, 1, 3), time_bins=5, low=(-900, -500, 0)
        )
        self.assertGreater(found.time_counts.sum(), 300)
        with h5py.File(path) as file:
            for name, dataset in file.items():
                assert_allclose(getattr(found, name), dataset, rtol=1e-12, err_msg=name)


if __name__ == "__main__":
    unittest.main()
