"""A track lists a body at many times, and must not become many bodies."""

from collections.abc import Sequence

from gravwell.engine.errors import SceneError
from gravwell.engine.io.formats.tables.cells import TOTAL, error_at
from gravwell.engine.io.formats.tables.table import Table


class TrackCheck:
    """Refuses a table of positions whose rows are at several times. It is given each batch of rows, by column."""

    def __init__(self, table: Table) -> None:
        self.table, self.path, self.header = table, table.path, table.header
        self.times: dict[int, dict[float | str, str]] = {
            index: {} for index, heading in enumerate(self.header.headings) if heading.may_be_time
        }
        self.ids: list[str] = []

    def add(self, cells: list[tuple[str, ...]]) -> None:
        if self.header.index("name") is None and (id_index := self.header.index("id")) is not None:
            self.ids += cells[id_index]
        for index, times in self.times.items():
            for text in filter(None, map(str.strip, dict.fromkeys(cells[index]))):
                if len(times) < 2 and not TOTAL.fullmatch(text):
                    times.setdefault(_time_value(text), text)
            if len(times) > 1 and self.header.headings[index].is_time:
                raise self._several_times(index)

    def finish(self) -> None:
        table, header = self.table, self.header
        varying = [index for index, times in self.times.items() if len(times) > 1]
        if header.index("name") is not None and not varying:
            return  # the scene refuses a name that is used twice
        if header.index("name") is None and _repeat(table.names):
            message = f"column {header.headings[header.name_index or 0].text!r} repeats, so it does not name the bodies"
            table.warnings.append(str(error_at(self.path, header.line, header.name_index or 0, message)))
            table.names = []
        keys = table.names or self.ids
        repeat = _repeat(keys)
        if varying and (repeat or not any(keys)):
            raise self._several_times(varying[0])
        if repeat and not self.times:
            earlier, later = (table.lines[row] for row in repeat)
            message = f"the id {keys[repeat[0]].strip()!r} is also on line {earlier}. If the rows are at several times"
            raise error_at(self.path, later, header.index("id") or 0, f"{message}, keep one; if not, delete the ids")
        for index in varying:
            message = f"the rows differ in {header.headings[index].text!r}, but all are taken to hold at one time"
            table.warnings.append(str(error_at(self.path, header.line, index, message)))

    def _several_times(self, index: int) -> SceneError:
        heading, (first, second) = self.header.headings[index].text, self.times[index].values()
        message = f"the rows are at several times ({heading} is {first}, then {second}): keep those of one"
        return error_at(self.path, self.header.line, index, message)


def _time_value(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def _repeat(keys: Sequence[str]) -> tuple[int, int] | None:
    """The first two rows with the same key."""
    if len(set(keys)) < len(keys):
        rows: dict[str, int] = {}
        for row, key in enumerate(keys):
            if key.strip() and rows.setdefault(key, row) != row:
                return rows[key], row
    return None
