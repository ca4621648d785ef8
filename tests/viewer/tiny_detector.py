"""Three tubes in a row in a tank, two events, and a viewer of them."""

import re
import signal
import subprocess

from kodet_testing import KODET, CommandTest

TUBE = "<img src=x onerror=alert(1)>pmt"

SCENE = f"""
world = "water"
materials.water.refractive_index = 1.33
materials."<b>glass".refractive_index = 1.5
surfaces.cathode.detect = 1
surfaces.black.absorb = 1

[[solids.tank.parts]]
shape = "box"
size = [1000, 1000, 1000]
inside = "water"
outside = "water"
surface = "black"
color = [1, 1, 1, 0.05]

[[solids."{TUBE}".parts]]
shape = "sphere"
radius = 120
segments = 24
inside = "<b>glass"
outside = "water"
surface = "cathode"
color = "#00ff00"

[[place]]
solid = "tank"

[[place]]
solid = "{TUBE}"
transforms = "tubes.csv"
channels = true

[source]
kind = "isotropic"
position = [0, 0, 300]
wavelength = 400
"""

HITS = "event,channel,time,charge\n0,0,100,3\n0,1,110,1\n1,1,205,2\n1,2,215,4\n1,0,230,1\n"


class DetectorTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.scene = self.write("scene.toml", SCENE)
        self.hits = self.write("hits.csv", HITS)
        self.write("tubes.csv", "x,y,z\n-300,0,0\n0,0,0\n300,0,0\n")

    def write(self, name, contents):
        (self.folder / name).write_text(contents)
        return self.folder / name

    def start_viewer(self, *options):
        """Returns the printed link."""
        viewer = subprocess.Popen(
            [KODET, "view", self.scene, *map(str, options)], stdout=subprocess.PIPE, text=True
        )
        self.addCleanup(self.stop_viewer, viewer)
        return re.search(r"http://\S+", viewer.stdout.readline()).group()

    def stop_viewer(self, viewer):
        with viewer:
            viewer.send_signal(signal.SIGINT)
            try:
                self.assertEqual(viewer.wait(timeout=20), 0)
            finally:
                viewer.kill()
