"""YAML 1.2 and JSON, read into nodes that remember their line and column.

libyaml does the parsing. PyYAML's own construction is YAML 1.1, where `2e30` is text and `NO` is false.
"""

import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from gravwell.engine.errors import SceneError
from gravwell.engine.limits import MAX_DEPTH, MAX_SCENE_BYTES, MAX_VALUES

_WORDS = dict.fromkeys(("", "~", "null", "Null", "NULL")) | {
    spelling: word == "true" for word in ("true", "false") for spelling in (word, word.title(), word.upper())
}
_NUMBER = re.compile(
    r"(?P<whole>[-+]?[0-9][0-9_]{0,30})|(?P<based>0x[0-9a-fA-F]{1,30}|0o[0-7]{1,30})"
    r"|(?P<real>[-+]?(?:\.[0-9]+|[0-9][0-9_]*(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<special>[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))"
)
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}(?:\.[0-9]*)?(?P<unit> *[^\W\d_eE].*)?")
_TOO_DEEP = f"this is nested more than {MAX_DEPTH} deep"
_BARE_COLOUR = re.compile(r":[ \t]+(#(?:[0-9a-fA-F]{6}|[0-9a-fA-F]{3}))\s*(?:$|[,}#])")
_QUOTED = re.compile(rb""""[^"\n]*"|'[^'\n]*'""")
_COMMENT = re.compile(rb"#.*")
_ITEM_WITH_KEYS = re.compile(rb"- \w+:")
_IS_IN_SCALAR = bytes(byte not in b",:[]{}\n" for byte in range(256))
_SURROGATE_PAIR = re.compile(rb"\\\\|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")


@dataclass(slots=True, frozen=True)
class Node:
    """A scalar, a list of nodes or a dict of nodes. Aliases share nodes, so none is ever changed."""

    value: Any
    source: str
    line: int = 0  # 0 where the source is no file
    column: int = 0
    text: str | None = None  # how a number, boolean or null was spelt, for `name: 007`
    key: "Node | None" = None  # the key that this is the value of

    @property
    def where(self) -> str:
        return f"{self.source}:{self.line}:{self.column}" if self.line else self.source

    def error(self, message: str) -> SceneError:
        return SceneError(f"{self.where}: {message}")

    def holding(self, value: Any) -> "Node":
        """Another value at the same place."""
        return replace(self, value=value, text=None)

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value

    def texts(self) -> Iterator[str]:
        """Of every value within it."""
        if isinstance(self.value, dict | list):
            for item in self.value.values() if isinstance(self.value, dict) else self.value:
                yield from item.texts()
        elif self.value is not None:
            yield self.as_text()

    def as_text(self) -> str:
        if isinstance(self.value, dict | list) or self.value is None:
            raise self.error("expected a name or some text here")
        return str(self.text or self.value)


def read_document(path: Path) -> Node:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SCENE_BYTES + 1)
    except OSError as error:
        raise SceneError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > MAX_SCENE_BYTES:
        raise SceneError(f"{path}: a scene may be {MAX_SCENE_BYTES // 2**20} MB at most: put many bodies in a table")
    if _has_too_many_values(data):
        raise SceneError(f"{path}: the scene holds more than {MAX_VALUES:,} values: put many bodies in a table")
    if path.suffix.lower() == ".json":  # JSON spells emoji as surrogate pairs, which libyaml refuses
        data = _SURROGATE_PAIR.sub(_join_surrogates, data)
    return _Reader(data, str(path), numbered=True).read()


def _has_too_many_values(data: bytes) -> bool:
    """By punctuation alone, since parsing that many takes seconds. The parser counts whatever this misses."""
    if len(data) <= MAX_VALUES or _values_in(data) <= MAX_VALUES:
        return False
    return _values_in(_COMMENT.sub(b"", _QUOTED.sub(b"x", data))) > MAX_VALUES


def _values_in(data: bytes) -> int:
    data = data.replace(b"\r\n", b"\n")
    collections = data.count(b"[") + data.count(b"{") + data.count(b":\n") + _ITEM_WITH_KEYS.subn(b"", data)[1]
    words = np.frombuffer(data.translate(_IS_IN_SCALAR, b" \t-"), np.bool_)
    return collections + int(np.count_nonzero(words[1:] > words[:-1]))


