"""What the tests of `kodet seed` share."""

import csv
import gzip
import tempfile

from kodet_testing import EXAMPLES, run

POINTS = EXAMPLES / "seeding" / "points.csv"
CUTS = EXAMPLES / "seeding" / "cuts.toml"


def seed_backends():
    """Every back end that the program does not say it lacks."""
    with tempfile.TemporaryDirectory() as folder:
        trial = run("seed", POINTS, "-o", f"{folder}/seeds.csv", "--backend", "cuda")
    return ["openmp"] if "there is no back end" in trial.stderr else ["openmp", "cuda"]


def read_rows(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        return list(csv.DictReader(file))
