"""The command, its files, and bad input."""

import gzip
import subprocess
import sys

import h5py
from gdml_testing import GdmlTest, alone, box, document, place, ref, skin, tag, vector, volume
from kodet.gdml import GdmlError, convert
from kodet_testing import EXAMPLES


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "kodet.gdml", *map(str, arguments)], capture_output=True, text=True
    )


class Files(GdmlTest):
    def outputs(self):
        return {
            path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file() and path != self.gdml
        }

    def test_the_example(self):
        result = command(EXAMPLES / "gdml" / "crystals.gdml", "-o", self.scene)
        self.assertIn("34 placed volumes, 16 channels", result.stdout, result.stderr)
        with self.scene.open("a") as file:
            file.write((EXAMPLES / "gdml" / "source.toml").read_text())
        self.succeed("simulate", self.scene, "--photons", 2000, "-o", self.folder / "events.h5")
        with h5py.File(self.folder / "events.h5") as file:
            self.assertEqual(file["fates"].attrs["unfinished"], 0)
            self.assertGreater(len(file["hits/channel"]), 500)
            self.assertEqual(set(file["hits/channel"]), {10})

    def test_a_failure_leaves_the_earlier_output(self):
        self.convert(*alone(box("part", 1)))
        before = self.outputs()
        self.gdml.write_text(document(*alone(box("part", "2*width"))))
        result = command(self.gdml, "-o", self.scene)
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, r"detector.gdml:\d+: <box> 'part': .*'width' is not defined\n$")
        self.assertEqual(self.outputs(), before)

    def test_converting_again_keeps_the_users_lines_and_files(self):
        self.convert(*alone(box("part", 1)))
        self.scene.write_text(self.scene.read_text() + "[daq]\ntime_sigma = 2\n")
        (self.folder / "scene.files" / "mine.csv").write_text("1")
        self.convert(*alone(box("part", 2)))
        self.assertEqual(self.written()["daq"], {"time_sigma": 2})
        self.assertEqual(len(list((self.folder / "scene.files").iterdir())), 3)
        self.scene.write_text("world = 'mine'")
        self.assert_not_converted("is not from this converter", *alone(box("part", 2)))

    def test_names_stay_text(self):
        name = "=../a&quot;]&#10;[source]\\é"
        self.convert(box(name, 1), volume(name) + volume("world", place(name)) + skin(name, "sensor"))
        self.assertNotIn("source", self.written())
        self.assertTrue(self.table("channels")[0]["volume"].startswith("'=../a\"]\n"))
        self.assertEqual(self.shoot((0.1, 0.2, 5), (0, 0, -1))["channel"], [0])

    def test_expressions(self):
        define = (
            tag("constant", name="lambda", value="2^3")
            + tag("quantity", name="q", value="007", unit="cm")
            + tag("matrix", name="m2", coldim=2, values="1 2 3 4")
        )
        self.convert(*alone(box("part", "lambda*sin(30*deg)", " q / 35 ", "m2[2,1]")), define=define)
        self.assertAlmostEqual(self.cubic_volume("part"), 24)
        for text in "open(1)", "pi.real", "1/0", "9^9^9", "(1", "nan":
            self.assert_not_converted(text, *alone(box("part", text)))

    def test_entities_modules_and_gzip(self):
        (self.folder / "solids.xml").write_text(box("part", 3))
        (self.folder / "module.gdml").write_text(
            '<!DOCTYPE gdml [<!ENTITY solids SYSTEM "solids.xml">]>' + document(*alone("&solids;"))
        )
        world = volume(
            "world",
            tag("physvol", tag("file", name="module.gdml", volname="part"), vector("position", (1, 2, 3))),
        )
        (self.folder / "a.gdml.gz").write_bytes(gzip.compress(document("", world).encode()))
        convert(self.folder / "a.gdml.gz", self.scene)
        self.assertEqual(self.cubic_volume("part"), 27)

    def test_mistakes_are_named(self):
        self.assert_not_converted("'steel' is not defined", *alone(box("part", 1), "steel"))
        self.assert_not_converted("is named 'prat'", *alone(box("part", 1)), without=["prat"])
        self.assert_not_converted(
            "includes itself", "", volume("world", tag("physvol", tag("file", name="detector.gdml")))
        )
        self.assert_not_converted("the limit is", "", tag("loop", **{"for": "i", "from": 0, "to": 1e9}))
        levels = [volume(f"v{i + 1}", place(f"v{i}") * 10, solid="world") for i in range(9)]
        self.assert_not_converted(
            "it places 1111111112 volumes",
            "",
            volume("v0", solid="world") + "".join(levels) + volume("world", place("v9")),
        )
        for text, cause in (
            ("", "not XML"),
            ("<html/>", "begins with <gdml>"),
            ("<gdml/>", "<setup>"),
            (tag("gdml", tag("setup", ref("world", "w"))), "'w'"),
        ):
            self.gdml.write_text(text)
            self.assertRaisesRegex(GdmlError, cause, convert, self.gdml, self.scene)
