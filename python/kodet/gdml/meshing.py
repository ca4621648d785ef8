"""Makes each solid's mesh, once."""

import math
from typing import Any

import numpy as np

from . import round_solids, stacked_solids
from .faults import GdmlError
from .frames import Floats, frame, phases_within
from .mesh import Mesh, welded
from .model import Combination, Primitive, Solid, Tessellated

_MAY_BE_NEGATIVE = (
    "start",
    "alph",
    "theta",
    "phi",
    "v",
    "zcut",
    "low",
    "high",
    "twist",
    "negative",
    "positive",
    "inst",
    "outst",
    "deltaphi",
)


def _bored_torus(torus: Primitive) -> Combination:
    overhang = min(0.01, max(math.tau - torus["deltaphi"], 0) / 4)
    bore = torus.resized(
        rmin=0,
        rmax=torus["rmin"],
        startphi=torus["startphi"] - overhang,
        deltaphi=torus["deltaphi"] + 2 * overhang,
    )
    return Combination("subtraction", [(torus.resized(rmin=0), frame()), (bore, frame())])


class Mesher:
    def __init__(self, segments: int) -> None:
        self.segments = segments
        self._meshes: dict[tuple[Solid, float], Mesh] = {}

    def __call__(self, solid: Solid, phase: float) -> Mesh:
        """`phase` is the azimuth at which the segments of circles about z start."""
        if (solid, phase) not in self._meshes:
            try:
                with np.errstate(divide="raise", invalid="raise", over="raise"):
                    self._meshes[solid, phase] = self._make(solid, phase)
            except GdmlError:
                raise
            except (ArithmeticError, ValueError, RuntimeError) as error:
                raise GdmlError(f"its sizes make no solid ({error})") from None
        return self._meshes[solid, phase]

    def _phase_within(self, place: Floats, phase: float) -> float:
        return float(phases_within(place[None], phase, math.tau / self.segments)[0])

    def _make(self, solid: Solid, phase: float) -> Mesh:
        if isinstance(solid, Primitive):
            return self._make_primitive(solid, phase)
        if isinstance(solid, Tessellated):
            mesh = welded(solid.corners)
            if not mesh.is_closed():
                raise GdmlError("its facets leave a hole, or some are flipped")
            return mesh
        if len(solid.operands) == 1:
            operand, place = solid.operands[0]
            return self(operand, self._phase_within(place, phase)).moved(place)
        from . import booleans

        return booleans.to_mesh(self._exact(solid, phase, frame()))

    def _make_primitive(self, solid: Primitive, phase: float) -> Mesh:
        for name, size in solid.sizes:
            if size < 0 and not name.lower().startswith(_MAY_BE_NEGATIVE):
                raise GdmlError(f"a {solid.kind}'s {name} is {size}")
        if solid.has("rmin") and solid["rmin"] >= solid["rmax"]:
            raise GdmlError(f"a {solid.kind}'s rmin is not below its rmax")
        if solid.kind == "torus" and solid["rmin"] > 0:
            return self._make(_bored_torus(solid), phase)
        if solid.kind in round_solids.KINDS:
            return round_solids.mesh_round(solid, round_solids.Grid(self.segments, phase))
        if solid.kind in stacked_solids.KINDS:
            return stacked_solids.mesh_stacked(solid, self.segments)
        raise GdmlError(f"<{solid.kind}> is no solid of GDML")

    def _exact(self, solid: Solid, phase: float, place: Floats) -> Any:
        """Each primitive is moved into the result's frame before it is made exact."""
        from . import booleans

        if isinstance(solid, Primitive) and solid.kind == "torus" and solid["rmin"] > 0:
            solid = _bored_torus(solid)
        if not isinstance(solid, Combination):
            trusted = isinstance(solid, Primitive) and not solid.rows
            return booleans.to_exact(self(solid, phase).moved(place), trusted=trusted)

        def operand(of: Combination, index: int) -> Any:
            part, within = of.operands[index]
            return self._exact(part, self._phase_within(within, phase), place @ within)

        # Exports chain thousands of operations through their first operands, too many to recurse.
        chain = [solid]
        while len(chain[-1].operands) == 2:
            first, within = chain[-1].operands[0]
            if not isinstance(first, Combination) or (within != np.eye(4)).any():
                break
            chain.append(first)
        last = chain.pop()
        parts = [operand(last, i) for i in range(len(last.operands))]
        if not parts:
            raise GdmlError("a union has no members")
        while len(parts) > 1:
            parts = [*parts[2:], booleans.combine(last.kind, parts[0], parts[1])]
        result = parts[0]
        for link in reversed(chain):
            result = booleans.combine(link.kind, result, operand(link, 1))
        return result
