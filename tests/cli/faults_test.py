"""Each command that writes, when it is killed, when its disk fills and when its output is an input."""

import os
import resource
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

import h5py
import numpy as np
from kodet_testing import EXAMPLES, KODET, CommandTest, run
from scans import Scan, write_tiff

CUBE = Path(__file__).with_name("cube.toml")
POINTS = EXAMPLES / "seeding" / "points.csv"
CUTS = EXAMPLES / "seeding" / "cuts.toml"
ADVICE = "make room"


class Faults(CommandTest):
    def setUp(self):
        super().setUp()
        self.outputs = self.folder / "outputs"
        self.scan = Scan(rows=40).write_exchange(self.folder / "scan.h5")
        self.events = self.folder / "events.h5"
        self.succeed("simulate", CUBE, "--photons", 300, "--events", 2, "-o", self.events)

    def short_jobs(self):
        reconstruct = ["reconstruct", self.scan, "--center", 22.7]
        return {
            "events.h5": ["simulate", CUBE, "--photons", 100000, "--save-photons"],
            "map.h5": ["map", CUBE, "--photons", 10, "--grid", 4, 4, 4],
            "fits.csv": ["fit", CUBE, self.events, "--photons", 300, "--effort", 0.01],
            "seeds.csv": ["seed", POINTS, "--config", CUTS],
            "seeds.csv.gz": ["seed", POINTS, "--config", CUTS],
            "picture.png": ["render", CUBE, "--size", "300x200"],
            **{f"volume.{ending}": reconstruct for ending in ("h5", "tif", "vol", "png")},
        }

    def long_jobs(self):
        reconstruct = ["reconstruct", self.scan, "--center", 22.7, "--method", "sirt", "--iterations", 100000]
        return {
            "events.h5": ["simulate", CUBE, "--photons", "1e12"],
            "map.h5": ["map", CUBE, "--photons", "1e9"],
            "fits.csv": ["fit", CUBE, self.events, "--photons", 300, "--effort", 1000],
            "picture.png": ["render", CUBE, "--size", "8000x8000", "--samples", 8],
            **{f"volume.{ending}": reconstruct for ending in ("h5", "tif", "vol", "png")},
        }

    def earlier_output(self, name):
        shutil.rmtree(self.outputs, ignore_errors=True)
        self.outputs.mkdir()
        (self.outputs / name).write_text("earlier")
        return self.outputs / name

    def assert_untouched(self, output):
        self.assertEqual((output.read_text(), os.listdir(self.outputs)), ("earlier", [output.name]))

    def test_a_signal_in_mid_run(self):
        for name, job in self.long_jobs().items():
            for sent in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
                with self.subTest(name=name, signal=sent):
                    output = self.earlier_output(name)
                    command = [KODET, *map(str, job), "-o", output]
                    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
                        while len(os.listdir(self.outputs)) < 2 and process.poll() is None:
                            time.sleep(0.005)
                        time.sleep(0.05)
                        process.send_signal(sent)
                        message = process.communicate()[1]
                    if sent == signal.SIGKILL:
                        self.assertEqual(process.returncode, -sent)
                        for left in self.outputs.glob("*.partial"):
                            self.assert_refused(
                                ["fit", CUBE, left, "--photons", 1, "-o", output], "delete it"
                            )
                            left.unlink()
                    else:
                        self.assertEqual(process.returncode, 128 + sent, message)
                        self.assertIn("Run it again", message)
                    self.assert_untouched(output)

    def test_a_signal_while_seed_waits_for_its_points(self):
        output = self.earlier_output("seeds.csv")
        os.mkfifo(self.folder / "points.csv")
        command = [KODET, "seed", self.folder / "points.csv", "-o", output]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            with open(self.folder / "points.csv", "w"):
                process.terminate()
                self.assertIn("Run it again", process.communicate()[1])
        self.assert_untouched(output)

    def test_a_disk_that_fills_at_any_stage(self):
        for name, job in self.short_jobs().items():
            self.succeed(*job, "-o", self.folder / f"whole-{name}")
            size = (self.folder / f"whole-{name}").stat().st_size
            for room in (0, size // 20, size // 2, size - 1):
                with self.subTest(name=name, room=room):
                    output = self.earlier_output(name)
                    limit = (resource.RLIMIT_FSIZE, (room, room))
                    result = run(
                        *job, "-o", output, preexec_fn=lambda limit=limit: resource.setrlimit(*limit)
                    )
                    self.assertEqual(result.returncode, 1, result.stderr)
                    self.assertRegex(result.stderr, f"\\Akodet: cannot write the output: .*{ADVICE}.*\n\\Z")
                    self.assert_untouched(output)

    def assert_each_input_is_refused(self, job, inputs, ending, option="-o"):
        """The output is a link to the input, since its name must have the ending of its format."""
        for path in inputs:
            for make_link in (os.symlink, os.link):
                with self.subTest(job=job[0], input=path.name, link=make_link.__name__):
                    before = path.read_bytes()
                    output = self.folder / f"link.{ending}"
                    output.unlink(missing_ok=True)
                    make_link(path, output)
                    self.assert_refused([*job, option, output], "also an input")
                    self.assertEqual(path.read_bytes(), before)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def test_an_output_that_is_an_input_of_optics(self):
        walls = self.write("cube_walls.csv", CUBE.with_name("cube_walls.csv").read_text())
        mesh = self.write("wall.obj", "v -999 -999 0\nv 999 -999 0\nv 0 999 0\nf 1 2 3\n")
        index = self.write("index.csv", "300,1.5\n600,1.5\n")
        text = CUBE.read_text().replace('shape = "box"\nsize = [2000, 2000, 1]', 'mesh = "wall.obj"')
        scene = self.write("scene.toml", text.replace("index = 1.5", 'index = "index.csv"'))
        photons = self.write("photons.csv", "x,y,z,dx,dy,dz,wavelength\n0,0,0,1,0,0,400\n")
        steps = self.write("steps.csv", "x,y,z,x_end,y_end,z_end,time,beta,energy\n0,0,0,5,0,0,0,0.5,1\n")
        files = [scene, walls, mesh, index]
        self.assert_each_input_is_refused(["simulate", scene, "--input", photons], [*files, photons], "h5")
        self.assert_each_input_is_refused(["simulate", scene, "--steps", steps], [steps], "h5")
        self.assert_each_input_is_refused(["map", scene, "--photons", 1], files, "h5")
        files.append(self.events)
        self.assert_each_input_is_refused(["fit", scene, self.events, "--photons", 1], files, "csv")
        self.assert_each_input_is_refused(["render", scene, "--hits", self.events], files, "png")

    def test_an_output_that_is_an_input_of_seeding(self):
        points, cuts = self.write("points.csv", POINTS.read_text()), self.write("cuts.toml", CUTS.read_text())
        self.assert_each_input_is_refused(["seed", points, "--config", cuts], [points, cuts], "csv")

    def test_an_output_that_is_an_input_of_tomography(self):
        scan = Scan()
        stacks = [self.folder / f"{name}.tif" for name in ("data", "flats", "darks")]
        for path, frames in zip(stacks, (scan.data, scan.flats, scan.darks), strict=True):
            write_tiff(path, frames)
        angles, shifts = self.folder / "angles.txt", self.folder / "shifts.txt"
        np.savetxt(angles, scan.degrees)
        np.savetxt(shifts, 0 * scan.degrees)
        job = ["reconstruct", stacks[0], "--flats", stacks[1], "--darks", stacks[2], "--angles", angles]
        self.assert_each_input_is_refused([*job, "--shifts", shifts], [*stacks, angles, shifts], "tif")
        job = ["reconstruct", self.scan]
        self.assert_each_input_is_refused(job, [self.scan], "h5")
        self.assert_each_input_is_refused([*job, "-o", self.folder / "v.h5"], [self.scan], "png", "--preview")

    def test_a_scan_whose_frames_are_in_another_file(self):
        external, virtual = self.folder / "external.h5", self.folder / "virtual.h5"
        for path in (external, virtual):
            shutil.copy(self.scan, path)
            with h5py.File(path, "r+") as file:
                shape = file["exchange/data"].shape
                del file["exchange/data"]
                if path == external:
                    file["exchange/data"] = h5py.ExternalLink("scan.h5", "exchange/data")
                else:
                    layout = h5py.VirtualLayout(shape, np.uint16)
                    layout[:] = h5py.VirtualSource("scan.h5", "exchange/data", shape)
                    file.create_virtual_dataset("exchange/data", layout)
            self.assert_each_input_is_refused(["reconstruct", path], [self.scan], "h5")


if __name__ == "__main__":
    unittest.main()