def read_value(text: str, source: str) -> Node:
    """A value typed on the command line."""
    if not text.lstrip().startswith(("[", "{", '"', "'")):  # so that #ffcc00 needs no second pair of quotes
        return _scalar(text.strip(), source, 0, 0, None)
    return _Reader(text.encode(errors="replace"), source, numbered=False).read()


class _Reader:
    def __init__(self, data: bytes, source: str, numbered: bool) -> None:
        self.data, self.source, self.numbered = data, source, numbered
        self.anchors: dict[str, Node] = {}
        self.lines: list[bytes] = []

    def read(self) -> Node:
        try:
            self._check_limits()
            events = self._events()
            first = next(events, None)
            root = self._build(first, events, None) if first else Node(None, self.source, 1, 1)
            if second := next(events, None):
                raise self._error(second.start_mark, "a second document starts here: a file holds one scene")
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from None
        except yaml.reader.ReaderError as error:
            line = self.data.count(b"\n", 0, error.position) + 1
            column = error.position - self.data.rfind(b"\n", 0, error.position)
            message = f"this is not UTF-8 text ({error.reason}): save the scene as UTF-8"
            raise Node(None, self.source, line, column).error(message) from None
        return root

    def _events(self) -> Iterator[Any]:
        events = iter(yaml.CSafeLoader(self.data).get_event, None)
        return (event for event in events if isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent))

    def _check_limits(self) -> None:
        """Measure the document as its aliases would expand it, building nothing."""
        values = 0
        anchors: dict[str, tuple[int, int]] = {}  # the number of values and of levels in each
        nest: list[list[Any]] = []  # anchor, values before it and levels inside, for each open collection
        for event in self._events():
            size, levels, anchor = 1, 0, None
            if isinstance(event, yaml.ScalarEvent):
                anchor = event.anchor
            elif isinstance(event, yaml.CollectionStartEvent):
                nest.append([event.anchor, values, 0])
                anchors.pop(event.anchor or "", None)
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before, inner = nest.pop()
                size, levels, values = values - before, inner + 1, before
            elif event.anchor in anchors:
                size, levels = anchors[event.anchor]
            else:
                message = f"*{event.anchor} must come after the whole value that is marked &{event.anchor}"
                raise self._error(event.start_mark, message)
            values += size
            if anchor:
                anchors[anchor] = size, levels
            if levels and nest:
                nest[-1][2] = max(nest[-1][2], levels)
            if len(nest) + levels > MAX_DEPTH:
                raise self._error(event.start_mark, _TOO_DEEP)
            if values > MAX_VALUES:
                message = f"the scene holds more than {MAX_VALUES:,} values, with aliases expanded"
                raise self._error(event.start_mark, message)

    def _build(self, event: Any, events: Iterator[Any], key: Node | None) -> Node:
        if isinstance(event, yaml.AliasEvent):
            return replace(self.anchors[event.anchor or ""], key=key)
        if event.tag and event.tag.removeprefix("tag:yaml.org,2002:") not in ("!", "str", "int", "float"):
            raise self._error(event.start_mark, f"tags such as {event.tag} are not allowed: quote the text")
        line, column = self._place(event.start_mark)
        if isinstance(event, yaml.ScalarEvent):
            if event.style or (event.tag or "").endswith(("str", "!")):
                node = Node(event.value, self.source, line, column, None, key)
            else:
                if not event.value:
                    self._refuse_bare_colour(line - 1, line - 1)
                node = _scalar(event.value, self.source, line, column, key)
        else:
            items = self._mapping(events) if isinstance(event, yaml.MappingStartEvent) else self._list(events)
            node = Node(items, self.source, line, column, None, key)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _list(self, events: Iterator[Any]) -> list[Node]:
        items = []
        while not isinstance(event := next(events), yaml.SequenceEndEvent):
            items.append(self._build(event, events, None))
        if len(items) == 3 and all(item.line and isinstance(item.value, int | float | str) for item in items):
            _refuse_thousands(items)
        return items

    def _mapping(self, events: Iterator[Any]) -> dict[str, Node]:
        items: dict[str, Node] = {}
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            key = self._build(event, events, None)
            name = key.as_text()
            if name in items:
                first = items[name].key or items[name]
                raise key.error(f"{name!r} is given twice, here and on line {first.line}: keep one")
            items[name] = self._build(next(events), events, key)
        if "<<" not in items:
            return items
        merge = items.pop("<<")
        for parent in merge.value if isinstance(merge.value, list) else [merge]:
            if not isinstance(parent.value, dict):
                raise (merge.key or merge).error("<< takes an alias of a mapping, as in `<<: *rock`")
            items = parent.value | items
        return items

    def _syntax_error(self, error: yaml.MarkedYAMLError) -> SceneError:
        mark = error.problem_mark
        assert mark is not None
        start = error.context_mark or mark
        self._refuse_bare_colour(start.line - 10, mark.line)  # its comment hides a closing bracket further up
        line, problem = self._line(mark.line), str(error.problem)
        nearby = "\n".join(map(self._line, (start.line, *range(max(mark.line - 2, 0), mark.line + 1))))
        if "nesting" in problem:  # libyaml looks ahead, and may meet its own limit first
            return self._error(mark, _TOO_DEEP)
        if "\N{NO-BREAK SPACE}" in nearby:
            advice = "there is a no-break space near here, as web pages leave: type an ordinary one"
        elif re.search(r"(^|\s)//", nearby):
            advice = "a comment starts with #, not //"
        elif unit := re.search(r"\d\s*\]\s*([^\W\d][\w/^]*)", line):
            advice = f"a unit goes inside the brackets, after each number, as in [0, 30 {unit[1]}]"
        elif line.startswith("```"):
            advice = "delete this line of Markdown"
        elif "\t" in line[: len(line) - len(line.lstrip())] and "flow" not in str(error.context):
            advice = "indent with spaces, not tabs"
        elif "flow" in str(error.context) or "quoted" in str(error.context):
            advice = f"check the commas, quotes and brackets from line {start.line + 1} on"
        else:
            advice = "check the indentation and the space after each colon, and quote text that holds ': '"
        return self._error(mark, f"{problem}: {advice}")

    def _refuse_bare_colour(self, first: int, last: int) -> None:
        for number in range(max(first, 0), min(last, first + 100) + 1):
            line = self._line(number)
            if (colour := _BARE_COLOUR.search(line)) and "#" not in line[: colour.start()]:
                place = Node(None, self.source, (number + 1) * self.numbered, colour.start(1) + 1)
                raise place.error(f'# starts a comment, so put the colour in quotes: "{colour[1]}"')

    def _line(self, number: int) -> str:
        self.lines = self.lines or self.data.splitlines()
        return self.lines[number][:1000].decode(errors="replace") if number < len(self.lines) else ""

    def _place(self, mark: Any) -> tuple[int, int]:
        return (mark.line + 1, mark.column + 1) if self.numbered else (0, 0)

    def _error(self, mark: Any, message: str) -> SceneError:
        return Node(None, self.source, *self._place(mark)).error(message)


