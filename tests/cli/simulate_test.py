import os
import unittest
from pathlib import Path

import h5py
import numpy as np
from kodet_testing import EXAMPLES, CommandTest

CUBE = Path(__file__).with_name("cube.toml")
SPHERE = EXAMPLES / "detector" / "sphere.toml"


class Simulate(CommandTest):
    def simulate(self, *arguments, scene=CUBE, **options):
        self.succeed("simulate", scene, *arguments, "-o", self.folder / "out.h5", **options)
        with h5py.File(self.folder / "out.h5") as file:
            columns = {f"{group}/{name}": file[group][name][:] for group in file for name in file[group]}
            fates = {name: int(count) for name, count in file["fates"].attrs.items()}
            return columns | fates | dict(file.attrs)

    def test_output_holds_hits_readouts_and_how_they_were_made(self):
        out = self.simulate("--photons", "1e2", "--events", 300, "--seed", 2**64 - 1, "--daq-copies", 2)
        self.assertEqual(out["detected"] + out["bulk_absorbed"] + out["surface_absorbed"], 30000)
        self.assertEqual(len(out["hits/time"]), out["detected"])
        self.assertEqual((out["seed"], out["events"], out["format_version"]), (2**64 - 1, 300, 1))
        self.assertIn(out["kodet_version"], self.succeed("--version"))
        cells, counts = np.unique(out["hits/event"] * 6 + out["hits/channel"], return_counts=True)
        second = out["channels/copy"] == 1
        np.testing.assert_array_equal((out["channels/event"] * 6 + out["channels/channel"])[second], cells)
        np.testing.assert_array_equal(out["channels/count"][second], counts)
        self.assertLess(out["channels/time"].max(), 0)
        with h5py.File(self.folder / "out.h5") as file:
            self.assertEqual(file["hits/time"].attrs["units"], "ns")

    def test_threads_and_batches_change_no_bit(self):
        def result(threads, batch):
            arguments = ["--photons", 150_000, "--events", 2, "--backend", "openmp", "--batch-size", batch]
            return self.simulate(*arguments, scene=SPHERE, env=os.environ | {"OMP_NUM_THREADS": threads})

        first, second = result("1", 1_000_000), result("3", 17_777)
        for name in first:
            np.testing.assert_array_equal(first[name], second[name], name)

    def test_photons_are_selected_and_tracked(self):
        out = self.simulate("--photons", 2000, "--with", "detected", "--without", "scattered", "--tracks", 10)
        bits = out["flag_bits"].split(",")
        direct = out["hits/flags"] >> bits.index("scattered") & 1 == 0
        np.testing.assert_array_equal(out["photons/time"], out["hits/time"][direct])
        np.testing.assert_allclose(np.abs(out["photons/position"]).max(axis=1), 999.5)
        self.assertEqual((len(out["tracks/sizes"]), out["tracks/sizes"].sum()), (10, len(out["tracks/time"])))
        np.testing.assert_array_equal(out["tracks/position"][0], [200, -100, 300])

    def test_own_photons_come_from_hdf5_or_a_table(self):
        table = self.folder / "photons.csv"
        table.write_text("Event;X;Y;Z;dx;dy;dz;wavelength\n" + "4;999;0;0,5;2;0;0;420\n" * 100)
        with h5py.File(self.folder / "photons.h5", "w") as file:
            file["photons/position"] = np.tile([999, 0, 0.5], (100, 1))
            file["photons/direction"] = np.tile(np.int8([2, 0, 0]), (100, 1))
            file["photons/wavelength"] = np.full(100, 420, ">f4")
            file["photons/event"] = np.full(100, 4)
        for name in ("photons.csv", "photons.h5"):
            out = self.simulate("--input", self.folder / name, "--batch-size", 30)
            self.assertEqual(
                (out["events"], list(out["channels/event"]), out["hits/channel"][0]), (5, [4], 0)
            )
            unscattered = out["hits/time"][out["hits/flags"] == 1]
            self.assertGreater(len(unscattered), 30)
            np.testing.assert_allclose(unscattered, 0.5 * 1.5 / 299.792458, rtol=1e-5)
        table.write_text("x,y,z,dx,dy,dz,wavelength\n0,0,0,1,0,0,400\n0,0,0,0,0,0,400\n")
        self.assert_refused(
            ["simulate", CUBE, "--input", table, "-o", self.folder / "b.h5"], "photons.csv: photon 1 "
        )

    def test_steps_make_light(self):
        table = self.folder / "steps.csv"
        table.write_text("event,x,y,z,x_end,y_end,z_end,time,beta,energy\n1,0,0,0,5,0,0,100,0.5,10\n")
        out = self.simulate("--steps", table)
        self.assertAlmostEqual(
            out["detected"] + out["bulk_absorbed"] + out["surface_absorbed"], 10000, delta=450
        )
        self.assertGreater(out["hits/time"].min(), 104.9)

    def test_mistakes_get_one_message_and_leave_the_output_alone(self):
        output = self.folder / "out.h5"
        output.write_text("earlier")
        for arguments, words in [
            ([self.folder / "none.toml", "--photons", 1], "none.toml: No such file"),
            ([CUBE], "--photons"),
            ([CUBE, "--photons", -5], "'-5' is not a whole number"),
            ([CUBE, "--photons", 1, "--backend", "sycl"], "no back end 'sycl'"),
            ([CUBE, "--photons", 1, "--with", "lost"], "lost"),
            ([CUBE, "--input", output], "not readable as HDF5"),
        ]:
            self.assert_refused(["simulate", *arguments, "-o", output], words)
        self.assertEqual((output.read_text(), os.listdir(self.folder)), ("earlier", ["out.h5"]))
        self.assert_refused(
            ["simulate", CUBE, "--photons", 1, "-o", CUBE.with_name("cube_walls.csv")], "also an input"
        )

    def test_info_describes_the_build_and_the_scene(self):
        report = self.succeed("info", SPHERE)
        for words in ("back end   openmp", "tube, placed 2000 times", "channels   2000"):
            self.assertIn(words, report)


if __name__ == "__main__":
    unittest.main()
