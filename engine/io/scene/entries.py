"""Checking the entries of `bodies`, before anything is generated or read."""

from dataclasses import dataclass, replace

import numpy as np

from gravwell.components import BlackHole, Bulge, Component
from gravwell.components.base.choices import chosen
from gravwell.components.base.component import columns_of
from gravwell.engine.errors import suggest
from gravwell.engine.io.catalog.components import components_of
from gravwell.engine.io.catalog.spawning import NEEDS_UNITS
from gravwell.engine.io.formats.document import Node
from gravwell.engine.io.scene.generators.crowd import Crowd
from gravwell.engine.io.scene.real_entries import RealEntry, over_default, read_motion
from gravwell.engine.io.scene.spec import FILE_SPECS, BodySpec
from gravwell.engine.io.scene.validation import Validator, check_keys, mapping, shown
from gravwell.engine.world.generator import Generator
from gravwell.engine.world.orbit_spec import OrbitSpec
from gravwell.engine.world.registry import place_of
from gravwell.engine.world.world import World

_SOURCES = ("generate", *FILE_SPECS)
_TURNING = ("around", "i", "node")  # keys of both orbits and generators
_MISPLACED = {
    **dict.fromkeys(("x", "y", "z"), "position: [1, 0, 0]"),
    **dict.fromkeys(("vx", "vy", "vz"), "velocity: [0, 1, 0]"),
    **dict.fromkeys(("color", "colour"), "render: {color: gold}"),
    **dict.fromkeys(("moons", "planets"), "{catalog: NAME, moons: true}"),
    **{key: f"orbit: {{{key}: ...}}" for key in OrbitSpec.model_fields},
}
"""Keys that people give a body, with what they mean by them."""


@dataclass(eq=False, slots=True)
class Entry:
    """Checked, but with nothing generated or read yet."""

    node: Node
    spec: BodySpec
    generator: Generator | None
    components: dict[type[Component], Component | None]
    """None for one that is switched off."""
    real: RealEntry | None = None

    @property
    def known_count(self) -> int:
        count = getattr(self.generator, "count", 1)
        return count if isinstance(count, int) else 1


def read_entry(node: Node, world: World, validator: Validator, real: RealEntry | None = None) -> Entry:
    if not isinstance(node.value, dict):
        raise node.error(f"expected a body, as in {{name: Sun, mass: 1}}, not {shown(node)}")
    keys: dict[str, Node] = node.value
    known = world.registry.components
    sources = [key for key in keys if key in _SOURCES and key not in known]
    if len(sources) > 1:
        raise keys[sources[1]].error(f"`{sources[0]}` and `{sources[1]}` each need an entry of their own")
    model = FILE_SPECS.get(sources[0], BodySpec) if sources else BodySpec
    for key in (key for key in keys if key in _MISPLACED and key not in known and key not in model.model_fields):
        form = f"generate: {{NAME: {{{key}: ...}}}}" if "generate" in keys and key in _TURNING else _MISPLACED[key]
        raise (keys[key].key or node).error(f"unknown key {key!r}: write `{form}`")
    check_keys(keys, {**model.model_fields, **known, **dict.fromkeys(_SOURCES)})
    # A plugin's component wins, so that a key added in a later release breaks no scene.
    for key in (key for key in keys if key in known and (key in model.model_fields or key in _SOURCES)):
        world.warn(f"{place_of(known[key])}: this plugin's component replaces the body key {key!r}")
    own = {key: value for key, value in keys.items() if key in model.model_fields and key not in known}
    spec = validator.build(model, node.holding(read_motion(real, own) if real else own))
    if spec.mass is None and not sources:
        raise node.error("`mass` is missing: every body needs one, and 0 makes a test particle")
    given = {known[key]: value for key, value in keys.items() if key in known}
    for default in real_components(real, spec, node, world) if real and given else ():
        if type(default) in given:
            given[type(default)] = over_default(default, given[type(default)])
    components = {kind: _component(kind, value, validator, bool(sources)) for kind, value in given.items()}
    generator = _generator(keys["generate"], world, validator) if "generate" in sources else None
    if isinstance(generator, Crowd) and spec.mass is not None and (generator.mass, generator.body_mass) != (None, None):
        raise keys["mass"].error("mass: this is each body's, but the generator gives the masses too: keep one")
    return Entry(node, spec, generator, components, real)


def _component(kind: type[Component], node: Node, validator: Validator, is_group: bool) -> Component | None:
    if node.value is False:
        return None
    if is_group and kind is not BlackHole and isinstance(node.value, dict):
        numbers = {name for name, column in columns_of(kind).items() if isinstance(column.blank, int | float)}
        lists = {key: item for key, item in node.value.items() if key in numbers and isinstance(item.value, list)}
        if lists and all(item.value for item in lists.values()):
            return _component_for_each(kind, node, lists, validator)
    return validator.build(kind, node.holding({}) if node.value is True else node)


def _component_for_each(kind: type[Component], node: Node, lists: dict[str, Node], validator: Validator) -> Component:
    """Some of its numbers are lists, with one for each body."""
    if len({len(item.value) for item in lists.values()}) > 1:
        raise node.error(f"the lists for {' and '.join(lists)} differ in length")
    rows = zip(*(item.value for item in lists.values()), strict=True)
    parts = [validator.build(kind, node.holding(node.value | dict(zip(lists, row, strict=True)))) for row in rows]
    shared = {name: getattr(parts[0], name) for name in parts[0].model_fields_set}
    return kind(**shared | {name: np.array([getattr(part, name) for part in parts]) for name in lists})


def _generator(node: Node, world: World, validator: Validator) -> Generator:
    known = world.registry.generators
    if isinstance(node.value, str):
        node = node.holding({node.value: replace(node, value={}, key=node)})
    items = list(mapping(node, "plummer").items())
    if len(items) != 1:
        name = next((key for key, _ in items if key in known), "plummer")
        raise node.error(f"generate: expected one generator with its parameters inside: {{{name}: {{count: 100}}}}")
    name, parameters = items[0]
    if (name := chosen(name, known)) not in known:
        raise (parameters.key or node).error(f"unknown generator {name!r}: {suggest(name, known)}")
    return validator.build(known[name], parameters)


def real_components(real: RealEntry, spec: BodySpec, node: Node, world: World) -> list[Component]:
    """Only what suits its kind. A plugin's own `bulge` would pull as well as the catalogue's, so it has its place."""
    if world.units is None:
        raise node.value["catalog"].error(f"catalog: {NEEDS_UNITS}")
    hole = node.value.get("black_hole")
    is_hole = (spec.kind or real.body.kind) == "black_hole" or (hole is not None and hole.value is not False)
    displaced = Bulge if world.registry.components["bulge"] is not Bulge else None
    components = components_of(real.body, world.units)
    return [part for part in components if type(part) is not displaced and isinstance(part, BlackHole) == is_hole]
