"""Reading a table: its header, then the units of its columns, then its rows."""

from pathlib import Path
from typing import TextIO

from gravwell.engine.astro.units import Units
from gravwell.engine.io.formats.files import open_lines
from gravwell.engine.io.formats.tables.columns import Columns
from gravwell.engine.io.formats.tables.element_columns import ElementColumns
from gravwell.engine.io.formats.tables.header import Header, find_header, first_lines
from gravwell.engine.io.formats.tables.numbers import NumberReader
from gravwell.engine.io.formats.tables.rows import REQUIRED, RowReader
from gravwell.engine.io.formats.tables.table import Table


def read_table(
    path: Path,
    units: Units | None,
    *,
    has_mass: bool = False,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
) -> Table:
    """`has_mass` says that the scene gives the mass. `decimal` is needed only where the file leaves doubt."""
    required = REQUIRED[has_mass:]
    advice = ", or add its encoding to the entry, as in `encoding: cp1252`"
    with open_lines(path, encoding, advice) as file:
        header = find_header(path, first_lines(file))
        kind = ElementColumns if header.has_elements else Columns
        columns = kind(path, header, units, required)

        def read() -> Table:
            numbers = NumberReader(path, units, columns.numbers, required, header.delimiter, decimal)
            return RowReader(path, header, numbers).read(_after(header, file))

        table = read()
        first, columns = columns, kind(path, header, units, required)
        if columns.numbers != first.numbers:  # a footnote gave the units
            table = read()
    table.notes[:0], table.warnings[:0], table.bare = columns.notes, columns.warnings, columns.bare
    return table


def _after(header: Header, file: TextIO) -> TextIO:
    file.seek(0)
    for _ in range(header.last_line):
        file.readline()
    return file
