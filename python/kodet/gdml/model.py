"""What a GDML file says, with its expressions evaluated, its loops unrolled and its names looked up."""

from dataclasses import dataclass, field, replace

from .frames import Floats

Properties = dict[str, Floats]
"""By name: one number with the shape (1, 1), or rows of an energy and a value."""


@dataclass(frozen=True)
class Primitive:
    """A solid that is given by numbers. `kind` and the names of `sizes` are GDML's."""

    kind: str
    sizes: tuple[tuple[str, float], ...]
    rows: tuple[tuple[float, ...], ...] = ()
    """Of its child elements, such as a polycone's planes."""

    def __getitem__(self, name: str) -> float:
        return dict(self.sizes)[name]

    def has(self, name: str) -> bool:
        return name in dict(self.sizes)

    def resized(self, **sizes: float) -> "Primitive":
        return replace(self, sizes=tuple((dict(self.sizes) | sizes).items()))


@dataclass(frozen=True, eq=False)
class Tessellated:
    corners: Floats
    """With the shape (triangles, 3, 3)."""


@dataclass(frozen=True, eq=False)
class Combination:
    """A union, subtraction or intersection of solids, each in its frame. A union of one is just moved."""

    kind: str
    operands: list[tuple["Solid", Floats]]


Solid = Primitive | Tessellated | Combination


@dataclass(eq=False)
class Material:
    name: str
    properties: Properties = field(default_factory=dict)
    temperature: float = 293.15


@dataclass(eq=False)
class OpticalSurface:
    name: str
    model: str
    finish: str
    kind: str
    value: float
    properties: Properties


@dataclass(eq=False, slots=True)
class Physical:
    """What a border surface names. The copies of a replica share one."""

    name: str
    volume: "Logical"


@dataclass(eq=False, slots=True)
class Daughter:
    physical: Physical
    solid: Solid
    frame: Floats
    copy_number: int


@dataclass(eq=False)
class Logical:
    name: str
    solid: Solid
    material: Material
    sensitive: bool
    daughters: list[Daughter] = field(default_factory=list)
    skin: OpticalSurface | None = None
    unsupported: str = ""
    """Why its daughters could not be placed."""


@dataclass
class Detector:
    world: Physical
    borders: dict[tuple[Physical, Physical], OpticalSurface]
    names: set[str]
    """Of every volume, optical surface and property, to tell a user's slips."""
