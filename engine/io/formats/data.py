"""Python's dicts and lists as the nodes of a document. Each knows its place by its keys."""

import datetime
import os
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gravwell.engine.io.formats.document import Node
from gravwell.engine.limits import MAX_DEPTH, MAX_VALUES


@dataclass(slots=True, frozen=True)
class _DataNode(Node):
    keys: str = ""

    @property
    def where(self) -> str:
        return self.source + self.keys


def read_data(data: object, source: str) -> Node:
    """`source` is what messages call it."""
    count = 0

    def build(value: object, keys: str, depth: int, key: Node | None = None) -> Node:
        nonlocal count
        here = _DataNode(None, source, key=key, keys=keys)
        count += value.size if isinstance(value, np.ndarray) else 1
        if count > MAX_VALUES:
            raise here.error(f"the scene holds more than {MAX_VALUES:,} values: add many bodies with `spawn_many`")
        if depth > MAX_DEPTH:
            raise here.error(f"this is nested more than {MAX_DEPTH} deep")
        if isinstance(value, np.ndarray | np.generic):
            count -= value.size if value.ndim else 0
            value = str(value) if value.dtype.kind == "M" else value.tolist()
        if isinstance(value, Mapping):
            places = ((str(name), item, f"{keys}[{name!r}]") for name, item in value.items())
            return here.holding(
                {name: build(item, at, depth + 1, _DataNode(name, source, keys=at)) for name, item, at in places}
            )
        if isinstance(value, list | tuple):
            return here.holding([build(item, f"{keys}[{index}]", depth + 1) for index, item in enumerate(value)])
        if isinstance(value, datetime.date):
            return here.holding(value.isoformat())
        if isinstance(value, os.PathLike):
            return here.holding(os.fspath(value))
        if not isinstance(value, str | int | float | None):
            raise here.error(
                f"a scene is made of numbers, texts, lists and dicts, and this is a {type(value).__name__}"
            )
        return here.holding(value)

    return build(data, "", 0)
