"""The options and outputs of `kodet reconstruct`."""

import struct
import subprocess
import sys
import unittest

import h5py
import numpy as np
from kodet_testing import EXAMPLES
from scans import BACKENDS, DARK, Scan, ScanTest, read_tiff


class InputsThatBreakOthers(ScanTest):
    def check(self, scan, stored=None, tolerance=2e-5, **options):
        (stored or scan).write_exchange(self.path, **options)
        expected = scan.expected()
        for backend in BACKENDS:
            self.assert_close(
                self.reconstruct(self.path, "--center", scan.center, "--backend", backend),
                expected,
                tolerance,
            )

    def test_16385_angles(self):
        self.check(Scan(np.linspace(0, 180, 16385, endpoint=False), rows=1, columns=16, center=7.2, radius=6))

    def test_widths_of_545_and_2048(self):
        self.check(Scan(np.arange(0, 180, 20.0), rows=1, columns=545, center=270.3, radius=250))
        # The filter cancels all but 1 / 2048 of each value, which magnifies single precision's rounding.
        self.check(
            Scan(np.arange(0, 180, 60.0), rows=1, columns=2048, center=1023.5, radius=1000), tolerance=1e-4
        )

    def test_one_row(self):
        self.check(Scan(rows=1))

    def test_angles_from_16000_degrees_or_backwards(self):
        self.check(Scan(16000 + np.arange(0, 180, 3.0)))
        self.check(Scan(np.arange(180, 0, -3.0)))
        self.check(Scan(np.linspace(360, 0, 61)))

    def test_radians_however_they_are_labelled(self):
        for units in ("rad", np.bytes_("Radians"), None, "degrees"):
            self.check(self.scan, units=units, theta=np.radians(self.scan.degrees))
        self.assertIn("taken as radians", self.result.stderr)

    def test_counts_at_or_below_the_dark(self):
        self.scan.data[5, 0, 10:13] = [DARK, 0, DARK - 1]
        stored = Scan()
        stored.data = self.scan.data.copy()
        stored.data[7:9, 1, 20] = [DARK, 0]
        self.scan.data = self.scan.data.astype(float)
        self.scan.data[7:9, 1, 20] = self.scan.data[7:9, 1, [19, 21]].mean(-1)
        self.check(self.scan, stored)

    def test_flat_equal_to_the_dark(self):
        stored = Scan()
        stored.flats[:, 1, 20] = DARK
        mean = self.scan.transmission()[:, 1, [19, 21]].mean(-1)
        self.scan.data = self.scan.data.astype(float)
        self.scan.data[:, 1, 20] = DARK + mean * (self.scan.flats[:, 1, 20].mean() - DARK)
        self.check(self.scan, stored)
        self.assertIn("not above the dark in 1 pixel", self.result.stderr)
        stored.flats = stored.darks
        self.assert_refuses("the flat is nowhere above the dark", stored.write_exchange(self.path))


