"""Writes TOML. Every key and string is quoted as needed, so a name can be nothing but a name."""

import json
import re
from collections.abc import Mapping

Table = dict[str, object]
"""A value of None stands for a key that is left out."""


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(_pairs(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    # JSON's numbers, truth values and strings are TOML's, but for this one character.
    return json.dumps(value, ensure_ascii=False, allow_nan=False).replace("\x7f", "\\u007f")


def _pairs(table: Mapping[str, object]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items() if value is not None]


def section(path: list[str], table: Table, *, repeated: bool = False) -> str:
    name = ".".join(map(_key, path))
    header = [f"[[{name}]]" if repeated else f"[{name}]"] if path else []
    return "\n".join(header + _pairs(table)) + "\n\n"
