"""Placements, repeats, and which surface and medium a photon meets."""

from math import pi

import numpy as np
from gdml_testing import (
    FLAGS,
    GdmlTest,
    border,
    box,
    flat,
    material,
    place,
    ref,
    skin,
    tag,
    tube,
    vector,
    volume,
)
from kodet.gdml import GdmlError
from numpy.testing import assert_allclose


def replica(name, axis, number, width, offset=0, unit="mm"):
    rule = (
        tag("direction", **{axis: 1}),
        tag("width", value=width, unit=unit),
        tag("offset", value=offset, unit=unit),
    )
    return tag("replicavol", ref("volumeref", name), tag("replicate_along_axis", *rule), number=number)


def loop(variable, first, last, *children):
    return tag("loop", *children, **{"for": variable, "from": first, "to": last, "step": 1})


class Placements(GdmlTest):
    def cells(self, mother, repeat, cell=None):
        structure = volume("cell") + volume("mother", repeat) + volume("world", place("mother"))
        self.convert(mother + (cell or box("cell", 1)), structure, sensitive=["cell"])
        return self.positions()

    def test_nested_turned_and_mirrored(self):
        structure = (
            volume("cell")
            + tag("assembly", place("cell", (1, 2, 3)), name="group")
            + volume("mother", place("group", (10, 0, 0)))
            + volume(
                "world",
                place("mother", (0, 0, 100), (0, 0, 90), name="a"),
                place("mother", (0, 0, -100), scale=(1, 1, -1), name="b"),
            )
            + skin("cell", "sensor")
        )
        self.assertEqual(self.convert(box("cell", 1) + box("mother", 50), structure).placements, 5)
        assert_allclose(self.positions(), [(2, -11, 103), (11, 2, -103)])
        self.assertEqual(
            self.fates([(2.1, -11, 0), (11.1, 2, 0)], [(0, 0, 1), (0, 0, -1)]),
            ["/a:0/cell_pv:0", "/b:0/cell_pv:0"],
        )

    def test_replicas(self):
        assert_allclose(self.cells(box("mother", 1, 3, 1), replica("cell", "y", 3, 1))[:, 1], [-1, 0, 1])
        self.cells(tube("mother", 0, 6, 1), replica("cell", "rho", 3, 2), tube("cell", 0, 2, 1))
        assert_allclose(
            [float(row["cubic_volume"]) for row in self.table("volumes")[2:]],
            pi * np.array([4, 12, 20]),
            1e-3,
        )

    def test_divisions(self):
        def division(axis, unit="mm", **rule):
            return tag("divisionvol", ref("volumeref", "cell"), axis=axis, unit=unit, **rule)

        assert_allclose(self.cells(box("mother", 10), division("kXAxis", width=4, offset=1))[:, 0], [-2, 2])
        cone = tag("cone", name="mother", rmin1=1, rmax1=2, rmax2=5, z=6, deltaphi=2)
        for rule in division("kZAxis", number=3), division("kPhi", "rad", number=3):
            self.assertEqual(len(self.cells(cone, rule)), 3)
            assert_allclose(self.cubic_volume("cell"), self.cubic_volume("mother"))
        with self.assertRaisesRegex(GdmlError, "'mother': a division of this cone along rho"):
            self.cells(cone, division("kRho", number=2))

    def test_parameterised(self):
        copies = [
            tag(
                "parameters",
                vector("position", (5 * i, 0, 0)),
                tag("tube_dimensions", OutR=i, hz=2, DeltaPhi=2 * pi),
            )
            for i in (1, 2)
        ]
        repeat = tag("paramvol", ref("volumeref", "cell"), tag("parameterised_position_size", *copies))
        assert_allclose(self.cells(box("mother", 50), repeat, tube("cell", 0, 1, 1))[:, 0], [5, 10])
        assert_allclose(self.cubic_volume("cell"), 10 * pi, 1e-3)

    def test_many_tubes_with_a_border_each_are_one_solid(self):
        tubes = loop("i", 1, 50, loop("j", 1, 40, place("tube", ("3*i", "3*j", 0), name="tube[i,j]")))
        borders = loop("i", 1, 50, loop("j", 1, 40, border("tank_pv", "tube[i,j]", "sensor")))
        report = self.convert(
            tube("tube", 0, 1, 1) + box("tank", 400),
            volume("tube") + volume("tank", tubes) + volume("world", place("tank")) + borders,
        )
        self.assertEqual((report.placements, report.channels, len(self.written()["solids"])), (2002, 2000, 3))
        self.assertEqual(self.fates((30.1, 9.2, 5), (0, 0, -1)), ["/tank_pv:0/tube_9_2:0"])

    def test_a_sensitive_volume_gets_the_hits_of_its_daughters(self):
        structure = (
            volume("cathode")
            + volume("tube", place("cathode"))
            + volume(
                "world",
                place("tube", name="a"),
                place("tube", (9, 0, 0), name="b"),
                place("tube", (18, 0, 0), name="spare"),
            )
            + skin("cathode", "sensor")
        )
        self.convert(box("cathode", 1) + box("tube", 2), structure, sensitive=["[ab]"])
        self.assertEqual(
            self.fates([(x, 0.2, 5) for x in (0.1, 9.1, 18.1)], (0, 0, -1)), ["/a:0", "/b:0", "detected"]
        )
        self.assert_not_converted(
            "no placed volume is named 'tub'",
            box("cathode", 1) + box("tube", 2),
            structure,
            sensitive=["tub"],
        )


