"""The command line."""

import argparse
import gc
import sys
from pathlib import Path

from . import GdmlError, convert


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m kodet.gdml", description="Converts GDML into a kodet scene.")
    parser.add_argument("gdml", type=Path, help="the GDML file, which may be gzipped")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="SCENE.toml")
    parser.add_argument(
        "--sensitive",
        action="append",
        default=[],
        metavar="NAME",
        help="a logical or physical volume whose copies are channels, in place of those marked SensDet; "
        "it may hold * and ?, and be repeated",
    )
    parser.add_argument(
        "--without",
        action="append",
        default=[],
        metavar="NAME",
        help="an optical surface, property or logical volume to leave out; it may be repeated",
    )
    parser.add_argument(
        "--segments",
        type=int,
        metavar="N",
        help="flat faces to a full circle (default: 120, or more if a solid's volume needs it)",
    )
    parser.add_argument(
        "--exponential-wls",
        action="store_true",
        help="delay re-emission exponentially; by default it takes exactly WLSTIMECONSTANT, as in Geant4",
    )
    return parser.parse_args()


def main() -> int:
    given = parse_arguments()
    gc.disable()  # It would walk a large file's millions of elements again and again.
    try:
        report = convert(
            given.gdml,
            given.output,
            sensitive=given.sensitive,
            without=given.without,
            segments=given.segments,
            exponential_wls=given.exponential_wls,
        )
    except (GdmlError, OSError) as error:
        print(f"kodet.gdml: {error}", file=sys.stderr)
        return 2 if isinstance(error, GdmlError) else 1
    except ImportError as error:
        print(f"kodet.gdml: {error}; this file needs `pip install 'kodet[gdml]'`", file=sys.stderr)
        return 1
    for note in report.notes:
        print(f"note: {note}", file=sys.stderr)
    print(
        f"{given.output}: {report.placements} placed volumes, {report.channels} channels, "
        f"{report.meshes} meshes with {report.triangles} triangles"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
