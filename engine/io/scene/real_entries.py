"""The `catalog` entries of a scene: one for each body that they stand for, with what the entry changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gravwell.components import Component
from gravwell.engine.errors import SceneError
from gravwell.engine.io.catalog.bodies import RealBody
from gravwell.engine.io.catalog.families import satellites_of
from gravwell.engine.io.catalog.names import Match, look_up
from gravwell.engine.io.formats.document import Node
from gravwell.engine.io.scene.spec import CatalogSpec
from gravwell.engine.io.scene.validation import Validator

MOTION = "position", "velocity"
_DISPLACES = {
    "orbit": MOTION,
    **dict.fromkeys(MOTION, ("orbit",)),
    "radius": ("density",),
    "density": ("radius",),
    "tilt": ("pole",),
    "pole": ("tilt",),
    **dict.fromkeys(("inner", "outer"), ("bands",)),
    "j2": ("flattening",),
}
"""Keys, of a body or of a component, with the earlier values that would contradict them."""


@dataclass(eq=False)
class RealEntry:
    body: RealBody
    name: str
    host: str | None = None
    """The body that brought it along, as a planet does its moons."""
    is_implied: bool = False
    """No entry names it, so it gives way to another body of its name."""
    replaced: NDArray[np.bool_] | None = None
    """(2, 3): the coordinates of its true state that the entry replaces. None if the entry places it."""
    is_absolute: bool = False
    """It has been placed from the scene's origin, and not from another body."""
    is_barycentre: bool = False
    """It has been placed at the barycentre of its moons."""

    @property
    def in_true_place(self) -> bool:
        return self.replaced is not None


@dataclass(eq=False)
class Listed:
    node: Node
    epoch: float | None
    real: RealEntry | None = None
    satellites: list[RealBody] = field(default_factory=list)


def with_satellites(nodes: Sequence[Node], epochs: Sequence[float | None]) -> list[Listed]:
    """An entry for a real body that an extended scene or a host has brought changes that body, and adds none."""
    listed: list[Listed] = []
    named: dict[tuple[RealBody, str | None], Listed] = {}
    for node, epoch in zip(nodes, epochs, strict=True):
        if not (match := match_of(node)):
            listed.append(Listed(node, epoch))
            continue
        name = name_of(node)
        assert name
        key = match.body, None if name in (match.name, match.body.name) else name
        if (item := named.get(key)) and item.node.source != node.source:
            item.node = item.node.holding(overlaid(item.node, node).value)
        else:
            listed.append(item := Listed(node, epoch, RealEntry(match.body, name)))
            named[key] = item
        if "moons" in node.value or not item.satellites:
            item.satellites = _satellites(match, node)
    for host in [item for item in listed if item.satellites]:
        _bring_satellites(host, listed, named)
    return listed


def match_of(node: Node) -> Match | None:
    if not (isinstance(node.value, dict) and (key := node.value.get("catalog"))):
        return None
    text = key.as_text()
    try:
        return look_up(text)
    except SceneError as error:
        raise key.error(str(error)) from None


def name_of(node: Node) -> str | None:
    """Of an entry of any kind."""
    if isinstance(node.value, dict) and (name := node.value.get("name")) and name.value is not None:
        return str(name.as_text())
    return match.name if (match := match_of(node)) else None


def overlaid(old: Node, new: Node) -> Node:
    """The keys of both. Those of a component are replaced one by one."""
    if not (isinstance(old.value, dict) and isinstance(new.value, dict)):
        return new
    gone = {other for key in new.value for other in _DISPLACES.get(key, ())}
    kept = {key: value for key, value in old.value.items() if key not in gone}
    both = {key: overlaid(kept[key], value) for key, value in new.value.items() if key in kept and key != "orbit"}
    return new.holding(kept | new.value | both)


def over_default(default: Component, node: Node) -> Node:
    """A component's keys, with the catalogue's values for the rest."""
    values = {name: node.holding(getattr(default, name)) for name in default.model_fields_set}
    return overlaid(node.holding(values), node.holding({}) if node.value is True or node.value is None else node)


def read_motion(real: RealEntry, keys: dict[str, Node]) -> dict[str, Node]:
    """Notes which coordinates the entry replaces. A null keeps the true one, and comes back as 0."""
    replaced, keys = np.zeros((2, 3), bool), keys.copy()
    for row, key in enumerate(MOTION):
        if key in keys and isinstance(parts := keys[key].value, list):
            replaced[row] = [axis >= len(parts) or parts[axis].value is not None for axis in range(3)]
            keys[key] = keys[key].holding([part.holding(0) if part.value is None else part for part in parts])
    has_orbit = "orbit" in keys and keys["orbit"].value is not None
    is_placed = has_orbit or (replaced[0].all() and ("velocity" not in keys or replaced[1].all()))
    real.replaced = None if is_placed else replaced
    return keys


def with_true_motion(node: Node) -> Node:
    """With its true state spelt out as nulls, so that `--set` can change one number and leave the rest."""
    if not match_of(node) or node.value.keys() & {"orbit", "position"}:
        return node
    return node.holding(dict.fromkeys(MOTION, node.holding([node.holding(None)] * 3)) | node.value)


def _satellites(match: Match, node: Node) -> list[RealBody]:
    keys = {key: value for key, value in node.value.items() if key in ("catalog", "moons")}
    return satellites_of(match, Validator().build(CatalogSpec, node.holding(keys)).moons)


def _bring_satellites(host: Listed, listed: list[Listed], named: dict[tuple[RealBody, str | None], Listed]) -> None:
    """They follow it in the list. Those of a second copy of a body are named after that."""
    assert host.real
    names = {host.real.body: host.real.name}
    copies = [item for (body, _), item in named.items() if body is host.real.body]
    is_copy = host is not named.get((host.real.body, None), next(iter(copies), host))
    place = listed.index(host) + 1
    for body in host.satellites:
        name = f"{body.name} ({host.real.name})" if is_copy else body.name
        if not (item := named.get(key := (body, name if is_copy else None))):
            node = host.node.holding({"catalog": host.node.value["catalog"]})
            item = named[key] = Listed(node, host.epoch, RealEntry(body, name, is_implied=True))
        elif (index := listed.index(item)) >= place:
            item.epoch = host.epoch
            del listed[index]
        assert item.real
        if item not in listed:
            listed.insert(place, item)
            place += 1
        names[body], item.real.host = item.real.name, names[body.ancestors[0]]
