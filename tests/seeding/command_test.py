"""`kodet seed`, as a user runs it."""

import gzip
import math
import re
import unittest

from kodet_testing import CommandTest, backends, run
from seed_testing import CUTS, POINTS, read_rows

HEADER = "x,y,z,var_r,var_z\n"
TRACK = HEADER + "32,0,10,0,0\n72,0,20,0,0\n112,0,30,0,0\n"


class Seed(CommandTest):
    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def seed(self, points, *options, output="seeds.csv"):
        report = self.succeed("seed", points, "-o", self.folder / output, *options)
        return read_rows(self.folder / output), report

    def refuse(self, words, points=TRACK, cuts="", options=()):
        output = self.write("seeds.csv", "earlier")
        arguments = ["seed", self.write("points.csv", points), "--config", self.write("cuts.toml", cuts)]
        self.assert_refused([*arguments, "-o", output, *options], words)
        self.assertEqual(output.read_text(), "earlier")

    def test_the_example_finds_its_tracks_on_every_back_end(self):
        for backend in backends():
            seeds, report = self.seed(POINTS, "--config", CUTS, "--backend", backend)
            self.assertEqual(
                ",".join(seeds[0]),
                "bottom,middle,top,quality,z_vertex,pt,charge,eta,phi,d0,z0,format_version",
            )
            self.assertTrue(all(math.isfinite(float(value)) for seed in seeds for value in seed.values()))
            ids = [point["particle_id"] for point in read_rows(POINTS)]
            owners = [{ids[int(seed[role])] for role in ("bottom", "middle", "top")} for seed in seeds]
            true = [min(owner) for owner in owners if len(owner) == 1 and owner != {"0"}]
            self.assertIn(f"({len(seeds) - len(true)} of {len(seeds)} seeds)", report)
            self.assertIn(f"({len(set(true))} of ", report)
            self.assertGreater(float(re.search(r"efficiency ([\d.]+)%", report)[1]), 80)

    def test_gzip_and_a_spreadsheets_habits_change_nothing(self):
        expected, _ = self.seed(POINTS)
        packed = self.folder / "points.csv.gz"
        packed.write_bytes(gzip.compress(POINTS.read_bytes()))
        self.assertEqual(self.seed(packed, output="seeds.csv.gz")[0], expected)
        saved = "Event 1\n\n" + POINTS.read_text().upper().replace(",", ";").replace("\n", "\r\n\r\n")
        self.assertEqual(self.seed(self.write("saved.csv", saved))[0], expected)

    def test_trackml_files_give_their_pixel_hits_and_truth(self):
        hits = self.write(
            "hits.csv",
            "hit_id,x,y,z,volume_id,layer_id,module_id\n"
            "1,260,0,67,13,2,1\n2,32,0,10,8,2,1\n3,72,0,20,8,4,1\n4,360,0,92,13,4,1\n5,112,0,30,8,6,1\n"
            "6,0,40,600,9,2,1\n7,0,47,700,9,4,1\n8,0,55,820,9,6,1\n",
        )
        # These two differ only beyond the 53 bits of a double.
        one, other = 2**59 + 1, 2**59 + 2
        truth = self.write(
            "truth.csv",
            "hit_id,particle_id,tx,ty,tz,tpx,tpy,tpz,weight\n"
            + "".join(f"{hit},{one if hit <= 5 else other},0,0,0,0,0,0,0\n" for hit in range(8, 0, -1)),
        )
        particles = self.write(
            "particles.csv",
            f"particle_id,vx,vy,vz,px,py,pz,q,nhits\n{one},0,0,2,4,0,1,1,5\n{other},0,0,0,0,0.5,7,1,3\n",
        )
        seeds, report = self.seed(hits, "--truth", truth)
        self.assertEqual([(seed["bottom"], seed["middle"], seed["top"]) for seed in seeds], [("1", "2", "4")])
        self.assertIn("6 pixel hits among 8", report)
        self.assertIn("efficiency 50.0% (1 of 2", report)
        self.assertIn(
            "efficiency 100.0% (1 of 1", self.seed(hits, "--truth", truth, "--particles", particles)[1]
        )

    def test_an_empty_result_says_why(self):
        in_metres = HEADER + "0.032,0,0.01,0,0\n0.072,0,0.02,0,0\n0.112,0,0.03,0,0\n"
        for points, cause in ((HEADER, "no points"), (in_metres, "lengths are in mm")):
            result = run("seed", self.write("points.csv", points), "-o", self.folder / "seeds.csv")
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertIn(cause, result.stderr)
            self.assertEqual(read_rows(self.folder / "seeds.csv"), [])

    def test_bad_points_are_refused_with_their_line(self):
        self.refuse("points.csv:3: 'nan' is not a finite", points=TRACK.replace("72", "nan"))
        self.refuse("points.csv:3: 1e+60 is too large", points=TRACK.replace("72", "1e60"))
        self.refuse("points.csv:4: var_r is negative", points=TRACK.replace("30,0", "30,-1"))
        self.refuse("no column 'var_r'", points="x,y,z\n1,2,3\n")
        self.refuse("'hit_id', which --truth needs", options=("--truth", POINTS))
        self.refuse("--particles needs", options=("--particles", POINTS))

    def test_bad_cuts_are_refused_by_name(self):
        self.refuse("cuts.toml:2: minpt: unknown key; did you mean 'minPt'?", cuts="\nminpt = 500")
        self.refuse("useExtraCuts: ATLAS's extra cuts are not supported", cuts="useExtraCuts = true")
        self.refuse(
            "centralSeedConfirmationRange.nTop: unknown key", cuts="centralSeedConfirmationRange.nTop = 1"
        )
        self.refuse("maxSeedsPerSpM: expected a whole number", cuts="maxSeedsPerSpM = 1.5")
        self.refuse("cuts.toml: bFieldInZ: is 0", cuts="bFieldInZ = 0")
        self.refuse("format_version", cuts="format_version = 2")

    def test_an_input_is_never_overwritten(self):
        points = self.write("points.csv", TRACK)
        self.assert_refused(["seed", points, "-o", points], "is also an input")
        self.assertEqual(points.read_text(), TRACK)


if __name__ == "__main__":
    unittest.main()
