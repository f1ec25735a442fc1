"""Cutting a line of a table into cells."""

import csv
import re

from gravwell.engine.errors import SceneError

DELIMITERS = (",", ";", "\t", "|", " ")
"""A space stands for any run of spaces and tabs."""

GAP = re.compile(r"\s{2,}|\t")
RULE = re.compile(r"[\s=:+|*-]*|```\w*\s*")  # as under a header, or round a table copied from Markdown
SUM = r"(grand |sub-?)?(totals?|totale|totaal|sum|summe|somme|suma|gesamt)"
TOTAL = re.compile(rf"\s*{SUM}( mass)?:?\s*", re.IGNORECASE)
_NUMBER = re.compile(r"\s*[-+\N{MINUS SIGN}]?[.,]?\d[\d.,]*(?:[eEdD][-+]?\d+)?\s*")
_WORD = re.compile(r'"(?:[^"]|"")*"|\S+')


def error_at(path: object, line: int, index: int, message: str) -> SceneError:
    """The column counts cells, as a spreadsheet does."""
    return SceneError(f"{path}:{line}:{index + 1}: {message}")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return [word[1:-1].replace('""', '"') if word[0] == '"' == word[-1] else word for word in _WORD.findall(line)]
    return next(csv.reader([line.strip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])


def realigned(line: str, width: int, name: int | None) -> list[str] | None:
    """The `width` cells of a row that was lined up by eye. `name` is the cell that may hold spaces."""
    line = re.split(r"\s#\s", line)[0].strip()
    cells = GAP.split(line)
    if len(cells) == width:
        return cells
    # Beside tabs, a space parts only numbers: `Voyager 1` is one cell.
    if "\t" in line:
        cells = [word for cell in cells for word in (cell.split() if all(map(is_number, cell.split())) else [cell])]
        if len(cells) == width:
            return cells
    cells = split(line, " ")
    if name is not None and (extra := len(cells) - width) > 0 and not is_number(cells[name + extra]):
        cells[name : name + extra + 1] = [" ".join(cells[name : name + extra + 1])]
        return cells
    return cells if len(cells) == width and ("\t" not in line or name is None) else None
