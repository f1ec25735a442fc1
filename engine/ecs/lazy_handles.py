"""Enters bodies in esper's database in bulk, and makes each one's handles only when esper is first asked for them.

Most bodies of a crowd are only ever seen as rows, and their handles would be a third of their memory. esper has no
public way to do this, so pyproject.toml admits only the versions that it has been tested with.
"""

import itertools
from collections.abc import Collection, Iterator, MutableMapping, Sequence
from typing import Any, NamedTuple, cast

import esper

from gravwell.components.base.handle import Handle, Storage


class _Batch(NamedTuple):
    kinds: tuple[type[Handle], ...]
    storage: Storage


class _LazyHandles(MutableMapping[type, Any]):
    """Stands for an entity's components by type, until one is read or changed. A dict then takes its place.

    esper only ever uses it while its world is the current one.
    """

    __slots__ = ("_batch", "_entity")

    def __init__(self, batch: _Batch, entity: int) -> None:
        self._batch, self._entity = batch, entity

    def __iter__(self) -> Iterator[type]:
        return iter(self._kinds())

    def __len__(self) -> int:
        return len(self._kinds())

    def __contains__(self, kind: object) -> bool:
        return kind in self._kinds()

    def __getitem__(self, kind: type) -> Any:
        if kind not in self:
            raise KeyError(kind)
        return self._made()[kind]

    def __setitem__(self, kind: type, component: Any) -> None:
        self._made()[kind] = component

    def __delitem__(self, kind: type) -> None:
        del self._made()[kind]

    def _kinds(self) -> Collection[type]:
        present: Collection[type] = esper._entities[self._entity]
        return self._batch.kinds if present is self else present

    def _made(self) -> dict[type, Any]:
        kinds, storage = self._batch
        database: dict[int, Any] = esper._entities
        if database[self._entity] is self:
            database[self._entity] = handles = {kind: object.__new__(kind) for kind in kinds}
            for handle in handles.values():
                handle._storage, handle._entity = storage, self._entity
        components: dict[type, Any] = database[self._entity]
        return components


def create_bodies(count: int, kinds: Sequence[type[Handle]], storage: Storage) -> list[int]:
    """New entities, each with a handle of every kind onto its row."""
    entities = list(itertools.islice(esper._entity_count, count))
    batch = _Batch(tuple(kinds), storage)
    cast(dict[int, Any], esper._entities).update(
        zip(entities, map(_LazyHandles, itertools.repeat(batch), entities), strict=True)
    )
    for kind in kinds if entities else ():
        esper._components.setdefault(kind, set()).update(entities)
    esper.clear_cache()
    return entities


def has_lazy_handles(entity: int) -> bool:
    """Then it has its handles as they were given, and nothing else."""
    return isinstance(cast(object, esper._entities[entity]), _LazyHandles)
