#!/usr/bin/env python3
"""Time `kodet reconstruct` from file to file, beside a plain read and write of as many bytes.

python3 bench/tomo_files.py build/bin/kodet FOLDER [--size 2048] [--rows 512] [-- OPTIONS OF reconstruct]
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

BLOCK_BYTES = 64 << 20


def write_scan(path: Path, size: int, rows: int) -> None:
    """`size` projections of 16-bit noise, each `rows` by `size`."""
    frame = np.random.default_rng(1).integers(5000, 20000, (rows, size), np.uint16)
    with h5py.File(path, "w") as file:
        file["exchange/theta"] = np.linspace(0, 180, size, endpoint=False)
        file["exchange/data_dark"] = np.full((20, rows, size), 100, np.uint16)
        file["exchange/data_white"] = np.full((20, rows, size), 21000, np.uint16)
        data = file.create_dataset("exchange/data", (size, rows, size), np.uint16)
        for i in range(size):
            data[i] = np.roll(frame, i)


def time_plain_copy(scan: Path, output: Path, output_bytes: int) -> tuple[float, float]:
    block = bytearray(BLOCK_BYTES)
    start = time.perf_counter()
    with scan.open("rb", buffering=0) as file:
        while file.readinto(block):
            pass
    middle = time.perf_counter()
    with output.open("wb") as file:
        for first in range(0, output_bytes, BLOCK_BYTES):
            file.write(memoryview(block)[: output_bytes - first])
    return middle - start, time.perf_counter() - middle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kodet")
    parser.add_argument("folder")
    parser.add_argument("options", nargs="*")
    parser.add_argument("--size", type=int, default=2048)
    parser.add_argument("--rows", type=int, default=512)
    parser.add_argument("--repeats", type=int, default=2)
    given = parser.parse_intermixed_args()

    with tempfile.TemporaryDirectory(dir=given.folder) as folder:
        scan, volume = Path(folder, "scan.h5"), Path(folder, "volume.h5")
        write_scan(scan, given.size, given.rows)
        for _ in range(given.repeats):
            reading, writing = time_plain_copy(scan, volume, 4 * given.rows * given.size**2)
            volume.unlink()
            start = time.perf_counter()
            subprocess.run([given.kodet, "reconstruct", scan, "-o", volume, *given.options], check=True)
            seconds = time.perf_counter() - start
            volume.unlink()
            print(
                f"kodet {seconds:.2f} s; only reading {reading:.2f} s, only writing {writing:.2f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
