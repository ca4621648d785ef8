#!/usr/bin/env python3
"""Time whole commands: their start-up and writing, or how they scale under mpirun.

python3 bench/output_and_ranks.py files build/bin/kodet SCENE.toml --backend cuda
python3 bench/output_and_ranks.py ranks build/bin/kodet SCENE.toml --backend openmp --ranks 1 4 16
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
CUBE = EXAMPLES.parent / "tests" / "cli" / "cube.toml"


def timed(*command: object) -> tuple[float, float]:
    """The seconds from start to exit, and those that the command reports for its work."""
    start = time.perf_counter()
    report = subprocess.run([*map(str, command)], check=True, stdout=subprocess.PIPE, text=True).stdout
    work = re.search(r"([\d.e+-]+) s on ", report)
    return time.perf_counter() - start, float(work[1]) if work else float("nan")


def seconds_to_write(path: Path, size: int) -> float:
    block = os.urandom(1 << 22)
    start = time.perf_counter()
    with open(path, "wb") as file:
        for done in range(0, size, len(block)):
            file.write(block[: size - done])
    seconds = time.perf_counter() - start
    path.unlink()
    return seconds


def write_scan(path: Path, angles: int, rows: int, columns: int) -> Path:
    frame = np.random.default_rng(1).integers(5000, 9000, (rows, columns), np.uint16)
    with h5py.File(path, "w") as file:
        file["exchange/data"] = np.broadcast_to(frame, (angles, rows, columns))
        file["exchange/data_white"] = np.full((1, rows, columns), 10000, np.uint16)
        file["exchange/theta"] = np.linspace(0, 180, angles, endpoint=False)
    return path


def time_files(given: argparse.Namespace, folder: Path) -> None:
    scene, seeding, many = given.scene, EXAMPLES / "seeding", int(1e9 * given.scale)
    scan = write_scan(folder / "scan.h5", 8, 1, 16)
    jobs: dict[str, list[object]] = {
        "1_photon.h5": ["simulate", scene, "--photons", 1],
        "1e5_events_of_100.h5": ["simulate", scene, "--photons", 100, "--events", many // 10000],
        "1e7_events_of_100.h5": ["simulate", scene, "--photons", 100, "--events", many // 100],
        "1_event_of_1e9.h5": ["simulate", scene, "--photons", many],
        "map.h5": ["map", scene, "--photons", many // 10000],
        "seeds.csv": ["seed", seeding / "points.csv", "--config", seeding / "cuts.toml"],
        "volume.h5": ["reconstruct", scan, "--center", 7.5],
        "picture.png": ["render", scene],
    }
    print(f"{'output':24}{'whole, s':>10}{'work, s':>10}{'MB':>10}{'plain write, s':>16}")
    for name, job in jobs.items():
        whole, work = timed(given.kodet, *job, "--backend", given.backend, "-o", folder / name)
        size = (folder / name).stat().st_size
        (folder / name).unlink()
        plain = seconds_to_write(folder / name, size)
        print(f"{name:24}{whole:10.2f}{work:10.2f}{size / 1e6:10.1f}{plain:16.2f}", flush=True)


def time_ranks(given: argparse.Namespace, folder: Path) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    scene, events, photons = given.scene, folder / "events.h5", max(int(5000 * given.scale), 1)
    timed(given.kodet, "simulate", CUBE, "--photons", 1000, "--events", 16, "-o", events)
    scan = write_scan(folder / "scan.h5", max(int(400 * given.scale), 4), 512, 512)
    jobs: dict[str, list[object]] = {
        "simulate.h5": ["simulate", scene, "--photons", photons, "--events", 1024],
        "map.h5": ["map", scene, "--photons", 16 * photons, "--grid", 4, 4, 4],
        "fit.csv": ["fit", CUBE, events, "--photons", 1000, "--effort", 0.1],
        "reconstruct.h5": ["reconstruct", scan, "--center", 255.5],
    }
    print(f"{'output':16}{'ranks':>6}{'whole, s':>10}{'work, s':>10}")
    for name, job in jobs.items():
        for ranks in given.ranks:
            launch = ["mpirun", "-n", ranks, given.kodet]
            whole, work = timed(*launch, *job, "--backend", given.backend, "-o", folder / name)
            (folder / name).unlink()
            print(f"{name:16}{ranks:6}{whole:10.2f}{work:10.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["files", "ranks"])
    parser.add_argument("kodet")
    parser.add_argument("scene", help="one with a flash")
    parser.add_argument("--backend", default="openmp")
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4])
    parser.add_argument("--scale", type=float, default=1, help="a factor on the work")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (time_files if given.what == "files" else time_ranks)(given, Path(folder))


if __name__ == "__main__":
    main()
