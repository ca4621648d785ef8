"""Times each feature through the Python module, beside the same work in C++.

PYTHONPATH=build/python python3 bench/python_width.py build/bin/kodet_python_floor
"""

import argparse
import statistics
import subprocess
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import kodet
from kodet import seeding, tomo

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
SPHERE = EXAMPLES / "detector/sphere.toml"

# For each feature: whether its arrays may be on the GPU, a tiny size if any, and large ones by back end.
FEATURES = {
    "scene": (False, 1, 1, 1),
    "flash": (True, 100, 10**6, 10**7),
    "events": (True, 10, 10**4, 10**5),
    "photons": (True, 100, 10**6, 10**7),
    "steps": (False, 10, 10**4, 10**5),
    "histograms": (False, 1, 1000, 10**4),
    "densities": (False, 1, 1000, 10**4),
    "likelihood": (False, 1, 1000, 10**4),
    "map": (False, 1, 6, 8),
    "fit": (False, 0, 5000, 5000),
    "render": (False, 64, 1280, 3840),
    "seeds": (True, 20, 10**4, 10**4),
    "dublets": (True, 20, 10**4, 10**4),
    "prepare": (True, 100, 1001, 2048),
    "exact": (True, 100, 1001, 2048),
    "fast": (True, 100, 1001, 2048),
    "project": (True, 100, 512, 1001),
    "sirt": (True, 100, 512, 1001),
    "cgls": (True, 100, 512, 1001),
}

Work = Callable[[], object]


def optics_work(feature: str, size: int, backend: Any, library: Any) -> Work:
    scene = kodet.load_scene(SPHERE)
    simulation = kodet.Simulation(scene, backend=backend)
    move, start = import_module(library).asarray, (1000, 0, 500)
    if feature == "photons":
        directions = np.random.default_rng(1).standard_normal((size, 3), np.float32)
        arrays = np.full((size, 3), start, np.float32), directions, np.full(size, 420, np.float32)
        photons = kodet.Photons(*map(move, arrays))
        return lambda: simulation.simulate(photons)
    if feature == "steps":
        starts = np.full((size, 3), start, np.float64)
        steps = kodet.Steps(starts, starts + (0, 0, 1), time=0, beta=1, charge=1)
        return lambda: simulation.simulate(steps)
    event = simulation.simulate(photons=size if feature == "fit" else 1000)[0]
    if feature == "fit":
        fitter = kodet.Fitter(scene, photons=size, effort=0.05, backend=backend)
        return lambda: fitter.fit(event)
    if feature == "render":
        viewer = kodet.Viewer(scene, backend=backend)
        return lambda: viewer.render(event, size=(size, size * 9 // 16), samples=1, color_bar=False)
    light: dict[str, Any] = {"photons": 1000, "events": size}
    box: dict[str, Any] = {"low": [-2000] * 3, "high": [2000] * 3, "longest_time": 100}
    works: dict[str, Work] = {
        "scene": lambda: kodet.Simulation(kodet.load_scene(SPHERE), backend=backend),
        "flash": lambda: simulation.simulate(photons=size, arrays=library),
        "events": lambda: simulation.simulate(photons=100, events=size, arrays=library),
        "histograms": lambda: simulation.histograms(time_range=(0, 100), **light),
        "densities": lambda: simulation.densities(event, time_range=(0, 100), **light),
        "likelihood": lambda: simulation.likelihood(event, **light),
        "map": lambda: simulation.optical_map(photons=1000, grid=(size, size, size), **box),
    }
    return works[feature]


def work_for(feature: str, size: int, backend: Any, library: str) -> Work:
    module = import_module(library)
    if feature in ("seeds", "dublets"):
        seeder = seeding.Seeder(EXAMPLES / "seeding/cuts.toml", backend=backend)
        points = module.asarray(seeding.generate_event(size).points)
        return lambda: seeder.find(points) if feature == "seeds" else seeder.count(points)
    slices = 1 if size < 500 else 32 if backend == "cuda" else 8
    if feature == "prepare":
        counts = module.full((size, slices, size), 1000, "uint16")
        return lambda: tomo.prepare(counts, counts[0], rings=5, backend=backend)
    if feature not in ("exact", "fast", "project", "sirt", "cgls"):
        return optics_work(feature, size, backend, library)
    options: dict[str, Any] = {"method": "exact" if feature == "project" else feature, "backend": backend}
    options["iterations"] = 2 if feature in ("sirt", "cgls") else None
    plan = tomo.Reconstructor(np.arange(size) * np.pi / size, size, size / 2, **options)
    images = module.full((slices, size, size), 0.5, "float32")
    return lambda: plan.project(images) if feature == "project" else plan.reconstruct(images)


def median_seconds(work: Work, least: float, clock: Callable[[], float]) -> float:
    work()
    times: list[float] = []
    while not times or sum(times) < least:
        start = clock()
        work()
        times.append(clock() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("floor", help="the program kodet_python_floor")
    parser.add_argument("--features", nargs="+", default=list(FEATURES), choices=list(FEATURES))
    parser.add_argument("--backends", nargs="+", default=list(kodet.backends()))
    parser.add_argument("--seconds", type=float, default=0.2, help="for which to repeat each case")
    parser.add_argument("--tiny", action="store_true", help="leave out the large sizes")
    parser.add_argument(
        "--cpu-time", action="store_true", help="in place of the wall clock, for a busy machine"
    )
    given = parser.parse_args()

    command = [
        given.floor,
        str(EXAMPLES),
        str(given.seconds),
        "cpu" if given.cpu_time else "wall",
        "--kokkos-disable-warnings",
    ]
    clock = time.process_time if given.cpu_time else time.perf_counter
    print(f"{'feature':12}{'size':>10} {'back end':9}{'arrays':7}{'Python ms':>11}{'C++ ms':>11}{'ratio':>7}")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as floor:
        assert floor.stdin and floor.stdout
        floor.stdout.readline()  # Its start-up would hold up the first case's calls to the GPU's driver.
        for backend in given.backends:
            for feature in given.features:
                on_gpu, tiny, *large = FEATURES[feature]
                for size in sorted({tiny, tiny if given.tiny else large[backend == "cuda"]} - {0}):
                    for library in ["numpy", "cupy"] if on_gpu and backend == "cuda" else ["numpy"]:
                        ours = median_seconds(work_for(feature, size, backend, library), given.seconds, clock)
                        print(feature, size, backend, int(library == "cupy"), file=floor.stdin, flush=True)
                        theirs = float(floor.stdout.readline())
                        figures = f"{1e3 * ours:11.3f}{1e3 * theirs:11.3f}{ours / theirs:7.2f}"
                        print(f"{feature:12}{size:10} {backend:9}{library:7}{figures}", flush=True)


if __name__ == "__main__":
    main()
