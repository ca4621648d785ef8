"""Public GDML files against what Geant4 built from them."""

import json
import unittest

import numpy as np
from gdml_testing import FLAGS, GdmlTest
from kodet.gdml import GdmlError, convert
from kodet_testing import SHARED

FOLDER = SHARED / "reference" / "gdml"
REFUSED = {"NoviceExample": ["WaterSurface"], "lar-sphere": ["WLSMEANNUMBERPHOTONS"]}


@unittest.skipUnless(FOLDER.is_dir(), f"no reference data in {SHARED}")
class References(GdmlTest):
    def test_counts_volumes_and_fates(self):
        for path in sorted(FOLDER.glob("*.gdml")):
            with self.subTest(path.name):
                without = REFUSED.get(path.stem, [])
                for name in without:
                    self.assertRaisesRegex(GdmlError, name, convert, path, self.scene)
                report = convert(path, self.scene, without=without)
                self.compare(report, json.loads(path.with_suffix(".expected.json").read_text()))
                self.shine_in_each_solid()

    def compare(self, report, expected):
        self.assertEqual(report.placements, expected["placed_volumes"])
        rows = self.table("volumes")
        for volume in expected["logical_volumes"]:
            placements = sum(int(row["placements"]) for row in rows if row["volume"] == volume["name"])
            self.assertEqual(placements, volume["placements"])
            self.assertAlmostEqual(
                self.cubic_volume(volume["name"]) / placements / volume["cubic_volume"], 1, delta=0.005
            )

    def shine_in_each_solid(self):
        centres = [
            place["position"]
            if "position" in place
            else np.loadtxt(self.folder / place["transforms"], delimiter=",", skiprows=1)[0, :3]
            for place in self.written()["place"]
        ]
        starts = np.repeat(centres, 2000, axis=0)
        photons = self.shoot(starts, np.random.default_rng(1).normal(size=starts.shape))
        self.assertFalse((photons["flags"] & FLAGS["unfinished"]).any())
