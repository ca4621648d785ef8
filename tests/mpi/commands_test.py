"""Under mpirun, each command writes what one rank would, and all ranks end together."""

import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

import h5py
import numpy as np
from kodet_testing import EXAMPLES, KODET, CommandTest, backends
from scans import DARK, Scan

CUBE = Path(__file__).parents[1] / "cli" / "cube.toml"
MUON = EXAMPLES / "detector" / "muon.toml"
MPIEXEC = os.environ["KODET_MPIEXEC"]


def on_ranks(ranks, *arguments):
    return [MPIEXEC, "-n", str(ranks), KODET, *map(str, arguments)]


def finish(command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def contents(path):
    """Every byte of a file, but for HDF5's own bookkeeping."""
    if path.suffix != ".h5":
        return {"bytes": path.read_bytes()}
    found = {}

    def note(name, item):
        found[name] = (repr(dict(item.attrs)), item[()].tobytes() if isinstance(item, h5py.Dataset) else b"")

    with h5py.File(path) as file:
        note("/", file)
        file.visititems(note)
    return found


class SameResult(CommandTest):
    def check(self, name, *arguments, ranks=(3,)):
        output = self.folder / name
        for backend in backends():
            self.succeed(*arguments, "--backend", backend, "-o", output)
            expected = contents(output)
            for count in ranks:
                output.unlink()
                result = finish(on_ranks(count, *arguments, "--backend", backend, "-o", output))
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertEqual(result.stdout.count(str(output)), 1, result.stdout)
                self.assertEqual(f"each of {count} ranks" in result.stdout, count > 1, result.stdout)
                found = contents(output)
                self.assertEqual(list(found), list(expected))
                self.assertEqual(
                    [key for key in expected if found[key] != expected[key]], [], (backend, count)
                )
        return output

    def table(self, name, **columns):
        rows = np.column_stack(np.broadcast_arrays(*columns.values()))
        np.savetxt(self.folder / name, rows, "%.6g", ",", header=",".join(columns), comments="")
        return self.folder / name

    def test_flashes(self):
        options = ["--tracks", 9000, "--with", "scattered", "--daq-copies", 2, "--seed", 5]
        self.check("out.h5", "simulate", CUBE, "--photons", 4000, "--events", 70, *options, ranks=(1, 2, 3))

    def test_fewer_events_than_ranks(self):
        self.check("out.h5", "simulate", CUBE, "--photons", 100000, "--events", 2)
        self.check("map.h5", "map", CUBE, "--photons", 100, "--grid", 1, 1, 1)

    def test_tracks_whose_photons_the_physics_counts(self):
        self.check("out.h5", "simulate", MUON, "--events", 5)

    def test_steps_and_photons_from_files(self):
        event = np.sort(np.random.default_rng(1).integers(0, 30, 200)) * 2
        common = {"event": event, "x": np.arange(200), "y": 0, "z": 0}
        steps = self.table("steps.csv", **common, x_end=0, y_end=5, z_end=0, time=0, beta=0.5, energy=0.1)
        photons = self.table("photons.csv", **common, dx=1, dy=1, dz=0, wavelength=420)
        self.check("out.h5", "simulate", CUBE, "--steps", steps, "--save-photons", "--batch-size", 777)
        self.check("out.h5", "simulate", CUBE, "--input", photons, "--save-photons", "--batch-size", 7)

    def test_a_map(self):
        self.check("map.h5", "map", CUBE, "--photons", 500, "--grid", 5, 4, 7, ranks=(1, 2, 3))

    def test_fits(self):
        events = self.folder / "events.h5"
        self.succeed("simulate", CUBE, "--photons", 1000, "--events", 4, "-o", events)
        self.check("fits.csv", "fit", CUBE, events, "--photons", 1000, "--effort", 0.05, ranks=(1, 2, 3))

    def test_reconstructions(self):
        scan = Scan(rows=137).write_exchange(self.folder / "scan.h5")
        self.check("volume.h5", "reconstruct", scan, ranks=(1, 2, 3))
        self.check("volume.tif", "reconstruct", scan, "--method", "fast", "--zingers", 0.1, "--rings", 3)
        self.check("volume.vol", "reconstruct", scan, "--method", "cgls", "--iterations", 3, "--rows", "1:42")
        self.check("sweep.h5", "reconstruct", scan, "--sweep", "21:24")


class Failures(CommandTest):
    def setUp(self):
        super().setUp()
        self.output = self.folder / "outputs" / "out.h5"
        self.output.parent.mkdir()
        self.output.write_text("earlier")
        self.endless = ["simulate", CUBE, "--photons", "1e5", "--events", "1e6", "-o", self.output]

    def assert_ended(self, status, messages, words):
        self.assertNotEqual(status, 0)
        (message,) = [line for line in messages.splitlines() if line.startswith("kodet: ")]
        self.assertIn(words, message)
        self.assertEqual((self.output.read_text(), os.listdir(self.output.parent)), ("earlier", ["out.h5"]))

    def assert_fails(self, command, words):
        result = finish(command)
        self.assert_ended(result.returncode, result.stderr, words)

    def test_a_flaw_that_only_the_last_rank_meets(self):
        photons = self.folder / "photons.csv"
        photons.write_text("event,x,y,z,dx,dy,dz,wavelength\n0,0,0,0,1,0,0,400\n1,0,0,0,0,0,0,400\n")
        self.assert_fails(on_ranks(2, "simulate", CUBE, "--input", photons, "-o", self.output), "rank 1: ")

    def test_a_file_that_an_idle_rank_lacks(self):
        command = ["simulate", CUBE.name, "--photons", "10", "-o", self.output]
        first = [MPIEXEC, "-n", "2", "-wdir", CUBE.parent, KODET, *command]
        last = [":", "-n", "1", "-wdir", self.folder, KODET, *command]
        self.assert_fails(first + last, "rank 2: cube.toml: No such file")

    def test_a_flaw_that_all_meet_is_told_once(self):
        scan = Scan(rows=70)
        scan.flats[:] = DARK
        path = scan.write_exchange(self.folder / "scan.h5")
        self.assert_fails(
            on_ranks(3, "reconstruct", path, "--center", 22, "-o", self.output), "nowhere above"
        )

    def test_a_full_disk(self):
        limited = ["sh", "-c", 'ulimit -f 40000; exec "$0" "$@"', KODET, *self.endless]
        self.assert_fails([MPIEXEC, "-n", "3", *limited], "make room")

    def test_ranks_with_jobs_of_their_own(self):
        script = 'exec "$0" simulate "$1" --photons 10 -o "$2/$$.h5" $3'
        command = [MPIEXEC, "-n", "2", "sh", "-c", script, KODET, CUBE, self.folder]
        self.assert_fails(command, "add --no-mpi")
        self.assertEqual(finish([*command, "--no-mpi"]).returncode, 0)
        self.assertEqual(len(list(self.folder.glob("*.h5"))), 2)

    def interrupt(self, stop):
        with subprocess.Popen(on_ranks(3, *self.endless), stderr=subprocess.PIPE, text=True) as launcher:
            while len(os.listdir(self.output.parent)) < 2 and launcher.poll() is None:
                time.sleep(0.01)
            stop(launcher.pid)
            messages = launcher.communicate(timeout=60)[1]
        self.assert_ended(launcher.returncode, messages, "interrupted")

    def test_ctrl_c(self):
        self.interrupt(lambda launcher: os.kill(launcher, signal.SIGINT))

    def test_a_rank_that_is_killed(self):
        def kill_the_last(launcher):
            lists = Path(f"/proc/{launcher}/task").glob("*/children")
            for child in " ".join(path.read_text() for path in lists).split():
                if b"OMPI_COMM_WORLD_RANK=2" in Path(f"/proc/{child}/environ").read_bytes():
                    os.kill(int(child), signal.SIGKILL)

        self.interrupt(kill_the_last)


if __name__ == "__main__":
    unittest.main()
