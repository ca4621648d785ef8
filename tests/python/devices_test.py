"""Arrays of PyTorch and CuPy, for each of the two that is installed, on the CPU and on the GPU."""

import contextlib
import unittest
from importlib import import_module
from importlib.util import find_spec

import numpy as np
from numpy.testing import assert_array_equal
from samples import BACKENDS, CUBE, CUTS, FLASH, assert_same_table, disc_sinograms, photon_arrays

import kodet
from kodet import seeding, tomo

torch = import_module("torch") if find_spec("torch") else None
cupy = import_module("cupy") if find_spec("cupy") else None
HAS_GPU = "cuda" in BACKENDS
ALIVE_AT_EXIT = []


class Checks:
    """What holds for every library. A subclass says how to make its arrays, and how to keep a stream busy."""

    def assert_ours(self, array):
        sample = self.array(np.zeros(1))
        self.assertEqual((type(array), array.device), (type(sample), sample.device))

    def test_photons(self):
        simulation = kodet.Simulation(kodet.load_scene(CUBE))
        arrays = photon_arrays(5000, events=3)
        options = {"seed": 1, "keep_photons": True, "tracks": 5, "batch_size": 1200}
        expected = simulation.simulate(kodet.Photons(**arrays), **options)
        given = {name: self.array(array) for name, array in arrays.items()}
        strided = {
            name: self.array(np.repeat(array, 2, axis=-1).astype(float))[..., ::2]
            for name, array in arrays.items()
        }
        for photons in given, strided, arrays | {"direction": given["direction"]}:
            run = simulation.simulate(kodet.Photons(**photons), **options)
            self.assert_ours(run.photons.position)
            for table in "hits", "channels", "photons", "tracks":
                assert_same_table(getattr(run, table), getattr(expected, table))
        assert_same_table(run[1].hits, expected[1].hits)
        scattered = (run.hits.flags & kodet.Flag.scattered) != 0
        assert_same_table(
            run.hits[scattered], expected.hits[(expected.hits.flags & kodet.Flag.scattered) != 0]
        )
        pdfs = [
            simulation.histograms(kodet.Photons(**photons), time_range=(0, 9), seed=1)
            for photons in (given, arrays)
        ]
        assert_array_equal(pdfs[0].counts, pdfs[1].counts)
        values = [simulation.likelihood(events[0], FLASH, photons=1700, seed=1) for events in (run, expected)]
        self.assertEqual(*values)

        dark = simulation.simulate(kodet.Photons((0, 0, 5000), given["direction"] ** 2, 400))
        self.assertEqual((len(dark.hits), dark.fates["escaped"], len(dark[0].channels.numpy())), (0, 5000, 0))
        given["event"][7] = 2
        with self.assertRaisesRegex(kodet.InputError, "sort the photons"):
            simulation.simulate(kodet.Photons(**given))
        given["direction"][9] = 0
        with self.assertRaisesRegex(kodet.InputError, "photon 9 "):
            simulation.simulate(kodet.Photons(**given | {"event": None}))

    def test_seeding(self):
        seeder, points = seeding.Seeder(CUTS), seeding.generate_event(500).points
        given = self.array(points)
        seeds = seeder.find(given).seeds
        self.assert_ours(seeds.pt)
        assert_same_table(seeds, seeder.find(points).seeds)
        assert_array_equal(self.host(given[seeds.top]), points[self.host(seeds.top)])
        assert_same_table(seeder.find(given, arrays="numpy").seeds, seeds)
        dublets = seeder.dublets(given)
        assert_same_table(dublets.tops, seeder.dublets(points).tops)
        self.assertEqual(
            seeding.count_dublets(dublets.middles.bottoms, dublets.middles.tops).tops, len(dublets.tops)
        )

    def test_tomography(self):
        sinograms, angles = disc_sinograms(rows=70, angles=360)
        counts = (1e4 * np.exp(-sinograms.swapaxes(0, 1) / 10)).astype(np.uint16, order="C")
        flat = np.full((70, 64), 1e4)
        expected = tomo.prepare(counts, flat, zingers=0.5)
        prepared = tomo.prepare(self.array(counts), flat, zingers=0.5)
        self.assert_ours(prepared)
        assert_array_equal(self.host(prepared), expected)
        center = tomo.find_center(prepared, self.array(angles))
        slices = tomo.reconstruct(prepared, angles, center)
        self.assert_ours(slices)
        assert_array_equal(self.host(slices), tomo.reconstruct(expected, angles, center))
        on_cpu = tomo.Reconstructor(angles, 64, center, backend="openmp")
        assert_array_equal(self.host(on_cpu.reconstruct(prepared)), on_cpu.reconstruct(expected))
        prepared[40, 1, 2] = float("nan")
        with self.assertRaisesRegex(kodet.InputError, r"sinograms\[40, 1, 2\]"):
            tomo.reconstruct(prepared, angles, center)

    def test_large_arrays_cross_the_bus_whole(self):
        frames = np.random.default_rng(1).random((150, 40, 2001), np.float32)
        assert_array_equal(tomo.prepare(frames, values="attenuation"), frames.swapaxes(0, 1))
        assert_array_equal(
            self.host(tomo.prepare(self.array(frames), values="attenuation")), frames.swapaxes(0, 1)
        )

    def test_kodet_waits_for_the_arrays_stream_and_writes_in_place(self):
        sinograms, angles = disc_sinograms()
        reconstructor = tomo.Reconstructor(angles, 64, 33)
        expected = reconstructor.reconstruct(sinograms)
        source, late, out = self.array(sinograms), self.array(0 * sinograms), self.array(0 * expected)
        # The first turn loads the kernels, which waits for the whole GPU.
        for given in late, late, sinograms:
            late[...] = 0
            with self.busy_stream():
                late[...] = source
                out[...] = 7
                self.assertIs(reconstructor.reconstruct(given, out=out), out)
                assert_array_equal(self.host(out), expected)

    def test_results_are_views_that_outlive_their_makers(self):
        simulation = kodet.Simulation(kodet.load_scene(CUBE))
        photons = kodet.Photons(**{name: self.array(array) for name, array in photon_arrays(100).items()})
        hits = simulation.simulate(photons).hits
        time, expected = hits.time, self.host(hits.time).copy()
        self.assertEqual(self.address(hits.wavelength) - self.address(time), 4)
        del hits
        simulation.simulate(photons)
        del simulation
        assert_array_equal(self.host(time), expected)
        ALIVE_AT_EXIT.append(time)