class Boundaries(GdmlTest):
    def crystals(self, shift):
        """Two wrapped crystals, each with a border to its own sensor at x = 5."""
        placed = [
            place("crystal", (0, 2 * i, 0), name=f"c{i}")
            + place("sipm", (5.5, 2 * i + shift, 0), name=f"s{i}")
            for i in (0, 1)
        ]
        borders = [border(f"c{i}", f"s{i}", "sensor") + border(f"c{i}", "hall_pv", "black") for i in (0, 1)]
        self.convert(
            box("crystal", 10, 2, 2) + box("sipm", 1, 2, 2) + box("hall", 50),
            volume("crystal")
            + volume("sipm")
            + volume("hall", *placed)
            + volume("world", place("hall"))
            + "".join(borders),
        )

    def test_borders_between_neighbours(self):
        self.crystals(0)
        self.assertEqual(len(self.written()["solids"]), 4)
        self.assertEqual(
            self.fates([(0, 2.1, 0.3), (0, 2.1, 0.3), (9, 2.1, 0.3)], [(1, 0, 0), (0, -1, 0), (-1, 0, 0)]),
            ["/hall_pv:0/s1:0", "surface_absorbed", "surface_absorbed"],
        )

    def test_a_neighbour_with_no_border_gets_none(self):
        self.crystals(0.5)
        self.assertEqual(
            self.fates([(0, 1.2, 0.3), (0, 2.1, 0.3)], (1, 0, 0)), ["escaped", "/hall_pv:0/s1:0"]
        )

    def test_round_faces_touch_however_they_are_turned(self):
        """Seven wedges fill a black pipe, whose skin no photon may meet."""
        structure = (
            volume("wedge", material="clear")
            + volume("pipe", replica("wedge", "phi", 7, 360 / 7, 10, "deg"), material="G4_Fe")
            + volume("sleeve")
            + volume("world", place("pipe", turn=(180, 0, 11)), place("sleeve"))
            + skin("pipe", "black")
            + skin("sleeve", "sensor")
        )
        self.convert(
            tube("wedge", 0, 9, 5, 360 / 7) + tube("pipe", 0, 9, 5) + tube("sleeve", 9, 10, 5),
            structure,
            material("clear", RINDEX=flat(1)),
        )
        angles = np.linspace(0, 2 * pi, 500)
        self.assertEqual(
            set(self.fates((1, 2, 0.3), np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1))),
            {"/sleeve_pv:0"},
        )
        self.succeed("check", self.scene, "--rays", 20000)

    def test_a_flush_daughter_meets_its_mothers_neighbour(self):
        structure = (
            volume("core", material="glass")
            + volume("case", place("core", (4, 0, 0)), material="G4_Fe")
            + volume("window", material="glass")
            + volume("world", place("case"), place("window", (6, 0, 0)))
        )
        self.convert(box("core", 2) + box("case", 10) + box("window", 2, 5, 5), structure)
        photons = self.shoot(np.tile((4, 0.1, 0.2), (4000, 1)), (1, 0, 0))
        self.assertAlmostEqual(np.mean(photons["flags"] & FLAGS["escaped"] > 0), 0.96, delta=0.014)
        self.assertEqual(set(np.round(photons["position"][:, 0], 5)), {3, 500})

    def test_a_coat_too_thin_to_act_is_refused(self):
        arguments = (
            box("core", 99.99998) + box("coat", 100),
            volume("core")
            + volume("coat", place("core"))
            + volume("world", place("coat"))
            + skin("coat", "black"),
        )
        self.assert_not_converted("'coat': a layer of 1e-05 mm", *arguments)
        self.assertEqual(self.convert(*arguments, without=["thin-layers"]).placements, 3)
