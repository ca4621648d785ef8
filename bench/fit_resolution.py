"""Fits flashes at random places and times with `kodet fit`, which sees only their readouts."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def directions(random: np.random.Generator, count: int) -> Array:
    vectors = random.normal(size=(count, 3))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def write_flashes(path: Path, options: argparse.Namespace) -> Array:
    """Returns each event's x, y, z and t."""
    random = np.random.default_rng(options.seed)
    events, photons = options.events, options.photons
    positions = options.radius * np.cbrt(random.random((events, 1))) * directions(random, events)
    times = random.uniform(-500, 500, events)
    with h5py.File(path, "w") as file:
        file["photons/event"] = np.repeat(np.arange(events), photons)
        file["photons/position"] = np.repeat(positions, photons, axis=0)
        file["photons/time"] = np.repeat(times, photons)
        file["photons/direction"] = directions(random, events * photons)
        shortest, longest = options.wavelengths
        file["photons/wavelength"] = random.uniform(shortest, longest, events * photons)
    return np.column_stack([positions, times])


def fit(options: argparse.Namespace) -> tuple[Array, Array, Array, float]:
    """Returns the converged events' truth, residuals and errors, and the seconds for each event."""
    with tempfile.TemporaryDirectory() as name:
        photons, events, fits = (Path(name) / file for file in ("photons.h5", "events.h5", "fits.csv"))
        truth = write_flashes(photons, options)
        common = [options.scene, "--backend", options.backend]
        subprocess.run([options.kodet, "simulate", *common, "--input", photons, "-o", events], check=True)
        start = time.monotonic()
        subprocess.run(
            [options.kodet, "fit", *common, events, f"--photons={options.photons}", "-o", fits], check=True
        )
        seconds = (time.monotonic() - start) / options.events
        rows = np.genfromtxt(fits, delimiter=",", names=True, dtype=None, encoding="utf-8")
    good = rows["status"] == "converged"
    values = np.column_stack([rows[axis] for axis in "xyzt"])
    errors = np.column_stack([rows[f"sigma_{axis}"] for axis in "xyzt"])
    return truth[good], (values - truth)[good], errors[good], seconds


def radial(truth: Array, residuals: Array) -> Array:
    return np.asarray(np.sum(residuals[:, :3] * truth[:, :3], axis=1) / np.linalg.norm(truth[:, :3], axis=1))


def plot(truth: Array, residuals: Array, errors: Array, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 3.3), layout="constrained")
    spread, outward, pulls = figure.subplots(1, 3)
    for index, axis in enumerate("xyz"):
        spread.hist(residuals[:, index], np.linspace(-70, 70, 15), histtype="step", linewidth=1.5, label=axis)
    spread.set(xlabel="fitted − true (mm)", ylabel="events")
    spread.legend(frameon=False)
    outward.axhline(0, color="grey", linewidth=1)
    outward.plot(np.linalg.norm(truth[:, :3], axis=1) / 1000, radial(truth, residuals), ".")
    outward.set(xlabel="true radius (m)", ylabel="radial residual (mm)")
    pulls.hist(
        (residuals / errors).ravel(), np.linspace(-4, 4, 21), density=True, alpha=0.6, label="x, y, z, t"
    )
    line = np.linspace(-4, 4, 200)
    pulls.plot(line, np.exp(-(line**2) / 2) / np.sqrt(2 * np.pi), color="black", label="unit normal")
    pulls.set(xlabel="pull", ylabel="density")
    pulls.legend(frameon=False)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", help="its [source] must be isotropic, with the same wavelengths")
    parser.add_argument("--kodet", default="build/bin/kodet")
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("--events", type=int, default=100)
    parser.add_argument("--photons", type=int, default=50_000)
    parser.add_argument("--radius", type=float, default=10_000)
    parser.add_argument("--wavelengths", type=float, nargs=2, default=(350, 500))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, help="a picture to write, with matplotlib")
    options = parser.parse_args()

    truth, residuals, errors, seconds = fit(options)
    print(f"{len(truth)} of {options.events} converged, {seconds:.2f} s an event")
    for index, axis in enumerate("xyzt"):
        column, pull = residuals[:, index], (residuals / errors)[:, index]
        rms = np.sqrt(np.mean(column**2))
        print(f"{axis}: bias {column.mean():.3g}, RMS {rms:.3g}, pull width {pull.std():.2f}")
    outward = radial(truth, residuals)
    print(f"radial: bias {outward.mean():.3g} +- {outward.std() / np.sqrt(len(outward)):.2g}")
    if options.plot:
        plot(truth, residuals, errors, options.plot)


if __name__ == "__main__":
    main()
