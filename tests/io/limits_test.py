"""What lies beyond docs/limits.md is refused within a cap on memory and time."""

import os
import resource
import struct
import unittest
from pathlib import Path

import h5py
import numpy as np
from kodet_testing import EXAMPLES, CommandTest, backends, run

CUBE = Path(__file__).resolve().parents[1] / "cli" / "cube.toml"
POINTS = EXAMPLES / "seeding" / "points.csv"
# CUDA reserves far more address space than it uses.
CAPS = {resource.RLIMIT_CPU: 3} | ({} if "cuda" in backends() else {resource.RLIMIT_AS: 1 << 30})


def apply_caps():
    for kind, cap in CAPS.items():
        resource.setrlimit(kind, (cap, cap))


class Limits(CommandTest):
    def refuses(self, words, command, *arguments):
        endings = {
            "simulate": "h5",
            "map": "h5",
            "reconstruct": "h5",
            "render": "png",
            "fit": "csv",
            "seed": "csv",
        }
        output = self.folder / f"output.{endings.get(command)}"
        arguments += ("-o", output) if command in endings else ()
        with self.subTest(words):
            result = run(
                command,
                *arguments,
                preexec_fn=apply_caps,
                timeout=60,
                env=os.environ | {"OMP_NUM_THREADS": "2"},
            )
            self.assertEqual(result.returncode, 2, result.stderr)
            self.assertIn(words, result.stderr)
            self.assertLess(len(result.stderr), 1000)
            self.assertEqual(list(self.folder.glob("output*")), [])

    def write(self, name, contents):
        path = self.folder / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def scene(self, part, place=""):
        return self.write(
            "scene.toml",
            f"""world = "air"
            materials.air.refractive_index = 1
            solids.a.parts = [{{{part}, inside = "air", outside = "air"}}]
            place = [{{solid = "a" {place}}}]""",
        )

    def empty_hdf5(self, shapes):
        with h5py.File(self.folder / "empty.h5", "w") as file:
            for name, shape in shapes.items():
                file.create_dataset(name, shape, "f4", chunks=(1,) * len(shape))
        return self.folder / "empty.h5"

    def test_text(self):
        for name, command in [("huge.csv", "seed"), ("huge.toml", "info"), ("huge.par", "reconstruct")]:
            os.truncate(self.write(name, ""), 5 << 30)
            self.refuses("limit of 4 GiB", command, self.folder / name)
        self.refuses("not UTF-8 text", "seed", "/dev/zero")
        self.refuses("the limit is 1048576", "seed", self.write("wide.csv", "1," * (1 << 20) + "1"))
        self.refuses("has no column 'x'", "seed", self.write("sparse.csv", "a," * 100_000 + "\n1" * 100_000))
        self.refuses(
            "is not a number", "seed", self.write("long.csv", "x,y,z,var_r,var_z\n1,1,1,1," + "a" * 10**6)
        )
        self.refuses("never closed", "reconstruct", self.write("open.par", "A = {" + "\n1," * 300_000))

    def test_nesting(self):
        for text, words in [
            ("a" + ".a" * 200_000 + " = 1", "more than 64 parts"),
            ("[a" + '."a,"' * 200_000 + "]", "more than 64 parts"),
            ("a = " + "[" * 200_000, "nested"),
            ("a = " + "{a = " * 200_000, "nested"),
        ]:
            self.refuses(words, "info", self.write("deep.toml", text))
        with h5py.File(self.folder / "loop.h5", "w") as file:
            for i in range(50):
                file[f"{i}"] = h5py.SoftLink("/")
        self.refuses("has neither /exchange/data", "reconstruct", self.folder / "loop.h5")

    def test_scenes(self):
        corners = np.exp(2j * np.pi * np.arange(20_001) / 20_001)
        outline = [[corner.real, corner.imag] for corner in corners.tolist()]
        for part, words in [
            ("shape = 'sphere', radius = 1, segments = 1000000", "limit of 50000000 triangles"),
            ("shape = 'box', size = [1e10, 1, 1]", "at most 1e+09"),
            (f"shape = 'extruded', height = 1, outline = {outline}", "the limit is 20000"),
        ]:
            self.refuses(words, "info", self.scene(part))
        self.refuses(
            "within 1e+09 mm", "info", self.scene("shape = 'sphere', radius = 1", ", position = [0, 0, 2e9]")
        )

    def test_meshes_that_claim_absurd_sizes(self):
        header = "ply\nformat binary_little_endian 1.0\nelement face {}\n"
        header += "property list uint int vertex_indices\nend_header\n"
        for name, contents in [
            ("a.stl", bytes(80) + b"\xff" * 4 + bytes(50)),
            ("a.ply", header.format(10**18).encode() + bytes(40)),
            ("a.ply", header.format(1).encode() + b"\xff" * 4 + bytes(40)),
        ]:
            self.write(name, contents)
            self.refuses("is cut off", "info", self.scene(f"mesh = '{name}'"))

    def test_runs(self):
        self.refuses("at most 2^55 photons", "simulate", CUBE, "--photons", 1e15, "--events", 1e9)
        for option, value in [
            ("--events", 1e10),
            ("--daq-copies", 65537),
            ("--max-steps", 1e9),
            ("--batch-size", 2e9),
        ]:
            self.refuses(option, "simulate", CUBE, "--photons", 1, option, value)
        self.refuses("bins", "map", CUBE, "--photons", 1, "--grid", 10**5, 10**5, 10**5)
        self.refuses("16384", "render", CUBE, "--size", "20000x20000")

    def test_event_files_that_claim_absurd_sizes(self):
        events = self.empty_hdf5(
            {"channels/event": (1 << 40,), "photons/position": (1 << 40, 3), "steps/start": (1 << 40, 3)}
        )
        self.refuses("never written", "fit", CUBE, events, "--photons", 100)
        self.refuses("never written", "render", CUBE, "--hits", events)
        self.refuses("never written", "simulate", CUBE, "--input", events)
        self.refuses("never written", "simulate", CUBE, "--steps", events)

    def test_cuts(self):
        cuts = (
            f"maxPhiBins = 1000000\nphiBinDeflectionCoverage = 1000\nzBinEdges = {list(range(-2000, 2000))}"
        )
        self.refuses("cells", "seed", POINTS, "--config", self.write("cuts.toml", cuts))

    def test_scans_that_claim_absurd_sizes(self):
        options = ["--values", "transmission", "--angle-step", 1]
        for shape, words in [
            ((1 << 21, 1, 1), "up to 1048576 frames"),
            ((2, 1, 40_000), "sides of 1 to 32768"),
            ((1 << 20, 32768, 32768), "never written"),
        ]:
            self.refuses(words, "reconstruct", self.empty_hdf5({"exchange/data": shape}), *options)
        edf = self.write("a.edf", "{\nDataType = Float ;\nDim_1 = 4294967296 ;\nDim_2 = 4294967296 ;\n}\n")
        self.refuses("ends before", "reconstruct", edf, *options)
        for tags, words in [
            ({256: 32768, 257: 32768, 258: 32, 262: 1, 273: 8, 279: 4}, "ends before"),
            (
                {256: 2, 257: 2, 258: 32, 259: 8, 262: 1, 322: 32768, 323: 32768, 324: 8, 325: 4},
                "has blocks of",
            ),
        ]:
            entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
            for name in ("a0.tif", "a1.tif"):
                self.write(name, b"II" + struct.pack("<HIH", 42, 8, len(tags)) + entries + bytes(4))
            self.refuses(words, "reconstruct", self.folder / "a*.tif", *options)
        par = self.write("a.par", "FILE_PREFIX = a\nNUM_LAST_IMAGE = 1e9")
        self.refuses("more than 1048576 frames", "reconstruct", par)


if __name__ == "__main__":
    unittest.main()