def _scalar(text: str, source: str, line: int, column: int, key: Node | None) -> Node:
    """An unquoted scalar, by YAML 1.2's core schema."""
    value: Any
    if text in _WORDS:
        value = _WORDS[text]
    elif number := _NUMBER.fullmatch(text):
        digits = text.replace("_", "")
        match number.lastgroup:
            case "real":
                value = float(digits)
            case "special":
                value = float(digits.replace(".", ""))
            case form:
                value = int(digits, 0 if form == "based" else 10)
    else:
        return Node(text, source, line, column, None, key)
    return Node(value, source, line, column, text, key)


def _refuse_thousands(vector: list[Node]) -> None:
    """`[1,000, 2]` would be three numbers. `[1,100,2]`, spaced alike throughout, is meant as three."""
    tight = [
        (first, f"{first.text},{second.as_text()}")
        for first, second in itertools.pairwise(vector)
        if first.text and (first.line, first.column + len(first.text) + 1) == (second.line, second.column)
    ]
    for node, text in tight:
        if (found := _THOUSANDS.fullmatch(text)) and (len(tight) == 1 or ",00" in text or found["unit"]):
            raise node.error(f"{text} reads as two numbers: take out the comma, or put a space after it")


def _join_surrogates(match: re.Match[bytes]) -> bytes:
    return match[0] if match[0] == rb"\\" else str(json.loads(b'"%s"' % match[0])).encode()
