"""Results with one row for each hit, photon or seed."""

from collections.abc import KeysView, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from kodet._arrays import NUMPY, Array, Home, as_array, to_host
from kodet._core import InputError


class Table:
    """Named columns of equal length.

    `table.time` and `table["time"]` give a column; a slice, a mask or an array of indices gives a table of
    those rows. `dict(table)` suits pandas. The columns of a result are strided views of kodet's own records.
    """

    def __init__(self, **columns: Array) -> None:
        self._columns = {name: as_array(name, column) for name, column in columns.items()}
        self._home = NUMPY
        lengths = {name: tuple(column.shape[:1]) for name, column in self._columns.items()}
        if len(set(lengths.values())) != 1 or () in lengths.values():
            raise InputError(f"a table needs columns of one length, not {lengths}")

    @classmethod
    def _adopt(cls, exported: Mapping[str, Any], home: Home) -> Self:
        """Each column is handed to its library only when it is first used."""
        table = cls.__new__(cls)
        table._columns, table._home = dict(exported), home
        return table

    def keys(self) -> KeysView[str]:
        """The columns' names."""
        return self._columns.keys()

    def numpy(self) -> Self:
        """The same table in NumPy arrays; those on the GPU are copied."""
        return type(self)(**{name: to_host(self[name]) for name in self._columns})

    def __len__(self) -> int:
        return len(self[next(iter(self._columns))])

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            if isinstance(key, int | np.integer):
                return {name: self[name][key] for name in self._columns}
            return self._adopt({name: self[name][key] for name in self._columns}, self._home)
        column = self._columns[key]
        if not hasattr(column, "shape"):
            column = self._columns[key] = self._home.adopt(column)
        return column

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Array:
            if name.startswith("_") or name not in self._columns:
                raise AttributeError(f"{type(self).__name__} has no column {name!r}")
            return self[name]

    def __getstate__(self) -> dict[str, Any]:
        return {"_columns": {name: self[name] for name in self._columns}, "_home": self._home}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} rows of {', '.join(self._columns)}>"
