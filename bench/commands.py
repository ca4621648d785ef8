#!/usr/bin/env python3
"""Times `kodet seed` and `kodet reconstruct` from file to file.

Each time stands beside its floor: the same command's time on a tiny input, which is its start-up, plus the
longer of a plain read and write of as many bytes, and the time in its kernels, which another run measures.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import h5py
import numpy as np

BLOCK_BYTES = 64 << 20
CUTS = Path(__file__).resolve().parents[1] / "examples/seeding/cuts.toml"
STIFF_CUTS = "minPt = 2000.0\nrMax = 200.0\nimpactMax = 2.0\ninteractionPointCut = true\n"


@dataclass
class Case:
    name: str
    write_input: Callable[[Path], None]
    options: list[str]


def write_scan(angles: int, rows: int, columns: int, path: Path, uneven: bool = False) -> None:
    """Projections of 16-bit noise."""
    random = np.random.default_rng(1)
    frame = random.integers(5000, 20000, (rows, columns), np.uint16)
    with h5py.File(path, "w") as file:
        file["exchange/theta"] = (
            random.uniform(0, 180, angles) if uneven else np.arange(angles) * 180 / angles
        )
        file["exchange/data_dark"] = np.full((20, rows, columns), 100, np.uint16)
        file["exchange/data_white"] = np.full((20, rows, columns), 21000, np.uint16)
        data = file.create_dataset("exchange/data", (angles, rows, columns), np.uint16)
        for i in range(angles):
            data[i] = np.roll(frame, i)


def write_event(generator: Path, points: int, path: Path) -> None:
    subprocess.run([generator, path, str(points // 5)], check=True, stdout=subprocess.DEVNULL)


def seed_cases(programs: Path, folder: Path, small: bool) -> list[Case]:
    stiff = folder / "stiff.toml"
    stiff.write_text(STIFF_CUTS)
    generator = programs / "example_make_event"
    return [
        Case(
            f"seed/{points}",
            partial(write_event, generator, 100 if small else points),
            ["--config", str(cuts)],
        )
        for points, cuts in ((100, CUTS), (10_000, CUTS), (100_000, CUTS), (600_000, stiff))
    ]


def reconstruct_cases(small: bool) -> list[Case]:
    def case(name: str, angles: int, rows: int, columns: int, options: str = "") -> Case:
        shape = (16, 4, 32) if small else (angles, rows, columns)
        return Case(
            f"reconstruct/{name}", partial(write_scan, *shape, uneven="uneven" in name), options.split()
        )

    steps = "--zingers 0.3 --rings 20 --paganin 100 --energy 20 --distance 50 --pixel-size 0.004"
    return [
        case("16", 16, 1, 16),
        case("100", 100, 100, 100),
        case("1001", 1001, 128, 1001),
        case("1001_fast", 1001, 128, 1001, "--method fast"),
        case("1001_prepared", 1001, 128, 1001, steps),
        case("1001_sweep", 1001, 8, 1001, "--sweep 5:25"),
        case("1001_uneven_sirt", 60, 32, 1001, "--method sirt --iterations 50"),
        case("1001_uneven_cgls", 60, 32, 1001, "--method cgls"),
        case("4096_few", 64, 16, 4096),
        case("2048", 2048, 512, 2048),
    ]


def plain_copy_seconds(source: Path, output: Path) -> float:
    """Reads the one, and writes as many bytes as the other holds."""
    output_bytes = output.stat().st_size
    output.unlink()
    block = bytearray(BLOCK_BYTES)
    start = time.perf_counter()
    with source.open("rb", buffering=0) as file:
        while file.readinto(block):
            pass
    with output.open("wb") as file:
        for first in range(0, output_bytes, BLOCK_BYTES):
            file.write(memoryview(block)[: output_bytes - first])
    return time.perf_counter() - start


def run(command: list[str | Path], output: Path, **environment: str) -> tuple[float, str]:
    """The command's seconds, and its messages."""
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    return time.perf_counter() - start, result.stderr


def kernel_seconds(command: list[str | Path], output: Path) -> float:
    clock = str(Path(command[0]).with_name("kodet_kernel_clock.so"))
    # Kokkos 3 reads the first name, and later ones the second.
    _, messages = run(command, output, KOKKOS_PROFILE_LIBRARY=clock, KOKKOS_TOOLS_LIBS=clock)
    return float(messages.rpartition("seconds in kernels:")[2])


def time_cases(cases: list[Case], suffix: str, folder: Path, given: argparse.Namespace) -> None:
    """The first case is the tiny one."""
    source, output = folder / f"input{suffix}", folder / f"output{suffix}"
    start_up = 0.0
    for case in cases:
        if case is not cases[0] and not re.search(given.filter, case.name):
            continue
        source.unlink(missing_ok=True)
        case.write_input(source)
        command = [given.kodet, case.name.split("/")[0], source, "-o", output, *case.options, *given.options]
        seconds = min(run(command, output)[0] for _ in range(given.repetitions + (case is cases[0])))
        kernels = kernel_seconds(command, output)
        if case is cases[0]:
            start_up = seconds - kernels
        copy = plain_copy_seconds(source, output)
        parts = f"plain files {copy:5.2f} s, kernels {kernels:5.2f} s"
        print(
            f"{case.name:30} {seconds:6.2f} s; {parts}; gap {seconds / (start_up + max(copy, kernels)):.1f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kodet", type=Path, help="the program, in the folder that it was built in")
    parser.add_argument("options", nargs="*", help="for both commands, after --")
    parser.add_argument("--folder", help="for up to 13 GB of files (default: the temporary folder)")
    parser.add_argument("--filter", default="", help="a regular expression for the cases' names")
    parser.add_argument("--repetitions", type=int, default=2)
    parser.add_argument("--small", action="store_true", help="tiny inputs, to show that the cases work")
    given = parser.parse_intermixed_args()
    given.kodet = given.kodet.absolute()
    with tempfile.TemporaryDirectory(dir=given.folder) as name:
        folder = Path(name)
        time_cases(seed_cases(given.kodet.parent, folder, given.small), ".csv", folder, given)
        time_cases(reconstruct_cases(given.small), ".h5", folder, given)


if __name__ == "__main__":
    main()
