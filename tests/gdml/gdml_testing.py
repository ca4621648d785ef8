"""Small GDML files, and what the converter and the simulation make of them."""

import csv
import tomllib

import h5py
import numpy as np
from kodet.gdml import GdmlError, convert
from kodet_testing import CommandTest

FLAGS = {"detected": 1, "bulk_absorbed": 2, "surface_absorbed": 4, "escaped": 8, "unfinished": 16}


def tag(kind, /, *children, **attributes):
    pairs = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return f"<{kind} {pairs}>{''.join(children)}</{kind}>\n"


def ref(kind, name):
    return tag(kind, ref=name)


def vector(kind, values, **more):
    return tag(kind, **dict(zip("xyz", values, strict=True)), **more)


def box(name, x, y=None, z=None):
    return tag("box", name=name, x=x, y=y or x, z=z or x)


def tube(name, rmin, rmax, z, deltaphi=360, startphi=0):
    return tag(
        "tube", name=name, rmin=rmin, rmax=rmax, z=z, startphi=startphi, deltaphi=deltaphi, aunit="deg"
    )


def volume(name, *children, material="air", solid=None):
    return tag("volume", ref("materialref", material), ref("solidref", solid or name), *children, name=name)


def place(volume, at=(0, 0, 0), turn=(0, 0, 0), scale=(1, 1, 1), name=None):
    moves = vector("position", at), vector("rotation", turn, unit="deg"), vector("scale", scale)
    return tag("physvol", ref("volumeref", volume), *moves, name=name or volume + "_pv")


def skin(volume, surface):
    return tag("skinsurface", ref("volumeref", volume), surfaceproperty=surface)


def border(left, entered, surface):
    return tag("bordersurface", ref("physvolref", left), ref("physvolref", entered), surfaceproperty=surface)


def with_properties(kind, name, properties, **attributes):
    """A list is a table of energies in eV and values. The matrices come first, in a <define> of their own."""
    matrices = [
        tag("matrix", name=name + key, coldim=2, values=" ".join(f"{e}*eV {v}" for e, v in value))
        if isinstance(value, list)
        else tag("matrix", name=name + key, coldim=1, values=value)
        for key, value in properties.items()
    ]
    references = [tag("property", name=key, ref=name + key) for key in properties]
    return tag("define", *matrices) + tag(kind, *references, name=name, **attributes)


def material(name, **properties):
    return with_properties("material", name, properties)


def surface(name, model="unified", finish="polished", kind="dielectric_metal", value=0, **properties):
    return with_properties(
        "opticalsurface", name, properties, model=model, finish=finish, type=kind, value=value
    )


def flat(value):
    return [(1, value), (6, value)]


def document(solids, structure, materials="", define=""):
    """The world is a 1 m box of air. `structure` must define the volume "world"."""
    known = material("air", RINDEX=flat(1)) + material("glass", RINDEX=flat(1.5))
    surfaces = surface("sensor", REFLECTIVITY=flat(0), EFFICIENCY=flat(1)) + surface(
        "black", REFLECTIVITY=flat(0)
    )
    return tag(
        "gdml",
        tag("define", define),
        tag("materials", known, materials),
        tag("solids", box("world", 1000), surfaces, solids),
        tag("structure", structure),
        tag("setup", ref("world", "world"), name="Default"),
    )


def alone(solids, material="glass"):
    """The solid "part" and nothing else."""
    return solids, volume("part", material=material) + volume("world", place("part"))


class GdmlTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.gdml, self.scene = self.folder / "detector.gdml", self.folder / "scene.toml"

    def convert(self, solids, structure, materials="", define="", **options):
        self.gdml.write_text(document(solids, structure, materials, define))
        return convert(self.gdml, self.scene, **options)

    def assert_not_converted(self, words, *arguments, **options):
        with self.assertRaises(GdmlError) as raised:
            self.convert(*arguments, **options)
        self.assertIn(words, str(raised.exception))

    def written(self):
        return tomllib.loads(self.scene.read_text())

    def table(self, name):
        with open(self.folder / f"scene.{name}.csv", newline="") as file:
            return list(csv.DictReader(file))

    def cubic_volume(self, name):
        """Of all its copies."""
        return sum(
            int(row["placements"]) * float(row["cubic_volume"])
            for row in self.table("volumes")
            if row["volume"] == name
        )

    def positions(self):
        return np.array([[float(row[axis]) for axis in "xyz"] for row in self.table("channels")])

    def shoot(self, starts, directions):
        """The final states of photons of 400 nm."""
        starts, directions = np.broadcast_arrays(np.atleast_2d(starts), directions)
        with h5py.File(self.folder / "photons.h5", "w") as file:
            file["photons/position"], file["photons/direction"] = (
                starts.astype(float),
                directions.astype(float),
            )
            file["photons/wavelength"] = np.full(len(starts), 400.0)
        output = self.folder / "events.h5"
        self.succeed(
            "simulate", self.scene, "--input", self.folder / "photons.h5", "--save-photons", "-o", output
        )
        with h5py.File(output) as file:
            return {name: column[:] for name, column in file["photons"].items()}

    def fates(self, starts, directions):
        """For each photon its channel's path, or its fate if it was not detected."""
        photons, channels = self.shoot(starts, directions), self.table("channels")
        return [
            channels[channel]["path"]
            if channel >= 0
            else next(name for name, bit in FLAGS.items() if flags & bit)
            for channel, flags in zip(photons["channel"], photons["flags"], strict=True)
        ]
