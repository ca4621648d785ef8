"""kodet render and kodet check."""

import unittest

import numpy as np
from kodet_testing import EXAMPLES, backends, run
from PIL import Image
from tiny_detector import SCENE, TUBE, DetectorTest

ABOVE = ["--camera", "0,0,2000", "--target", "0,0,0", "--up", "0,1,0", "--size", "400x200"]
LEFT, MIDDLE, RIGHT = (100, 159), (100, 200), (100, 241)
BAR = np.s_[:, 330:]


class RenderTest(DetectorTest):
    def render(self, *options):
        self.printed = self.succeed("render", self.scene, *options, "-o", self.folder / "picture.png")
        with Image.open(self.folder / "picture.png") as picture:
            return np.asarray(picture).astype(int)

    def test_solids_have_their_colours_on_every_back_end(self):
        pictures = [self.render(*ABOVE, "--backend", backend) for backend in backends()]
        for picture in pictures:
            self.assertEqual(picture.shape, (200, 400, 3))
            self.assertEqual([picture[tube].argmax() for tube in (LEFT, MIDDLE, RIGHT)], [1, 1, 1])
            self.assertEqual(list(picture[0, 0]), [11, 14, 20])
            self.assertLess(abs(picture - pictures[0]).mean(), 0.01)

    def test_the_default_camera_sees_everything(self):
        for size in ("300x100", "100x300"):
            shown = self.render("--size", size, "--background", "000000").any(axis=2)
            self.assertGreater(shown.mean(), 0.1)
            self.assertEqual(shown.sum(), shown[1:-1, 1:-1].sum())

    def test_hits_are_coloured_over_their_own_range_beside_a_bar(self):
        by_time = self.render(*ABOVE, "--hits", self.hits)
        self.assertIn("2 channels hit, time (ns) from 100 to 110", self.printed)
        self.assertEqual([by_time[LEFT].argmax(), by_time[MIDDLE].argmax()], [2, 0])
        plain = self.render(*ABOVE)
        self.assertLess(by_time[RIGHT].max(), plain[RIGHT].max() / 2)
        by_charge = self.render(*ABOVE, "--hits", self.hits, "--color-by", "charge")
        self.assertEqual([by_charge[LEFT].argmax(), by_charge[MIDDLE].argmax()], [0, 2])

        self.assertEqual(np.ptp(plain[BAR], axis=(0, 1)).max(), 0)
        self.assertGreater(len(np.unique(by_time[BAR].reshape(-1, 3), axis=0)), 100)
        lettering = [picture[BAR].min(axis=2) > 150 for picture in (by_time, by_charge)]
        self.assertGreater((lettering[0] != lettering[1]).sum(), 40)

    def test_the_cut_takes_a_tube_away(self):
        picture = self.render(*ABOVE, "--cut", "-1,0,0,150")
        self.assertEqual(list(picture[LEFT]), [11, 14, 20])
        self.assertEqual(picture[MIDDLE].argmax(), 1)

    def test_tracks_of_the_chosen_event_are_drawn(self):
        events = self.folder / "events.h5"
        self.succeed("simulate", self.scene, "--photons", 30, "--events", 3, "--tracks", 50, "-o", events)
        options = [*ABOVE, "--hits", events, "--event", 1]
        bare, overlaid = self.render(*options), self.render(*options, "--tracks", 100)
        self.assertIn("20 tracks", self.printed)
        self.assertGreater((overlaid - bare)[100, 200].max(), 50)
        self.assertGreater((overlaid != bare).any(axis=2).sum(), 500)

    def test_bad_input_is_refused_and_writes_nothing(self):
        command = ["render", self.scene, "-o", self.folder / "picture.png"]
        for options, words in [
            (["--hits", self.hits, "--event", 2], "its events are 0 to 1"),
            (["--hits", self.hits, "--tracks", 2], "simulate --tracks"),
            (["--hits", self.hits, "--range", "5,1"], "--range"),
            (["--hits", self.write("far.csv", "event,channel,time\n0,3,1\n")], "channel 3"),
            (["--event", 1], "--hits"),
            (["--camera", "1,2"], "--camera: expected 3 numbers"),
            (["--camera", "1,2,\x1b[2J"], "'\\x1B[2J' is not a finite number"),
            (["--fov", 60], "60 rad"),
            (["--size", "99999x10"], "--size"),
        ]:
            self.assert_refused(command + options, words)
        for color, words in [('"green"', "no colour"), ("[0, 255, 0]", "not between 0 and 1")]:
            self.write("scene.toml", SCENE.replace('"#00ff00"', color))
            self.assert_refused(command, words)
        self.assertFalse(list(self.folder.glob("*png*")))


class CheckTest(DetectorTest):
    def test_sound_scenes_pass(self):
        for scene in (self.scene, EXAMPLES / "detector" / "sphere.toml"):
            self.assertIn("no fault found", self.succeed("check", scene, "--rays", "5e4"))

    def test_an_overlap_is_named_and_placed(self):
        self.write("tubes.csv", "x,y,z\n-300,0,0\n0,0,0\n230,0,0\n")
        result = run("check", self.scene, "--rays", "5e4")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"overlap: '{TUBE}' and '{TUBE}'", result.stdout)
        self.assertRegex(result.stdout, r"copy 1 \(channel 1\) at \(11\d")
        self.assertRegex(result.stdout, r"copy 2 \(channel 2\) at \(11\d")


if __name__ == "__main__":
    unittest.main()
