"""Reads XML with its line numbers, and with the local files that its entities name."""

import gzip
import zlib
from pathlib import Path
from typing import cast
from xml.etree import ElementTree
from xml.parsers import expat

from .faults import GdmlError


class Element(ElementTree.Element):
    __slots__ = ("path", "line")
    path: Path
    line: int

    @property
    def children(self) -> list["Element"]:
        return cast(list[Element], list(self))

    def error(self, cause: object) -> GdmlError:
        name = f" {self.get('name')!r}" if "name" in self.attrib else ""
        return GdmlError(f"{self.path}:{self.line}: <{self.tag}>{name}: {cause}")

    def required(self, attribute: str) -> str:
        if attribute not in self.attrib:
            raise self.error(f"the attribute {attribute!r} is missing")
        return self.attrib[attribute]

    def child(self, tag: str) -> "Element":
        found = self.find(tag)
        if found is None:
            raise self.error(f"<{tag}> is missing")
        return cast(Element, found)


def _parse(parser: expat.XMLParserType, path: Path, builder: ElementTree.TreeBuilder) -> None:
    def start(tag: str, attributes: dict[str, str]) -> None:
        element = cast(Element, builder.start(tag, attributes))
        element.path, element.line = path, parser.CurrentLineNumber

    def include(context: str | None, _base: str | None, name: str | None, _public: str | None) -> int:
        _parse(parser.ExternalEntityParserCreate(context), path.parent / (name or ""), builder)
        return 1

    def skip(name: str, _is_parameter: bool) -> None:
        raise GdmlError(f"{path}:{parser.CurrentLineNumber}: the entity {name!r} is not defined in this file")

    parser.StartElementHandler = start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.ExternalEntityRefHandler = include
    parser.SkippedEntityHandler = skip
    try:
        parser.Parse(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes(), True)
    except expat.ExpatError as error:
        raise GdmlError(f"{path}:{error.lineno}: not XML: {expat.ErrorString(error.code)}") from None
    except (OSError, EOFError, LookupError, zlib.error) as error:
        raise GdmlError(f"{str(path)!r}: {getattr(error, 'strerror', None) or error}") from None


def read_xml(path: Path) -> Element:
    builder = ElementTree.TreeBuilder(element_factory=Element)
    _parse(expat.ParserCreate(), path, builder)
    return cast(Element, builder.close())