@unittest.skipUnless(torch, "needs PyTorch")
class TorchOnCpuTest(Checks, unittest.TestCase):
    device = "cpu"
    busy_stream = contextlib.nullcontext

    def array(self, values):
        return torch.tensor(values, device=self.device)

    def host(self, array):
        return array.cpu().numpy()

    def address(self, array):
        return array.data_ptr()

    def test_gradients_and_short_floats_are_converted(self):
        sinograms, angles = disc_sinograms()
        given = self.array(sinograms).bfloat16().requires_grad_()
        expected = tomo.reconstruct(self.host(given.detach().float()), angles, 33)
        assert_array_equal(self.host(tomo.reconstruct(given, angles, 33)), expected)


@unittest.skipUnless(torch and HAS_GPU, "needs PyTorch and a GPU")
class TorchOnGpuTest(TorchOnCpuTest):
    device = "cuda"

    @contextlib.contextmanager
    def busy_stream(self):
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(200_000_000)
            yield

    def test_a_flashs_results_may_stay_on_the_gpu(self):
        scene = kodet.load_scene(CUBE)
        run = kodet.Simulation(scene).simulate(photons=1000, arrays="torch")
        self.assert_ours(run.hits.time)
        assert_same_table(run.hits, kodet.Simulation(scene).simulate(photons=1000).hits)
        with self.assertRaisesRegex(kodet.InputError, "on the GPU"):
            kodet.Simulation(scene, backend="openmp").simulate(
                kodet.Photons((0, 0, 0), self.array([0.0, 0, 1]), 400)
            )


@unittest.skipUnless(cupy and HAS_GPU, "needs CuPy and a GPU")
class CupyTest(Checks, unittest.TestCase):
    def array(self, values):
        return cupy.asarray(values)

    def host(self, array):
        return array.get()

    def address(self, array):
        return array.data.ptr

    @contextlib.contextmanager
    def busy_stream(self):
        code = 'extern "C" __global__ void spin() { for (auto t = clock64(); clock64() - t < 2e8;); }'
        cupy.cuda.Device().synchronize()
        with cupy.cuda.Stream(non_blocking=True):
            cupy.RawKernel(code, "spin")((1,), (1,), ())
            yield


if __name__ == "__main__":
    unittest.main()
