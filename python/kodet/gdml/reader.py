"""Reads a GDML file as Geant4 does: in order, and taking the first of two things with one name."""

from pathlib import Path

import numpy as np

from . import repeats
from .faults import Omissions, plain
from .frames import frame
from .model import Daughter, Detector, Logical, Material, OpticalSurface, Physical, Properties, Solid
from .scope import Scope
from .solid_reader import read_solid
from .xml_file import Element, read_xml

_PHYSVOL_CHILDREN = {
    "volumeref",
    "file",
    "position",
    "positionref",
    "rotation",
    "rotationref",
    "scale",
    "scaleref",
}


class _Shared:
    """What a file shares with the modules that it includes."""

    def __init__(self, omissions: Omissions) -> None:
        self.omissions = omissions
        self.materials: dict[str, Material] = {}
        self.physicals: dict[str, Physical] = {}
        self.borders: dict[tuple[Physical, Physical], OpticalSurface] = {}
        self.modules: dict[Path, _File | None] = {}
        self.names: set[str] = set()


class _File:
    def __init__(self, path: Path, shared: _Shared) -> None:
        self.shared = shared
        self.scope = Scope()
        self.solids: dict[str, Solid] = {}
        self.surfaces: dict[str, OpticalSurface] = {}
        self.volumes: dict[str, Logical] = {}
        self.assemblies: dict[str, list[Daughter]] = {}
        self.setups: dict[str, Logical] = {}
        self.root = read_xml(path)
        if not self.root.tag.startswith("gdml"):
            raise self.root.error("a GDML file begins with <gdml>")
        readers = {
            "materials": self.read_material,
            "solids": self.read_solid,
            "structure": self.read_structure,
        }
        for section in self.root.children:
            if section.tag == "define":
                self.scope.define(section)
            elif section.tag == "setup":
                self.setups[section.get("name", "")] = self.scope.look_up(
                    self.volumes, section.child("world")
                )
            elif section.tag in readers:
                for element in self.scope.unrolled(section):
                    (self.scope.define if element.tag == "define" else readers[section.tag])(element)
            elif section.tag == "extension":
                self.skip_extension(section)
            elif section.tag != "userinfo":
                self.refuse_extension(section)

    @property
    def world(self) -> Logical:
        if len(self.setups) != 1 and "Default" not in self.setups:
            raise self.root.error("it needs one <setup>, or one named 'Default'")
        return self.setups.get("Default") or next(iter(self.setups.values()))

    def refuse_extension(self, element: Element) -> None:
        self.shared.names.add(element.tag)
        self.shared.omissions.refuse(
            element.tag, f"the element <{element.tag}>, which is no part of GDML there"
        )

    def skip_extension(self, element: Element) -> None:
        self.shared.omissions.note(
            f"<{element.tag}> is left to user code by Geant4, and kodet does not read it"
        )

    def read_properties(self, owner: Element) -> Properties:
        properties = {}
        for element in owner.children:
            if element.tag != "property":
                continue
            name, reference = plain(self.scope.name(element)), element.get("ref")
            self.shared.names.add(name)
            if reference is None:
                self.shared.omissions.note(
                    f"{owner.get('name')!r}: {name!r} has no ref, so Geant4 ignores it, and kodet does too"
                )
            elif not self.shared.omissions.leaves_out(name):
                is_number = reference not in self.scope.matrices and reference in self.scope.evaluate.names
                table = (
                    np.array([[self.scope.number(element, "ref")]])
                    if is_number
                    else self.scope.look_up(self.scope.matrices, element)
                )
                properties[name] = table[:1] if table.shape[1] == 1 else table[:, :2]
        return properties

    def read_material(self, element: Element) -> None:
        if element.tag != "material":
            return
        material = Material(self.scope.name(element), self.read_properties(element))
        for child in element.children:
            if child.tag == "T":
                material.temperature = self.scope.number(child, "value")
            elif child.tag == "Tref":
                material.temperature = self.scope.number(child, "ref")
        self.shared.materials.setdefault(material.name, material)
        self.shared.materials.setdefault(plain(material.name), material)

    def material_of(self, volume: Element) -> Material:
        reference = volume.child("materialref")
        name, known = self.scope.name(reference, "ref"), self.shared.materials
        if name not in known and name.startswith("G4_"):
            known[name] = known.setdefault(plain(name), Material(name))
        return self.scope.look_up(known, reference)

    def read_solid(self, element: Element) -> None:
        name = self.scope.name(element)
        if element.tag != "opticalsurface":
            self.solids.setdefault(name, read_solid(self.scope, element, self.solids))
            return
        self.shared.names.add(name)
        surface = OpticalSurface(
            name,
            element.get("model", "glisur"),
            element.get("finish", "polished"),
            element.get("type", "dielectric_dielectric"),
            self.scope.number(element, "value", 1),
            self.read_properties(element),
        )
        self.surfaces.setdefault(name, surface)

    def read_structure(self, element: Element) -> None:
        if element.tag == "volume":
            self.read_volume(element)
        elif element.tag == "assembly":
            self.read_assembly(element)
        elif element.tag in ("skinsurface", "bordersurface"):
            self.attach_surface(element)
        else:
            self.refuse_extension(element)

    def read_assembly(self, element: Element) -> None:
        members = []
        for child in self.scope.unrolled(element):
            if child.tag == "physvol":
                members += self.placed(child)
            else:
                self.skip_extension(child)
        self.assemblies.setdefault(self.scope.name(element), members)

    def attach_surface(self, element: Element) -> None:
        surface = self.scope.look_up(self.surfaces, element, "surfaceproperty")
        if self.shared.omissions.leaves_out(surface.name):
            return
        if element.tag == "skinsurface":
            volume = self.scope.look_up(self.volumes, element.child("volumeref"))
            volume.skin = volume.skin or surface
            return
        sides = [
            self.scope.look_up(self.shared.physicals, side)
            for side in element.children
            if side.tag == "physvolref"
        ]
        if len(sides) != 2:
            raise element.error("it needs two <physvolref>")
        self.shared.borders.setdefault((sides[0], sides[1]), surface)

    def read_volume(self, element: Element) -> None:
        volume = Logical(
            self.scope.name(element),
            self.scope.look_up(self.solids, element.child("solidref")),
            self.material_of(element),
            any(child.get("auxtype") == "SensDet" for child in element),
        )
        for child in self.scope.unrolled(element):
            if child.tag == "physvol":
                volume.daughters += self.placed(child)
            elif child.tag in ("replicavol", "divisionvol", "paramvol"):
                try:
                    volume.daughters += self.repeated(child, volume)
                except repeats.UnsupportedRepeat as what:
                    volume.unsupported = str(what)
            elif child.tag not in ("solidref", "materialref", "auxiliary"):
                self.skip_extension(child)
        self.volumes.setdefault(volume.name, volume)
        self.shared.names.add(volume.name)

    def physical(self, element: Element, volume: Logical, suffix: str = "_PV") -> Physical:
        named = element.tag in ("physvol", "divisionvol") and element.get("name")
        physical = Physical(self.scope.name(element) if named else volume.name + suffix, volume)
        self.shared.physicals.setdefault(physical.name, physical)
        return physical

    def placed(self, element: Element) -> list[Daughter]:
        for child in element.children:
            if child.tag not in _PHYSVOL_CHILDREN:
                raise child.error("does not belong in <physvol>")
        scale = self.scope.vector(element, "scale")
        if any(abs(abs(factor) - 1) > 1e-6 for factor in scale):
            self.shared.omissions.note(
                "a placement's scale only mirrors, as in Geant4; other factors are ignored"
            )
        mirror = [-1 if factor < 0 else 1 for factor in scale]
        place = frame(
            self.scope.vector(element, "position"),
            self.scope.vector(element, "rotation"),
            mirror,
            inverse=True,
        )
        if element.find("file") is not None:
            volume = self.module(element.child("file"))
        else:
            reference = element.child("volumeref")
            members = self.assemblies.get(self.scope.name(reference, "ref"))
            if members is not None:
                return [Daughter(m.physical, m.solid, place @ m.frame, m.copy_number) for m in members]
            volume = self.scope.look_up(self.volumes, reference)
        return [
            Daughter(
                self.physical(element, volume), volume.solid, place, self.scope.integer(element, "copynumber")
            )
        ]

    def repeated(self, element: Element, mother: Logical) -> list[Daughter]:
        volume = self.scope.look_up(self.volumes, element.child("volumeref"))
        if element.tag == "divisionvol":
            copies = repeats.divisions(self.scope, element, mother.solid)
        else:
            make = repeats.replicas if element.tag == "replicavol" else repeats.parameterised
            copies = make(self.scope, element, volume.solid)
        physical = self.physical(element, volume, "_param" if element.tag == "paramvol" else "_PV")
        return [Daughter(physical, solid, place, i) for i, (solid, place) in enumerate(copies)]

    def module(self, element: Element) -> Logical:
        path, modules = (element.path.parent / element.required("name")).resolve(), self.shared.modules
        if path not in modules:
            modules[path] = None
            modules[path] = _File(path, self.shared)
        module = modules[path]
        if module is None:
            raise element.error("the file includes itself")
        return (
            self.scope.look_up(module.volumes, element, "volname") if element.get("volname") else module.world
        )


def read_gdml(path: Path, omissions: Omissions) -> Detector:
    shared = _Shared(omissions)
    world = _File(path, shared).world
    return Detector(Physical(world.name + "_PV", world), shared.borders, shared.names)