class Options(ScanTest):
    def test_rows_region_and_shifts(self):
        scan = Scan(rows=6, shifts=np.sin(np.arange(60)))
        shifts = self.folder / "shifts.txt"
        np.savetxt(shifts, scan.shifts, header="shift")
        options = ["--center", scan.center, "--shifts", shifts, "--rows", "2:5", "--region", "3,10,40,21"]
        self.assert_close(
            self.reconstruct(*options, scan.write_exchange(self.path)), scan.expected()[2:5, 10:31, 3:43]
        )
        self.assertEqual((self.settings["first_row"], self.settings["region_y"]), (2, 10))

    def test_every_method_and_filter_finds_the_density(self):
        self.scan.write_exchange(self.path)
        choices = [("--method", name) for name in ("fast", "sirt", "cgls")] + [("--filter", "Hann")]
        for backend in BACKENDS:
            for option, name in choices:
                volume = self.reconstruct(self.path, option, name, "--backend", backend, "--rows", "1")
                self.assertAlmostEqual(
                    volume[0, 15:25, 12:22].mean() / self.scan.body_density[1], 1, delta=0.02
                )
                self.assertEqual(self.settings[option[2:]], name.lower())

    def test_binning_is_a_coarser_detector(self):
        fine = Scan(rows=5, columns=97, center=45.9, radius=36)
        coarse = Scan(rows=2, center=(45.9 + 0.5) / 2 - 0.5)
        coarse.data = fine.transmission()[:, :4, :96].reshape(60, 2, 2, 48, 2).mean((2, 4))
        coarse.flats, coarse.darks = np.ones((1, 2, 48)), np.zeros((1, 2, 48))
        self.assert_close(
            self.reconstruct(fine.write_exchange(self.path), "--bin", 2, "--center", 45.9), coarse.expected()
        )
        self.reconstruct(self.path, "--bin", 2)
        self.assertAlmostEqual(self.settings["center"], 45.9, delta=0.3)

    def test_half_acquisition_finds_its_centre(self):
        scan = Scan(np.arange(0, 360, 1.0), rows=1, columns=100, center=85.4, radius=80)
        self.reconstruct(scan.write_exchange(self.path))
        self.assertIn("--half-acquisition gives the whole", self.result.stderr)
        volume = self.reconstruct(self.path, "--half-acquisition")
        self.assertAlmostEqual(self.settings["center"], 85.4, delta=0.25)
        self.assertAlmostEqual(volume[0, 70:100, 15:40].mean() / scan.body_density[0], 1, delta=0.01)
        self.assertEqual(
            self.reconstruct(self.path, "--half-acquisition", "--sweep", "84:86:1").shape, (3, 169, 169)
        )

    def test_an_unsure_centre_is_reported(self):
        self.scan.data[:] = self.scan.flats[0]
        self.reconstruct(self.scan.write_exchange(self.path))
        self.assertIn("unsure of the centre", self.result.stderr)
        self.assertEqual(self.settings["center_source"], "unsure")

    def test_the_centre_is_sought_in_other_rows_if_the_middle_is_empty(self):
        scan = Scan(rows=48)
        scan.data[:, 17:31] = scan.flats[0, 17:31]
        self.reconstruct(scan.write_exchange(self.path), "--rows", 24)
        self.assertAlmostEqual(self.settings["center"], scan.center, delta=0.3)

    def test_sweep(self):
        volume = self.reconstruct(self.scan.write_exchange(self.path), "--sweep", "21.7:23.3")
        with h5py.File(self.output) as file:
            np.testing.assert_allclose(file["centers"], [21.7, 22.2, 22.7, 23.2])
        self.assert_close(volume[2], self.scan.expected()[1])
        self.scan.center = 21.7
        self.assert_close(volume[0], self.scan.expected()[1])

    def test_chunks_do_not_change_the_volume(self):
        scan = Scan(rows=75)
        scan.data[::7, ::3, ::5] = 60000
        scan.write_exchange(self.path, chunks=(1, 75, 48), compression="gzip")
        paganin = ["--paganin", 100, "--energy", 20, "--distance", 30, "--pixel-size", 0.005]
        for backend in BACKENDS:
            self.assert_gives(scan, self.path, "--backend", backend)
            # Paganin's kernel is cut off at each chunk's margin.
            for options, tolerance in (["--zingers", 0.1, "--rings", 2, "--bin", 3], 2e-5), (paganin, 1e-3):
                given = [self.path, "--center", scan.center, "--backend", backend, *options]
                whole = self.reconstruct(*given)
                step = self.settings["binning"]
                self.assert_close(
                    self.reconstruct(*given, "--rows", "21:48"),
                    whole[int(21 / step) : int(48 / step)],
                    tolerance,
                )

    def test_the_memory_cap_makes_chunks_smaller(self):
        scan = Scan(rows=200)
        scan.write_exchange(self.path, chunks=(1, 200, 48), compression="gzip")
        given = [self.path, "--center", scan.center, "--backend", "openmp"]
        self.assert_refuses("one slice needs", *given, "--memory", 1e-4)
        whole = self.reconstruct(*given)
        for mebibytes in (5, 2, 0.8):
            self.assert_close(self.reconstruct(*given, "--memory", mebibytes / 1024), whole)
        self.assertIn("a higher --memory", self.result.stderr)

    def test_bad_options_are_named(self):
        self.scan.write_exchange(self.path)
        for words, *options in [
            ("the centre, 50, lies outside", "--center", 50),
            ("the centre, nan, lies outside", "--center", "nan"),
            ("no method 'art'", "--method", "art"),
            ("--iterations goes with", "--iterations", 5),
            ("rows 2:9 are not among", "--rows", "2:9"),
            ("does not lie inside the slice", "--region", "40,0,10,10"),
            ("not of the form --rows", "--rows", "1:"),
            ("does not rise", "--sweep", "30:20"),
            ("--paganin needs", "--paganin", 100),
            ("the binning is 0", "--bin", 0),
            ("two or more flat series", "--interpolate-flats"),
            ("full turn", "--half-acquisition"),
            ("ends in .h5, .tif, .vol or .png", "-o", self.folder / "volume.jpg"),
            ("is also an input", "-o", self.path),
            ("cannot be written", "--preview", self.folder / "absent" / "middle.png"),
        ]:
            self.assert_refuses(words, self.path, *options)


class Outputs(ScanTest):
    def write(self, name, *options):
        scan = self.scan.write_exchange(self.path)
        self.succeed(
            "reconstruct", scan, "--center", 22.7, "--region", "0,4,48,40", "-o", self.folder / name, *options
        )
        return self.folder / name

    def test_tiff(self):
        self.assert_close(read_tiff(self.write("volume.TIF")), self.scan.expected()[:, 4:44])

    def test_raw(self):
        volume = np.fromfile(self.write("a.vol", "--pixel-size", 0.002), "<f4").reshape(3, 40, 48)
        self.assert_close(volume, self.scan.expected()[:, 4:44])
        info = dict(line.split(" = ") for line in (self.folder / "a.vol.info").read_text().splitlines()[1:])
        self.assertEqual(
            [info[key] for key in ("NUM_X", "NUM_Y", "NUM_Z", "voxelSize")], ["48", "40", "3", "2"]
        )
        self.assertAlmostEqual(float(info["ValMax"]), volume.max(), 6)

    def test_preview_is_the_middle_slice(self):
        self.write("volume.h5", "--preview", self.folder / "preview.png")
        picture = (self.folder / "preview.png").read_bytes()
        self.assertEqual(struct.unpack_from(">II", picture, 16), (48, 40))
        self.write("row.h5", "--rows", 1, "--preview", self.folder / "row.png")
        self.assertEqual(self.write("only.png").read_bytes(), (self.folder / "row.png").read_bytes())

    def test_example(self):
        script = [sys.executable, EXAMPLES / "tomo" / "make_scan.py", self.path, "--rows", "3"]
        subprocess.run(script, check=True, capture_output=True)
        volume = self.reconstruct(self.path)
        self.assertAlmostEqual(self.settings["center"], 0.53 * 256, delta=0.25)
        self.assertEqual(self.settings["center_source"], "found")
        self.assertAlmostEqual(volume[1, 110:130, 100:120].mean() * 0.4 * 256, 1, delta=0.02)


if __name__ == "__main__":
    unittest.main()
