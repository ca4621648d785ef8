"""Files as people save them give the clean file's result on the command line, or a message."""

import shutil
import unittest
from pathlib import Path

import h5py
import numpy as np
from kodet_testing import EXAMPLES, CommandTest

CUBE = Path(__file__).resolve().parents[1] / "cli"


class SavedFiles(CommandTest):
    def setUp(self):
        super().setUp()
        self.folder /= "mesures d'été"
        self.folder.mkdir()
        self.output = self.folder / "out.h5"
        self.scene = Path(shutil.copy(CUBE / "cube.toml", self.folder))
        shutil.copy(CUBE / "cube_walls.csv", self.folder)

    def write(self, name, text, encoding="utf-8"):
        (self.folder / name).write_bytes(text.encode(encoding))
        return self.folder / name

    def hit_times(self, *arguments):
        self.succeed("simulate", *arguments, "-o", self.output)
        with h5py.File(self.output) as file:
            self.assertGreater(len(file["hits/time"]), 5)
            return file["hits/time"][:].tolist()

    def scene_with(self, absorption):
        return self.write("scène.toml", self.scene.read_text().replace("= 5000", f"= {absorption}"))

    def test_a_spectrum_in_other_units_among_other_columns(self):
        clean = self.hit_times(self.scene_with("[[400, 500], [450, 2000]]"), "--photons", 200)
        self.write(
            "huile à 20°.csv",
            "Été 2024\r\nλ;Rayleigh;Absorption\r\nµm;m;m\r\n0,45;9;2\r\n0,4;9;0,5\r\n",
            "utf-8-sig",
        )
        for column in ("'Absorption'", 3):
            scene = self.scene_with(f'{{file = "huile à 20°.csv", column = {column}}}')
            self.assertEqual(self.hit_times(scene, "--photons", 200), clean)
        self.assert_refused(
            ["info", self.scene_with('"huile à 20°.csv"')], "choose one by its name or number"
        )

    def test_other_encodings_work_or_are_named(self):
        clean = self.hit_times(self.scene_with("[[400, 500], [450, 2000]]"), "--photons", 200)
        scene = self.scene_with("'a.csv'")
        self.write("a.csv", "Wellenlänge (nm);Länge (m)\n400;0,5\n450;2\n", "latin-1")
        self.assertEqual(self.hit_times(scene, "--photons", 200), clean)
        for encoding in ("latin-1", "utf-16"):
            self.write("a.csv", "Wellenlänge (µm)\tLänge (m)\n0,4\t0,5\n0,45\t2\n", encoding)
            self.assert_refused(["info", scene], "UTF-8")
        self.assert_refused(["info", self.write("wide.toml", self.scene.read_text(), "utf-16")], "UTF-8")

    def test_photons_in_other_units_and_types(self):
        rows = range(40)
        clean = self.write(
            "clean.csv",
            "x,y,z,dx,dy,dz,wavelength,time\n" + "".join(f"{10 * i},0,0,0,0,1,400,{i}\n" for i in rows),
        )
        expected = self.hit_times(self.scene, "--input", clean)
        saved = self.write(
            "saved.txt",
            "Time [ps]\tX (cm)\ty\tz\tdx\tdy\tdz\tWavelength/um\n"
            + "".join(f"{1000 * i}\t{i}\t0\t0\t0\t0\t1\t0,4\n" for i in rows),
        )
        self.assertEqual(self.hit_times(self.scene, "--input", saved), expected)

        stored = self.folder / "photons.nxs"
        with h5py.File(stored, "w") as file:
            group = file.create_group("photons")
            group.create_dataset("position", data=np.outer(rows, [1, 0, 0]).astype(">i2"), compression="gzip")
            group["position"].attrs["units"] = "cm"
            group["direction"] = np.tile(np.uint8([0, 0, 1]), (40, 1))
            group["wavelength"] = np.full(40, 400, "f2")
            group["time"] = np.arange(40).reshape(40, 1)
        self.assertEqual(self.hit_times(self.scene, "--input", stored), expected)
        with h5py.File(stored, "a") as file:
            del file["photons/time"]
            file["photons/time"] = ["early"] * 40
        self.assert_refused(
            ["simulate", self.scene, "--input", stored, "-o", self.output],
            "/photons/time: does not hold numbers",
        )

    def test_space_points_with_a_row_of_units(self):
        def seeds(points):
            self.succeed(
                "seed", points, "--config", EXAMPLES / "seeding" / "cuts.toml", "-o", self.folder / "s.csv"
            )
            return (self.folder / "s.csv").read_text()

        clean = EXAMPLES / "seeding" / "points.csv"
        _, rows = clean.read_text().split("\n", 1)
        saved = self.write(
            "points.csv", "X,Y,Z,Var R,Var Z,Particle ID,format_version\nmm,mm,mm,mm²,mm²,-\n" + rows
        )
        self.assertEqual(seeds(saved), seeds(clean))


if __name__ == "__main__":
    unittest.main()
