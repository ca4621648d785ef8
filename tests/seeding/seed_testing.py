"""What the tests of `kodet seed` share."""

import csv
import gzip

from kodet_testing import EXAMPLES

POINTS = EXAMPLES / "seeding" / "points.csv"
CUTS = EXAMPLES / "seeding" / "cuts.toml"


def read_rows(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        return list(csv.DictReader(file))
