"""Each kind of solid has its closed form's volume, and lies where Geant4 puts it."""

from math import cos, pi, sin, tan

import numpy as np
from gdml_testing import GdmlTest, alone, box, ref, tag, tube, vector


def part(kind, *children, **sizes):
    return tag(kind, *children, name="part", **sizes)


def rows(kind, names, *values):
    return "".join(tag(kind, **dict(zip(names.split(), row, strict=True))) for row in values)


def boolean(kind, first, second, at=(0, 0, 0), turn=(0, 0, 0), name="part"):
    return tag(
        kind,
        ref("first", first),
        ref("second", second),
        vector("position", at),
        vector("rotation", turn, unit="deg"),
        name=name,
    )


def arb8(*corners):
    return part(
        "arb8",
        dz=5,
        **{
            f"v{i + 1}{axis}": c
            for i, corner in enumerate(corners)
            for axis, c in zip("xy", corner, strict=True)
        },
    )


PLANES = rows("zplane", "rmin rmax z", (1, 3, 0), (1, 3, 2), (0, 5, 2), (0, 5, 3))
CORNERS = rows("rzpoint", "r z", (1, 0), (4, 0), (1, 3))
SQUARE = [(-1, -1), (-1, 1), (1, 1), (1, -1)]
POINTS = tag(
    "define",
    *(
        vector("position", p, name=f"p{i}")
        for i, p in enumerate([(0, 0, 0), (2, 0, 0), (2, 3, 0), (0, 3, 0), (0, 0, 4)])
    ),
)
PYRAMID = rows("quadrangular", "vertex1 vertex2 vertex3 vertex4", ("p3", "p2", "p1", "p0")) + rows(
    "triangular", "vertex1 vertex2 vertex3", *((f"p{i}", f"p{(i + 1) % 4}", "p4") for i in range(4))
)
TRAP = dict(z=6, y1=2, x1=3, x2=5, y2=2, x3=3, x4=5)

VOLUMES = [
    (part("box", x=1, y=2, z=3, lunit="cm"), 6000),
    (part("trd", x1=2, x2=0, y1=2, y2=0, z=3), 4),
    (part("para", x=1, y=2, z=3, alpha=0.3, theta=0.4, phi=0.5), 6),
    (part("trap", **TRAP, theta=0.2, phi=1, alpha1=0.1, alpha2=0.1), 48),
    (arb8(*SQUARE, *SQUARE[1:], SQUARE[0]), 40 * 2 / 3),
    (arb8(*SQUARE, *[(0, 0)] * 4), 40 / 3),
    (
        part(
            "xtru",
            rows("twoDimVertex", "x y", (0, 0), (0, 2), (1, 2), (1, 1), (2, 1), (2, 0), (1, 0)),
            rows("section", "zPosition xOffset scalingFactor", (0, 0, 1), (3, 7, 2)),
        ),
        21,
    ),
    (part("twistedbox", x=2, y=3, z=4, PhiTwist=1), 24),
    (part("twistedtrd", x1=2, x2=4, y1=3, y2=3, z=4, PhiTwist=-0.5), 36),
    (part("twistedtrap", **TRAP, PhiTwist=0.5, Theta=0.2, Phi=1, Alph=0.1), 48),
    (
        part("twistedtubs", endinnerrad=1, endouterrad=2, zlen=4, phi=1.5, twistedangle=1),
        1.5 / 2 * 3 * 4 * (cos(0.5) ** 2 + sin(0.5) ** 2 / 3),
    ),
    (tube("part", 1, 2, 3), 9 * pi),
    (tube("part", 0, 2, 3, 250, -17), 12 * pi * 250 / 360),
    (part("cutTube", rmax=1, z=6, deltaphi="2*pi", lowX=0.6, lowZ=-0.8, highY=0.6, highZ=0.8), 6 * pi),
    (part("cone", rmin1=1, rmax1=2, rmax2=0, z=3, deltaphi=1), 1.5),
    (part("orb", r=2), 32 / 3 * pi),
    (
        part("sphere", rmin=1, rmax=2, deltaphi=2, starttheta=0.3, deltatheta=1),
        14 / 3 * (cos(0.3) - cos(1.3)),
    ),
    (part("sphere", rmax=1, deltaphi=7, starttheta=2, deltatheta=4), 2 / 3 * pi * (cos(2) + 1)),
    (part("torus", rmin=1, rmax=2, rtor=5, deltaphi=1), 15 * pi),
    (part("polycone", PLANES, deltaphi=pi), 41 * pi / 2),
    (part("polyhedra", PLANES, deltaphi=2 * pi, numsides=6), 41 * 6 * tan(pi / 6)),
    (part("genericPolycone", CORNERS, deltaphi=1), 9),
    (part("genericPolyhedra", CORNERS, deltaphi=2, numsides=2), 18 * sin(1)),
    (part("eltube", dx=1, dy=2, dz=3), 12 * pi),
    (part("ellipsoid", ax=1, by=2, cz=3), 8 * pi),
    (part("ellipsoid", ax=1, by=2, cz=3, zcut1=2.9, zcut2=9), 6 * pi * (1 / 30) ** 2 * (3 - 1 / 30) / 3),
    (part("elcone", dx=0.5, dy=2, zmax=2, zcut=1), 26 / 3 * pi),
    (part("paraboloid", rlo=0, rhi=2, dz=3), 12 * pi),
    (part("hype", rmin=1, rmax=2, outst=pi / 4, z=6), 36 * pi),
    (POINTS + part("tet", vertex1="p0", vertex2="p3", vertex3="p1", vertex4="p4"), 4),
    (POINTS + part("tessellated", PYRAMID), 8),
    (box("a", 2) + part("scaledSolid", ref("solidref", "a"), vector("scale", (1, -2, 3))), 48),
    (box("a", 4) + tube("b", 0, 1, 4) + boolean("subtraction", "a", "b"), 64 - 4 * pi),
    (tube("a", 0, 1, 4) + boolean("intersection", "a", "a", turn=(90, 0, 0)), 16 / 3),
    (box("a", 2) + boolean("union", "a", "a", (2, 2, 0)), 16),
    (
        box("a", 2)
        + part(
            "multiUnion",
            *(tag("multiUnionNode", ref("solid", "a"), vector("position", (x, 0, 0))) for x in (0, 1, 5)),
        ),
        20,
    ),
    (
        box("a", 2)
        + tag("reflectedSolid", name="b", solid="a", sz=-1, dz=1)
        + boolean("subtraction", "a", "b"),
        4,
    ),
]


