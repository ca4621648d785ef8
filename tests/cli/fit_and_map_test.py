import csv
import unittest
from pathlib import Path

import h5py
import numpy as np
from kodet_testing import EXAMPLES, CommandTest

CUBE = Path(__file__).with_name("cube.toml")


class FitAndMap(CommandTest):
    def fit(self, events, *arguments):
        self.succeed("fit", CUBE, events, "--photons", 3000, *arguments, "-o", self.folder / "fits.csv")
        with open(self.folder / "fits.csv") as file:
            return list(csv.DictReader(file))

    def test_a_simulated_event_is_found_again(self):
        self.succeed("simulate", CUBE, "--photons", 3000, "-o", self.folder / "events.h5")
        (row,) = self.fit(self.folder / "events.h5", "--yield")
        self.assertEqual((list(row)[:5], row["status"]), (["event", "x", "y", "z", "t"], "converged"))
        for name, truth in {"x": 200, "y": -100, "z": 300, "t": -20, "yield": 1}.items():
            self.assertAlmostEqual(float(row[name]), truth, delta=4.5 * float(row[f"sigma_{name}"]))
        self.assertLess(float(row["sigma_x"]), 100)

    def test_every_event_has_a_row_that_says_what_became_of_it(self):
        table = self.folder / "events.csv"
        table.write_text("event,channel,time\n1,2,10.5\n")
        self.assertEqual(
            [(row["status"], row["x"]) for row in self.fit(table)],
            [("no_hits", "nan"), ("not_converged", "nan")],
        )

    def test_events_of_another_detector_are_refused(self):
        events = self.folder / "events.h5"
        self.succeed("simulate", EXAMPLES / "detector" / "sphere.toml", "--photons", 10, "-o", events)
        self.assert_refused(
            ["fit", CUBE, events, "--photons", 10, "-o", self.folder / "f.csv"], "with 2000 channels"
        )

    def test_a_map_favours_the_nearest_wall(self):
        grid = ["--grid", 2, 1, 3, "--low", -900, -1, -900, "--high", 900, 1, 900]
        self.succeed(
            "map", CUBE, "--photons", 20000, *grid, "--longest-time", 200, "-o", self.folder / "map.h5"
        )
        with h5py.File(self.folder / "map.h5") as file:
            np.testing.assert_array_equal(file["x"], [-450, 450])
            np.testing.assert_array_equal(file["z"], [-600, 0, 600])
            probability = file["probability"][:]
            np.testing.assert_allclose(file["time_counts"][:].sum(axis=-1) / 20000, probability, rtol=1e-6)
        np.testing.assert_array_equal(probability.argmax(axis=-1), [[[5, 1, 4]], [[5, 0, 4]]])


if __name__ == "__main__":
    unittest.main()
