"""Reading a table's rows, one body from each."""

import csv
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import numpy as np

from gravwell.engine.io.formats.table_writer import text_from_cell
from gravwell.engine.io.formats.tables.cells import RULE, SUM, TOTAL, error_at, is_number, realigned, split
from gravwell.engine.io.formats.tables.element_headings import DATES
from gravwell.engine.io.formats.tables.header import Header
from gravwell.engine.io.formats.tables.headings import SIZES
from gravwell.engine.io.formats.tables.numbers import NumberReader
from gravwell.engine.io.formats.tables.table import Table
from gravwell.engine.io.formats.tables.tracks import TrackCheck
from gravwell.engine.numerics.arrays import Floats

REQUIRED = ("mass", "x", "y")
_TEXTS = ("host", "is_default", *DATES)
_ROWS_AT_ONCE = 500  # few enough to be freed before the garbage collector has to scan them
_MOST_REMARKS = 20
_SUMMARY = re.compile(rf"\s*({SUM}|mean|average)\b", re.IGNORECASE)


class RowReader:
    def __init__(self, path: Path, header: Header, numbers: NumberReader) -> None:
        self.path, self.header, self.numbers = path, header, numbers
        self.table = Table(path, header)
        self.indices = header.number_columns
        # The columns that tell a body's row from a remark.
        self.keys = [self.indices[name] for name in (*SIZES, "x", "y") if name in self.indices]
        if header.has_elements:
            numbers.faults = self.table.faults
        self.most_remarks = len(header.remarks) + _MOST_REMARKS

    def read(self, file: TextIO) -> Table:
        table, header = self.table, self.header
        parts: dict[str, list[Floats]] = {name: [] for name in self.indices}
        track = None if header.has_elements else TrackCheck(table)
        others = {index: it.column for index, it in enumerate(header.headings) if it.column in _TEXTS}
        table.texts = {column: [] for column in others.values()}
        rows, last = self._rows(file), [""]
        while batch := list(itertools.islice(rows, _ROWS_AT_ONCE)):
            cells, last = list(zip(*batch, strict=True)), batch[-1]
            for name, numbers in self.numbers.read(cells, table.lines[-len(batch) :]).items():
                parts[name].append(numbers)
            for index, texts in ((header.name_index, table.names), (header.index("color"), table.colors)):
                if index is not None:
                    texts.extend(map(text_from_cell, cells[index]))
            for index, column in others.items():
                table.texts[column] += cells[index]
            if track:
                track.add(cells)
        table.numbers = {name: np.concatenate([[], *arrays]) for name, arrays in parts.items()}
        if track:
            self._drop_total(last)
            track.finish()
        if not (table.lines or table.faults):
            table.warnings.append(f"{self.path} has a header but no bodies")
        return table

    def _rows(self, file: TextIO) -> Iterator[list[str]]:
        """The rows that hold bodies, each as wide as the header. Their line numbers go into the table."""
        delimiter, width, x, y = self.header.delimiter, len(self.header.headings), self.keys[0], self.keys[-1]
        first, separator = min(self.indices.values()), None if delimiter == " " else delimiter
        if self.header.has_elements:  # their other cells are often empty
            first = y = x
        numbered = enumerate(file, self.header.last_line + 1)
        for line, text in numbered:
            if '"' not in text:  # several times faster
                row = text.rstrip("\r\n").split(separator)
            elif separator is None or text.startswith("# "):
                row = split(text, delimiter)
            elif not (row := self._quoted_row(text, line, numbered)):
                continue
            # Numbers sort between the empty text and letters.
            is_usual = len(row) == width and row[x].strip(" -=:") and row[y] and "" < row[first] < "A"
            if not is_usual or "#" in row[0]:
                row = self._unusual_row(row, text, line)
                if not row:
                    continue
            self.table.lines.append(line)
            yield row

    def _quoted_row(self, text: str, line: int, numbered: Iterator[tuple[int, str]]) -> list[str]:
        """A quoted cell may go on over more lines."""
        taken = [line]

        def lines() -> Iterator[str]:
            yield text
            for number, more in numbered:
                taken.append(number)
                yield more

        try:
            return next(csv.reader(lines(), delimiter=self.header.delimiter, skipinitialspace=True, strict=True))
        except csv.Error as error:
            for number in taken:
                self._fault(number, f"a quote is left open, or stands inside a cell ({error})")
            return []

    def _fault(self, line: int, message: str) -> None:
        """One damaged row does not stop a catalogue of orbits."""
        if not self.header.has_elements:
            raise error_at(self.path, line, 0, message)
        self.table.faults[line] = message

    def _unusual_row(self, row: list[str], text: str, line: int) -> list[str]:
        """As wide as the header, or empty if it holds no body."""
        header, width = self.header, len(self.header.headings)
        filled = [cell.strip() for cell in row if cell.strip()]
        if all(map(RULE.fullmatch, row)) or filled == [it.text for it in header.headings if it.text]:
            return []
        is_comment = _is_comment(row, self.keys[0], header.name_index == 0)
        if is_comment or _is_footnote(filled):
            if len(header.remarks) < self.most_remarks:
                header.remarks.append((line, text))
            if not is_comment:
                self.table.notes.append(f"{self.path}:{line}:1: this line of text is left out")
            return []
        is_short = len(row) <= max(index for name, index in self.indices.items() if name != "radius")
        is_short |= header.has_elements and any(heading.column in DATES for heading in header.headings[len(row) :])
        is_long = any(cell.strip() for cell in row[width:])
        padded = (row + [""] * width)[:width]
        required = (padded[self.indices[name]] for name in REQUIRED if name in self.indices)
        if _SUMMARY.match(filled[0]) and not all(re.search(r"\d", cell) for cell in required):
            self.table.notes.append(f"{self.path}:{line}:1: the row of totals is left out")
            return []
        if header.delimiter in " \t" and (is_short or is_long) and (cells := realigned(text, width, header.name_index)):
            return cells
        if is_short or is_long:
            mark = {",": "a comma", " ": "a space" * (header.name_index is not None)}.get(header.delimiter)
            hint = f": quote a cell that holds {mark}" if is_long and mark else ""
            self._fault(line, f"the header has {width} cells, and this row {len(row)}{hint}")
            return []
        return padded

    def _drop_total(self, last: list[str]) -> None:
        """A body may be called Total, so a row with a position is left out only if it adds up."""
        table = self.table
        if len(table.lines) < 2 or not any(map(TOTAL.fullmatch, last)):
            return
        sizes = table.vectors("mass" if "mass" in table.numbers else "x")
        if np.isclose(sizes[:-1].sum(), sizes[-1], rtol=1e-2, atol=0):
            table.notes.append(f"{self.path}:{table.lines[-1]}:1: the row of totals is left out")
            table.numbers = {name: numbers[:-1] for name, numbers in table.numbers.items()}
            del table.names[-1:], table.lines[-1], table.colors[-1:]
        else:
            table.warnings.append(f"{self.path}:{table.lines[-1]}:1: this row is not the others' sum, so it is a body")


def _is_comment(row: list[str], x: int, starts_with_name: bool) -> bool:
    """A row that starts with # is a comment, unless it is a body with a name such as #7."""
    first, has_position = row[0].lstrip(), len(row) > x and re.match(r" *[-+.,]*\d", row[x])
    return first.startswith("#") and not (starts_with_name and has_position and first[1:2].isdigit())


def _is_footnote(filled: list[str]) -> bool:
    """Such as `Source: NASA`. A name alone, or a row with the wrong separator, is a mistake instead."""
    text = " ".join(filled)
    words = re.split(r"[\s,;|]+", text)
    is_prose = ": " in text or len(words) > 3
    return is_prose and (len(filled) == 1 or ": " in text) and sum(map(is_number, words)) < 2
