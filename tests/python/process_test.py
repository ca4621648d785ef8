"""Threads, Ctrl-C, fork and exit."""

import os
import signal
import subprocess
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kodet_testing import CommandTest
from samples import CUBE, CUTS, assert_same_table, disc_sinograms

import kodet
from kodet import seeding, tomo


class ProcessTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.scene = kodet.load_scene(CUBE)
        self.simulation = kodet.Simulation(self.scene)

    def interrupt(self, work, *arguments, **options):
        """The work would take hours. The timer's thread needs the GIL to send the signal."""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
        timer.start()
        with self.assertRaises(KeyboardInterrupt):
            work(*arguments, **options)
        timer.join()

    def run_script(self, script):
        prelude = "import threading, time, kodet\nfrom samples import *\nscene = kodet.load_scene(CUBE)\n"
        command = [sys.executable, "-B", "-c", prelude + script]
        result = subprocess.run(
            command, capture_output=True, text=True, timeout=120, cwd=Path(__file__).parent
        )
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def test_ctrl_c_stops_optics(self):
        simulation = self.simulation
        expected = simulation.simulate(photons=500, seed=1)
        endless = {"photons": 1e6, "events": 1e9, "batch_size": 1e4}
        self.interrupt(simulation.simulate, keep_hits=False, **endless)
        self.interrupt(simulation.simulate, keep_hits=False, output=self.folder / "events.h5", **endless)
        self.assertEqual(list(self.folder.iterdir()), [])
        self.interrupt(simulation.histograms, time_range=(0, 9), **endless)
        self.interrupt(simulation.optical_map, photons=4e9, grid=(20, 20, 20))
        self.interrupt(kodet.Fitter(self.scene, photons=1e6, effort=1000).fit, expected[0])
        self.interrupt(kodet.Viewer(self.scene).render, size=(16384, 16384), samples=8, camera=(0, 0, 9e6))
        self.interrupt(kodet.check, self.scene, rays=1e14)
        assert_same_table(simulation.simulate(photons=500, seed=1).channels, expected.channels)

    def test_ctrl_c_stops_iterations(self):
        sinograms, angles = disc_sinograms(rows=64, angles=200)
        self.interrupt(tomo.reconstruct, sinograms, angles, 33, method="sirt", iterations=1e5)

    def test_ctrl_c_stops_seeding(self):
        points = seeding.generate_event(50_000).points
        self.interrupt(seeding.Seeder(impactMax=50, minPt=200, rMax=200).find, points)

    def test_threads_may_share_objects(self):
        seeder, points = seeding.Seeder(CUTS), seeding.generate_event(300).points

        def work(i):
            return self.simulation.simulate(photons=200 * i, seed=i).hits, seeder.find(points[i:]).seeds

        with ThreadPoolExecutor(4) as pool:
            for i, tables in enumerate(pool.map(work, range(1, 17)), 1):
                for found, expected in zip(tables, work(i), strict=True):
                    assert_same_table(found, expected)

    def test_exit_is_clean_with_live_objects_and_work(self):
        self.run_script("""
simulation = kodet.Simulation(scene)
simulation.itself = simulation
kept = simulation.simulate(photons=100).hits.time, kodet.Viewer(scene), kodet.seeding.Seeder()
endless = {"photons": 1e15, "keep_hits": False, "batch_size": 1e4}
threading.Thread(target=simulation.simulate, kwargs=endless, daemon=True).start()
threading.Thread(target=kodet.backends, daemon=True).start()
time.sleep(0.1)
""")

    def test_a_forked_child_gets_an_error_and_not_a_hang(self):
        printed = self.run_script("""
import multiprocessing, warnings
warnings.simplefilter("ignore")
simulation = kodet.Simulation(scene)
def use_kodet():
    try:
        simulation.simulate(photons=1)
    except RuntimeError as error:
        print(error, flush=True)
child = multiprocessing.get_context("fork").Process(target=use_kodet)
child.start()
child.join()
simulation.simulate(photons=1)
""")
        self.assertIn("'spawn'", printed)

    def test_a_child_forked_after_only_reading_can_read_too(self):
        points = self.folder / "points.csv"
        points.write_text("x,y,z,var_r,var_z\n" + "1,2,3,0,0\n" * 20000)
        printed = self.run_script(f"""
import multiprocessing, warnings
warnings.simplefilter("ignore")
from kodet.seeding import read_points
def count():
    return len(read_points({str(points)!r}).points)
count()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(count).get(20))
""")
        self.assertEqual(printed.strip(), "20000")


if __name__ == "__main__":
    unittest.main()
