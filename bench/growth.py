"""Processor time and peak memory of commands on one CPU thread, at a usual size and at ten times that.

It needs GNU time.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import h5py
import numpy as np

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
DETECTOR = EXAMPLES / "detector" / "sphere.toml"
Arguments = list[str | Path | int]


def scene(folder: Path, part: str, place: str = "") -> Arguments:
    (folder / "scene.toml").write_text(f"""world = "air"
        materials.air.refractive_index = 1
        solids.a.parts = [{{{part}, inside = "air", outside = "air"}}]
        place = [{{solid = "a" {place}}}]""")
    return ["info", folder / "scene.toml"]


def mesh(folder: Path, triangles: int) -> Arguments:
    random = np.random.default_rng(0)
    facets = np.zeros(triangles, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = 1000 * random.random((triangles, 1, 3)) + random.random((triangles, 3, 3))
    (folder / "a.stl").write_bytes(bytes(80) + triangles.to_bytes(4, "little") + facets.tobytes())
    return scene(folder, "mesh = 'a.stl'")


def placements(folder: Path, copies: int) -> Arguments:
    np.savetxt(folder / "a.csv", 1e4 * np.random.default_rng(0).random((copies, 3)), "%.4f", ",")
    return scene(folder, "shape = 'sphere', radius = 10", ", transforms = 'a.csv'")


def flash(folder: Path, photons: int) -> Arguments:
    return ["simulate", DETECTOR, "--photons", photons, "-o", folder / "out.h5"]


def photon_table(folder: Path, photons: int) -> Arguments:
    values = np.random.default_rng(0).normal([0] * 6 + [420], 1, (1000, 7))
    rows = "".join(",".join(f"{value:.5f}" for value in row) + "\n" for row in values)
    (folder / "a.csv").write_text("x,y,z,dx,dy,dz,wavelength\n" + rows * (photons // 1000))
    return ["simulate", DETECTOR, "--input", folder / "a.csv", "-o", folder / "out.h5"]


def event(programs: Path, folder: Path, tracks: int) -> Arguments:
    subprocess.run([programs / "example_make_event", folder / "a.csv", str(tracks)], check=True)
    return [
        "seed",
        folder / "a.csv",
        "--config",
        EXAMPLES / "seeding" / "cuts.toml",
        "-o",
        folder / "out.csv",
    ]


def scan(compression: str | None, folder: Path, rows: int) -> Arguments:
    frame = np.random.default_rng(0).poisson(5000, (rows, 256)).astype("u2")
    with h5py.File(folder / "a.h5", "w") as file:
        data = file.create_dataset(
            "exchange/data", (400, rows, 256), "u2", chunks=(1, rows, 256), compression=compression
        )
        for index in range(len(data)):
            data[index] = frame
        file["exchange/data_white"] = 2 * frame[None]
    return ["reconstruct", folder / "a.h5", "--angle-range", 180, "--center", 128, "-o", folder / "out.h5"]


def measure(command: Arguments) -> str:
    # GNU time starts small; a child of this process would count this one's memory as its own.
    timed = ["/usr/bin/time", "-f", "%U %S %M", *map(str, command), "--backend", "openmp"]
    result = subprocess.run(
        timed, env=os.environ | {"OMP_NUM_THREADS": "1"}, capture_output=True, text=True, check=True
    )
    user, system, kilobytes = map(float, result.stderr.split()[-3:])
    return f"{user + system:.2f} s, {kilobytes / 1000:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the build's bin folder")
    programs = parser.parse_args().programs
    jobs: list[tuple[str, Callable[[Path, int], Arguments], int]] = [
        ("triangles in an STL file", mesh, 200_000),
        ("placements in a table", placements, 20_000),
        ("photons from a flash", flash, 1_000_000),
        ("photons in a table", photon_table, 200_000),
        ("tracks to seed", partial(event, programs), 2_000),
        ("rows of a scan", partial(scan, None), 64),
        ("rows of a gzipped scan", partial(scan, "gzip"), 64),
    ]
    for name, prepare, usual in jobs:
        with tempfile.TemporaryDirectory() as folder:
            costs = [
                measure([programs / "kodet", *prepare(Path(folder), size)]) for size in (usual, 10 * usual)
            ]
        print(f"| {usual:,} {name} | {costs[0]} | {costs[1]} |", flush=True)


if __name__ == "__main__":
    main()
