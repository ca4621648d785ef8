"""Each folder here holds files that one release read or wrote. They never change: add a folder instead."""

import csv
import gzip
import unittest
from pathlib import Path

import h5py
import numpy as np
from kodet_testing import CommandTest


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def layout(path):
    """What a user's own reader of an HDF5 file relies on."""
    facts = set()

    def note(name, item):
        facts.update((name, "attribute", key) for key in item.attrs)
        if isinstance(item, h5py.Dataset):
            facts.add((name, item.dtype.str, item.shape[1:], item.attrs.get("units")))

    with h5py.File(path) as file:
        note("/", file)
        file.visititems(note)
    return facts


class Release01(CommandTest):
    stored = Path(__file__).resolve().parent / "0.1"

    def setUp(self):
        super().setUp()
        self.scene = self.stored / "scene.toml"
        self.events = self.folder / "stored.h5"
        self.events.write_bytes(gzip.decompress((self.stored / "events.h5.gz").read_bytes()))

    def make(self, name, *arguments):
        self.succeed(*arguments, "-o", self.folder / name)
        return self.folder / name

    def assert_keeps_layout(self, new, old):
        self.assertEqual(layout(old) - layout(new), set())

    def test_the_scene_still_makes_such_events(self):
        options = ["--photons", 600, "--events", 2, "--save-photons", "--with", "detected", "--tracks", 3]
        events = self.make("events.h5", "simulate", self.scene, *options)
        self.assert_keeps_layout(events, self.events)
        with h5py.File(events) as new, h5py.File(self.events) as old:
            self.assertTrue(new.attrs["flag_bits"].startswith(old.attrs["flag_bits"]))
            self.assertAlmostEqual(len(new["hits/time"]), len(old["hits/time"]), delta=100)

    def test_events_give_the_same_fits(self):
        fits = rows(self.make("fits.csv", "fit", self.scene, self.events, "--photons", 600))
        for new, old in zip(fits, rows(self.stored / "fits.csv"), strict=True):
            self.assertLessEqual(old.keys(), new.keys())
            self.assertEqual((new["status"], new["channels_hit"]), (old["status"], old["channels_hit"]))
            for name in "xyzt":
                self.assertAlmostEqual(float(new[name]), float(old[name]), delta=float(old[f"sigma_{name}"]))

    def test_stored_tracks_are_drawn(self):
        arguments = ["render", self.scene, "--hits", self.events, "--size", "200x150", "--inside"]
        with_tracks = self.make("a.png", *arguments, "--tracks", 3)
        self.assertNotEqual(with_tracks.read_bytes(), self.make("b.png", *arguments).read_bytes())

    def test_stored_photons_are_an_input(self):
        again = self.make("again.h5", "simulate", self.scene, "--input", self.events, "--save-photons")
        with h5py.File(again) as new, h5py.File(self.events) as old:
            for name in ("photons/event", "photons/wavelength"):
                np.testing.assert_array_equal(new[name], old[name])

    def test_maps_keep_their_layout(self):
        made = self.make("map.h5", "map", self.scene, "--photons", 100, "--grid", 2, 1, 1, "--time-bins", 4)
        self.assert_keeps_layout(made, self.stored / "map.h5")

    def test_points_and_cuts_give_the_same_seeds(self):
        seeds = self.make(
            "seeds.csv", "seed", self.stored / "points.csv", "--config", self.stored / "cuts.toml"
        )
        for new, old in zip(rows(seeds), rows(self.stored / "seeds.csv"), strict=True):
            np.testing.assert_allclose(
                [float(new[name]) for name in old], np.double([*old.values()]), 1e-4, 1e-4
            )

    def test_volumes_keep_their_layout_and_values(self):
        def make(name):
            options = ["--values", "attenuation", "--angle-range", 180, "--center", 3.5]
            return self.make(name, "reconstruct", self.stored / "scan.h5", *options)

        self.assert_keeps_layout(make("volume.h5"), self.stored / "volume.h5")
        old = np.fromfile(self.stored / "volume.vol", "<f4")
        np.testing.assert_allclose(np.fromfile(make("volume.vol"), "<f4"), old, atol=1e-5)
        old_keys, new_keys = (
            {line.split("=")[0] for line in (folder / "volume.vol.info").read_text().splitlines()}
            for folder in (self.stored, self.folder)
        )
        self.assertLessEqual(old_keys, new_keys)

    def test_a_tiff_volume_is_a_stack(self):
        options = ["--values", "attenuation", "--angle-step", 90, "--center", 3.5]
        scan = self.folder / "scan.h5"
        with h5py.File(self.stored / "volume.h5") as old, h5py.File(scan, "w") as file:
            file["exchange/data"] = old["volume"][:]
        from_tiff = self.make("a.vol", "reconstruct", self.stored / "volume.tif", *options)
        self.assertEqual(
            from_tiff.read_bytes(), self.make("b.vol", "reconstruct", scan, *options).read_bytes()
        )

    def test_files_of_a_later_format_are_refused(self):
        with h5py.File(self.events, "a") as file:
            file.attrs["format_version"] = 1000
        for arguments in (["fit", self.events, "--photons", 1], ["simulate", "--input", self.events]):
            self.assert_refused(
                [arguments[0], self.scene, *arguments[1:], "-o", self.folder / "out"], "newer kodet"
            )


if __name__ == "__main__":
    unittest.main()
