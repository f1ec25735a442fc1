"""The fields that name a body, at any depth in a system or a component."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args

from gravwell.components.base.fields import Mark, has_mark
from gravwell.components.base.model import Model, parameters, state_fields


def referenced(value: object, names_bodies: bool = False) -> Iterator[str]:
    if isinstance(value, str) and names_bodies:
        yield value
    elif isinstance(value, Model):
        for key, field in parameters(type(value)).items():
            yield from referenced(getattr(value, key), has_mark(field, Mark.BODY))
    elif isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from referenced(item, names_bodies)


@functools.lru_cache(maxsize=1024)
def naming_fields(kind: type[Model]) -> dict[str, bool]:
    """True for a field of names, and False for a parameter that may hold other models."""
    return {
        key: has_mark(field, Mark.BODY)
        for key, field in kind.model_fields.items()
        if has_mark(field, Mark.BODY) or (key not in state_fields(kind) and _may_hold_models(field.annotation))
    }


def _may_hold_models(annotation: Any) -> bool:
    if annotation in (Any, object, list, tuple) or (isinstance(annotation, type) and Model in annotation.__mro__):
        return True
    return any(map(_may_hold_models, get_args(annotation)))


def rename_in(model: Model, renames: Mapping[str, str]) -> None:
    """`renames` gives the new name for each old one."""
    for key, value in _changes(model, renames).items():
        setattr(model, key, value)


def _changes(model: Model, renames: Mapping[str, str]) -> dict[str, Any]:
    changes = {}
    for key, names_bodies in naming_fields(type(model)).items():
        value = getattr(model, key)
        if (renamed := _renamed(value, renames, names_bodies)) is not value:
            changes[key] = renamed
    return changes


def _renamed(value: Any, renames: Mapping[str, str], names_bodies: bool) -> Any:
    """The same object if nothing in it changes, and otherwise a copy, since snapshots may hold it."""
    if isinstance(value, str):
        return renames.get(value, value) if names_bodies else value
    if isinstance(value, Model) and (changes := _changes(value, renames)):
        return value.model_copy(update=changes)
    if isinstance(value, list | tuple | set | frozenset | dict):
        earlier = list(value.items() if isinstance(value, dict) else value)
        items = [_renamed(item, renames, names_bodies) for item in earlier]
        if any(item is not before for item, before in zip(items, earlier, strict=True)):
            return next(kind for kind in (list, tuple, set, frozenset, dict) if isinstance(value, kind))(items)
    return value


class NameIndex:
    """Which components of one type may name a body, so that a rename need not read them all. It may list too many."""

    def __init__(self) -> None:
        self._holders: dict[str, set[int]] = defaultdict(set)
        self._mutable: set[int] = set()  # a list, say, can change unnoticed

    def note(self, entity: int, value: object) -> None:
        if isinstance(value, str):
            self._holders[value].add(entity)
        elif isinstance(value, tuple | frozenset):
            for item in value:
                self.note(entity, item)
        elif not isinstance(value, int | float | None):
            self._mutable.add(entity)

    def holders(self, names: Iterable[str]) -> list[int]:
        return sorted(self._mutable.union(*(self._holders.get(name, ()) for name in names)))
