"""What a table gives, once it is read."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gravwell.engine.io.formats.tables.header import Header
from gravwell.engine.numerics.arrays import Floats


@dataclass
class Table:
    """The columns that a file has, in the scene's units."""

    path: Path
    header: Header
    names: list[str] = field(default_factory=list)
    colors: list[str] = field(default_factory=list)
    numbers: dict[str, Floats] = field(default_factory=dict)
    lines: list[int] = field(default_factory=list)
    texts: dict[str, list[str]] = field(default_factory=dict)
    """The hosts and dates of orbital elements, as they are written."""
    faults: dict[int, str] = field(default_factory=dict)
    """Among orbital elements, what is wrong with each damaged line. There, a missing number is NaN."""
    bare: list[str] = field(default_factory=list)
    """The columns that have no unit of their own."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def vectors(self, *columns: str) -> Floats:
        zeros = np.zeros(len(self.lines))
        return np.column_stack([self.numbers.get(column, zeros) for column in columns])
