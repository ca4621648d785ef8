"""Holds `kodet seed` against the seeds and the figures of ACTS."""

import itertools
import unittest

from kodet_testing import SHARED, CommandTest, backends, exit_without_references

FOLDER = SHARED / "reference" / "seeding"

# Dublets, triplet candidates and particles found, from the reference's description.
FIGURES = {
    ("large", "generic"): (6_843_401 + 3_354_973, 1_142_175_553, "790 of 883"),
    ("large", "itk"): (1_638_396 + 616_367, 42_950_795, "763 of 883"),
    ("large", "traccc"): (2_725_167 + 1_295_650, 194_305_327, "865 of 883"),
}


def csv_file(stem):
    (path,) = FOLDER.glob(f"{stem}.csv*")
    return path


class Reference(CommandTest):
    def test_every_back_end_finds_the_seeds_of_acts(self):
        first, *others = backends()
        for event, cuts in itertools.product(("small", "medium", "large"), ("generic", "itk", "traccc")):
            with self.subTest(event=event, cuts=cuts):
                arguments = ["seed", csv_file(event), "--config", FOLDER / f"{cuts}.toml"]
                arguments += ["--particles", csv_file(f"{event}.particles")]
                seeds, again = self.folder / "seeds.csv", self.folder / "again.csv"
                report = self.succeed(*arguments, "--backend", first, "-o", seeds)
                self.assert_agrees(csv_file(f"{event}_{cuts}.expected"), seeds)
                if (event, cuts) in FIGURES:
                    dublets, candidates, found = FIGURES[event, cuts]
                    self.assertIn(f" {dublets} dublets, {candidates} triplet candidates", report)
                    self.assertIn(f"({found} particles", report)
                for backend in others:
                    self.succeed(*arguments, "--backend", backend, "-o", again)
                    self.assertTrue(
                        seed_columns(again) == seed_columns(seeds), f"{backend} differs from {first}"
                    )


def seed_columns(path):
    return [line.split(",")[:5] for line in path.read_text().splitlines()]


if __name__ == "__main__":
    exit_without_references()
    unittest.main()
