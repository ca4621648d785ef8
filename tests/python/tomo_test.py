"""Tomography on arrays and files."""

import subprocess
import sys
import unittest

import h5py
import numpy as np
from kodet_testing import EXAMPLES, CommandTest
from numpy.testing import assert_allclose, assert_array_equal
from samples import BACKENDS, disc_sinograms

from kodet import tomo


class ArrayTest(unittest.TestCase):
    def test_each_method_finds_the_disc(self):
        sinograms, angles = disc_sinograms(rows=35)
        y, x = np.mgrid[:64, :64] - 31.5
        distance = np.hypot(x - 8, y + 5)
        for backend in BACKENDS:
            for options in (
                {},
                {"method": "fast", "filter": "hann"},
                {"method": "cgls"},
                {"method": "sirt", "iterations": 50},
            ):
                slices = tomo.reconstruct(sinograms, angles, 33.25, backend=backend, **options)
                assert_allclose(slices[:, distance < 8].mean(axis=1), 0.01 * np.arange(1, 36), rtol=0.03)
                self.assertLess(abs(slices[0, (distance > 15) & (np.hypot(x, y) < 28)]).mean(), 5e-4)

    def test_many_slices_go_through_in_chunks(self):
        sinogram, angles = disc_sinograms(rows=1, angles=4)
        scales = np.arange(1, 2101, dtype=np.float32)[:, None, None]
        reconstructor = tomo.Reconstructor(angles, 64, 33, region=(36, 22, 8, 8))
        sinograms = scales * sinogram
        assert_allclose(
            reconstructor.reconstruct(sinograms), scales * reconstructor.reconstruct(sinogram), rtol=1e-3
        )
        sinograms[2050, 1, 2] = np.nan
        with self.assertRaisesRegex(ValueError, r"sinograms\[2050, 1, 2\]"):
            reconstructor.reconstruct(sinograms)

    def test_the_centre_is_found_or_doubted(self):
        sinograms, angles = disc_sinograms(angles=360)
        self.assertAlmostEqual(center := tomo.find_center(sinograms, angles), 33.25, delta=0.15)
        assert_array_equal(tomo.reconstruct(sinograms, angles), tomo.reconstruct(sinograms, angles, center))
        with self.assertWarnsRegex(UserWarning, "unsure of the centre"):
            tomo.find_center(sinograms[:, :100], angles[:100])
        with self.assertWarnsRegex(UserWarning, "radians, not degrees"):
            tomo.Reconstructor(np.degrees(angles), 64, 33)

    def test_types_strides_regions_and_out(self):
        sinograms, angles = disc_sinograms()
        reconstructor = tomo.Reconstructor(angles, 64, 33.25)
        expected = reconstructor.reconstruct(sinograms)
        for changed in sinograms.astype(">f8"), sinograms.swapaxes(0, 1).copy().swapaxes(0, 1):
            assert_array_equal(reconstructor.reconstruct(changed), expected)
        out = np.zeros((64, 64), np.float32)
        self.assertIs(reconstructor.reconstruct(sinograms[1], out=out), out)
        assert_allclose(out, expected[1], atol=1e-6)
        part = tomo.reconstruct(sinograms, angles, 33.25, region=(30, 10, 20, 25))
        assert_allclose(part, expected[:, 10:35, 30:50], atol=1e-6)

    def test_backproject_is_the_transpose_of_project(self):
        random = np.random.default_rng(1)
        slices, sinograms = random.random((2, 40, 40)), random.random((2, 17, 40))
        for backend in BACKENDS:
            geometry = tomo.Reconstructor(
                random.random(17), 40, 19, shifts=random.random(17), backend=backend
            )
            assert_allclose(
                np.vdot(geometry.project(slices), sinograms),
                np.vdot(slices, geometry.backproject(sinograms)),
                rtol=1e-5,
            )

    def test_prepare_undoes_the_detector(self):
        sinograms, _ = disc_sinograms(rows=70)
        sinograms /= 10
        transmission = np.exp(-sinograms.swapaxes(0, 1))
        dark, flat = np.full((70, 64), 100.0), np.random.default_rng(1).uniform(2e4, 3e4, (70, 64))
        drift = 1 + (np.arange(90)[:, None, None] + 0.5) / 90
        for backend in BACKENDS:
            counts = np.round(dark + flat * transmission).astype(np.uint16)
            assert_allclose(
                tomo.prepare(counts, [dark + flat] * 2, dark, backend=backend), sinograms, atol=2e-4
            )
            drifting = tomo.prepare(flat * drift * transmission, flat, flats_after=2 * flat, backend=backend)
            assert_allclose(drifting, sinograms, atol=1e-5)
            assert_array_equal(
                tomo.prepare(sinograms.swapaxes(0, 1), values="attenuation", backend=backend), sinograms
            )
        flat[3, 5] = 0
        with self.assertWarnsRegex(UserWarning, "not above the dark in 1 pixel"):
            tomo.prepare(counts, flat)


class FileTest(CommandTest):
    def test_files_and_arrays_give_the_commands_volume(self):
        path, expected, written = (self.folder / name for name in ("scan.h5", "expected.h5", "written.h5"))
        make = [
            sys.executable,
            EXAMPLES / "tomo/make_scan.py",
            path,
            "--angles=60",
            "--rows=90",
            "--columns=48",
        ]
        subprocess.run(make, check=True, capture_output=True)
        given = "--center 25.5 --bin 2 --zingers 0.1 --rings 3 --paganin 10 --energy 20 --distance 50"
        self.succeed("reconstruct", path, "-o", expected, *given.split(), "--pixel-size", 0.002)
        options = {"binning": 2, "zingers": 0.1, "rings": 3, "paganin": tomo.Paganin(10, 20, 50, 0.002)}
        volume = tomo.reconstruct_file(path, written, center=25.5, **options)
        self.assertEqual(volume, tomo.Volume((45, 24, 24), 25.5, True))
        scan = tomo.read_scan(path)
        slices = tomo.reconstruct(
            tomo.prepare(scan.projections, scan.flats, scan.darks, **options), scan.angles, 12.5
        )
        with h5py.File(expected) as theirs, h5py.File(written) as ours, h5py.File(path) as source:
            assert_array_equal(ours["volume"], theirs["volume"])
            assert_allclose(slices, theirs["volume"], atol=1e-6)
            assert_array_equal(tomo.read_scan(path, rows=(3, 7)).darks, source["exchange/data_dark"][:, 3:7])


if __name__ == "__main__":
    unittest.main()