class Solids(GdmlTest):
    def test_volumes(self):
        for solids, expected in VOLUMES:
            with self.subTest(solids):
                self.convert(*alone(solids))
                self.assertAlmostEqual(self.cubic_volume("part") / expected, 1, delta=0.005)

    def first_hits(self, solids, starts, direction):
        self.convert(*alone(solids, "G4_Fe"))
        return self.shoot(starts, direction)["position"]

    def test_an_operands_rotation_turns_the_solid_itself(self):
        solids = box("a", 1) + box("bar", 20, 1, 1) + boolean("union", "a", "bar", turn=(0, 0, 45))
        np.testing.assert_allclose(
            self.first_hits(solids, [(5, 5.1, 9), (5, -5, 9)], (0, 0, -1))[:, 2], [0.5, -500]
        )

    def test_slanted_faces(self):
        cut = part("cutTube", rmax=3, z=6, deltaphi=7, lowZ=-1, highY=0.6, highZ=0.8)
        self.assertAlmostEqual(self.first_hits(cut, (0.1, 2, 9), (0, 0, -1))[0, 2], 1.5, places=5)
        para = part("para", x=2, y=4, z=6, alpha=0.3, theta=0.4, phi=0)
        self.assertAlmostEqual(
            self.first_hits(para, (9, 1, 2), (-1, 0, 0))[0, 0], 1 + tan(0.3) + 2 * tan(0.4), places=5
        )
        twisted = part("twistedbox", x=2, y=8, z=4, PhiTwist=1)
        self.assertAlmostEqual(
            self.first_hits(twisted, (9, 2, 1), (-1, 0, 0))[0, 0], (1 - 2 * sin(0.25)) / cos(0.25), places=2
        )

    def test_a_hole_whose_ends_are_flush_but_for_rounding_is_open(self):
        solids = box("a", 9, 9, 0.3) + box("b", 2, 2, "0.3-1e-15") + boolean("subtraction", "a", "b")
        self.assertAlmostEqual(self.first_hits(solids, (0.1, 0.2, 9), (0, 0, -1))[0, 2], -500)

    def test_a_long_chain_of_operations(self):
        chain = "".join(
            boolean("subtraction", f"s{i}", "b", (50, 0, 0), name=f"s{i + 1}") for i in range(1500)
        )
        self.convert(
            *alone(box("s0", 2) + box("b", 2) + chain + boolean("subtraction", "s1500", "b", (1, 0, 0)))
        )
        self.assertAlmostEqual(self.cubic_volume("part"), 4)

    def test_unsound_ones_are_refused_by_their_volumes_name(self):
        for solids, cause in [
            (tube("part", 3, 2, 1), "a tube's rmin is not below its rmax"),
            (box("part", -1), "a box's x is -1"),
            (part("blob"), "<blob> is no solid of GDML"),
            (POINTS + part("tessellated", PYRAMID.split("\n", 1)[1]), "its facets leave a hole"),
            (box("a", 1) + boolean("intersection", "a", "a", (5, 0, 0)), "its solid is empty"),
            (box("part", 400, 400, 1e-5), "a layer of 1e-05 mm is too thin"),
        ]:
            self.assert_not_converted(f"the volume 'part': {cause}", *alone(solids))
