"""Errors, and the record of what a conversion cannot carry over."""

import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class GdmlError(ValueError):
    """The file is not sound, or holds something that kodet cannot model."""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Begins the message of any GdmlError with `place`."""
    try:
        yield
    except GdmlError as error:
        raise GdmlError(f"{place}: {error}") from None


def plain(name: str) -> str:
    """A name without the address that Geant4 appends on export."""
    return re.sub(r"0x[0-9a-fA-F]{6,}$", "", name)


class Omissions:
    """Collects every refusal, so that the user learns of them all at once."""

    def __init__(self, without: Iterable[str]) -> None:
        self.without = set(without)
        self.notes: dict[str, None] = {}
        self._refusals: dict[str, str] = {}

    def note(self, text: str) -> None:
        self.notes[text] = None

    def leaves_out(self, name: str) -> bool:
        """Whether the user asked to go on without `name`."""
        asked = bool(self.without) and not self.without.isdisjoint((name, plain(name)))
        if asked:
            self.note(f"left out, as asked: {name!r}")
        return asked

    def refuse(self, name: str, reason: str) -> None:
        """Refuses the file for `reason`, unless the user asked to go on without `name`."""
        if not self.leaves_out(name):
            self._refusals[reason] = name

    def raise_refusals(self) -> None:
        if not self._refusals:
            return
        names = (
            name if name.isprintable() else repr(name) for name in dict.fromkeys(self._refusals.values())
        )
        options = " ".join(f"--without={shlex.quote(name)}" for name in names)
        reasons = "".join(f"\n  {reason}" for reason in self._refusals)
        raise GdmlError(f"kodet cannot model:{reasons}\nTo go on without these, add {options}")
