"""`--set KEY=VALUE`: finding its place in a scene's nodes, and applying it to a world that is under way."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gravwell.components import BlackHole, Spin
from gravwell.components.base.choices import chosen
from gravwell.components.base.fields import Mark
from gravwell.components.base.model import Model, parameters
from gravwell.components.render import Kind, Render
from gravwell.engine.ecs.system import key_of, scene_name
from gravwell.engine.errors import SceneError, suggest
from gravwell.engine.io.formats.document import Node, read_value
from gravwell.engine.io.scene.attachments import attach_files
from gravwell.engine.io.scene.camera import check_camera
from gravwell.engine.io.scene.spec import BodySpec, Settings
from gravwell.engine.io.scene.validation import Validator, scene_values
from gravwell.engine.limits import MAX_DEPTH
from gravwell.engine.world.body import Body
from gravwell.engine.world.world import World

_SETTABLE = ("dt", "G", "c", "seed", "duration", "name", "description", "camera", "visuals", "systems", "bodies")
_CHANGEABLE = ("bodies", "systems", "dt", "G", "c")
_BODY_FIELDS = ("name", "mass", "radius", "position", "velocity")


def parse_override(override: str) -> tuple[list[str], Node]:
    """The steps of the key, and the value."""
    where = f"--set {override[:200]}"
    key, equals, text = override.partition("=")
    steps = key.strip().split(".")
    if not (equals and all(steps)) or len(steps) > MAX_DEPTH:
        raise SceneError(f"{where}: expected KEY=VALUE, as in dt=0.01 or bodies.Earth.mass=2")
    return steps, read_value(text, where)


def with_value(node: Node, steps: Sequence[str], value: Node) -> Node:
    """A copy of `node` with `value` at the end of these steps."""
    if not steps:
        return replace(value, key=node.key)
    step, *rest = steps
    if isinstance(node.value, list):
        items, index = node.value.copy(), _index(step, len(node.value), value)
        items[index] = with_value(items[index], rest, value)
        return node.holding(items)
    if not isinstance(node.value, dict) and step.isdecimal():  # a vector that was left at zero
        return with_value(node.holding([value.holding(0)] * 3), steps, value)
    keys = node.value if isinstance(node.value, dict) else {}
    old = keys.get(step) or Node(None, value.source, key=value.holding(step))
    return node.holding(keys | {step: with_value(old, rest, value)})


def find_named(names: Sequence[str | None], steps: list[str], value: Node) -> tuple[int, list[str]]:
    """The item that the steps start with, and the steps left. A name may hold dots, and comes before a place."""
    for length in range(len(steps), 0, -1):
        if (name := ".".join(steps[:length])) in names:
            return names.index(name), steps[length:]
    if steps[0].isdecimal():
        return _index(steps[0], len(names), value), steps[1:]
    advice = f"{suggest(steps[0], filter(None, names))} (an entry without a `name` goes by its place, from 0)"
    raise value.error(f"nothing in `bodies` is named {steps[0]!r}: {advice}")


def find_system(kinds: Mapping[str, str], name: str, place: Node) -> str:
    """The key that a name stands for, given each system's kind by its key. The only one of a kind needs no `id`."""
    name = chosen(name, kinds)
    keys = [key for key, kind in kinds.items() if chosen(kind, [name]) == name]
    if name in kinds or not keys:
        return name
    if len(keys) > 1:
        raise place.error(f"there are {len(keys)} {name!r} systems: name one by its id, {' or '.join(keys)}")
    return keys[0]


def apply_overrides(world: World, overrides: Sequence[str]) -> None:
    """For a save, where bodies are counted one by one and what only made them can no longer be set."""
    for override in overrides:
        steps, value = parse_override(override)
        validator = Validator(world.units)
        try:
            _apply(world, steps, value, validator)
        except SceneError as error:
            raise value.error(str(error).removeprefix(f"{value.where}: ")) from None
        attach_files(world, _typed_references(world, value, validator))


def apply_change(world: World, key: str, value: Node) -> None:
    """One key of a lesson's `set`. Unlike `--set` it may be a stranger's, so it reads no file."""
    steps, validator = key.split("."), Validator(world.units)
    if steps[0] not in _CHANGEABLE or (steps[0] in ("bodies", "systems")) != (len(steps) > 1):
        raise value.error(f"{key}: a step can set bodies.NAME.KEY, systems.NAME, systems.NAME.KEY, dt, G or c")
    _apply(world, steps, value, validator)
    if _typed_references(world, value, validator)[Mark.FILE]:
        raise value.error(f"{key}: a step cannot bring in a file: name it in the scene itself")


def _typed_references(world: World, value: Node, validator: Validator) -> dict[Mark, list[Node]]:
    """The others were there already, and a save's maker may have chosen them."""
    typed = {
        mark: [node for node in nodes if node.as_text() in value.texts()]
        for mark, nodes in validator.references.items()
    }
    for node in typed[Mark.BODY]:
        if node.as_text() not in world:
            raise value.error(f"there is no body named {node.as_text()!r}")
    return typed


def set_kind(body: Body, kind: Kind) -> None:
    """The kind `black_hole` comes and goes with the BlackHole component."""
    if kind != "black_hole":
        body.discard(BlackHole)
        body[Render].kind = kind
    elif BlackHole not in body:
        body.add(BlackHole())


def _apply(world: World, steps: list[str], value: Node, validator: Validator) -> None:
    key, *rest = steps
    if key not in _SETTABLE or (key in ("systems", "bodies") and not rest):
        raise SceneError(f"this cannot be set in a save: {suggest(key, _SETTABLE)}")
    if key == "systems":
        _set_system(world, rest[0], rest[1:], value, validator)
    elif key == "bodies":
        row, rest = find_named(world.names, rest, value)
        _set_body(world, world[int(world.entities[row])], rest, value, validator)
    elif key in ("camera", "visuals"):
        _update(getattr(world.view, key), rest, value, validator)
        if key == "camera":
            check_camera(world, with_value(value.holding({}), rest, value))
    elif (setting := getattr(_changed(Settings(), steps, value, validator), key)) is None:
        raise SceneError(f"{key} needs a value")
    elif key == "seed":
        world.rng, world.info.seed = np.random.default_rng(setting), setting
    else:
        setattr(world if key in ("dt", "G", "c") else world.info, key, setting)


def _set_system(world: World, key: str, steps: list[str], value: Node, validator: Validator) -> None:
    present, known = {key_of(system): system for system in world.systems}, world.registry.systems
    key = find_system({key: scene_name(type(system)) for key, system in present.items()}, key, value)
    if not steps and isinstance(value.value, bool):
        steps = ["enabled"]
    if key in present:
        present[key].enabled = True
        _update(present[key], steps, value, validator)
    elif (key := chosen(key, known)) in known:
        world.add_system(validator.build(known[key], with_value(value.holding({}), steps, value)))
    else:
        raise SceneError(f"unknown system {key!r}: {suggest(key, {**present, **known})}")


def _set_body(world: World, body: Body, steps: list[str], value: Node, validator: Validator) -> None:
    key, known = steps[0] if steps else "", world.registry.components
    if key in _BODY_FIELDS:
        spec = BodySpec(**{key: getattr(body, key)})
        setattr(body, key, getattr(_changed(spec, steps, value, validator), key))
    elif key in ("kind", "render"):
        spec = _changed(BodySpec(), steps, value, validator)
        if spec.kind:
            set_kind(body, spec.kind)
        if spec.render and spec.render.color:
            body[Render].color = spec.render.color
    elif key not in known:
        advice = suggest(key, [*_BODY_FIELDS, "kind", "render", *known])
        raise SceneError(f"{key!r} cannot be set in a save or a step: {advice}")
    elif len(steps) == 1 and value.value is False:
        body.discard(known[key])
    elif known[key] in body:
        _update(body[known[key]], steps[1:], value, validator)
    else:
        given = with_value(value.holding({}), steps[1:], value)
        body.add(validator.build(known[key], given.holding({}) if given.value is True else given))


def _update(model: Model, steps: list[str], value: Node, validator: Validator) -> None:
    """Assigns only the parameters that the value changes, itself or by a validator, so that saved state stays."""
    changed = _changed(model, steps, value, validator)
    rebuilt = _changed(model, [], value.holding({}), Validator(validator.units))  # which may round, and has no state
    for name in parameters(type(model)):
        if name in changed.model_fields_set and getattr(changed, name) != getattr(rebuilt, name):
            setattr(model, name, getattr(changed, name))


def _changed(model: Any, steps: list[str], value: Node, validator: Validator) -> Any:
    present = as_node(scene_values(model), value)
    keys = steps[:1] or (list(value.value) if isinstance(value.value, dict) else [])
    if isinstance(model, Spin) and "tilt" in keys:
        present.value.pop("pole", None)  # the tilt takes its place
    if not steps and isinstance(value.value, dict):
        value = value.holding(present.value | value.value)
    return validator.build(type(model), with_value(present, steps, value))


def as_node(data: Any, place: Node) -> Node:
    if isinstance(data, dict):
        return place.holding({key: as_node(item, place) for key, item in data.items()})
    return place.holding([as_node(item, place) for item in data] if isinstance(data, list) else data)


def _index(step: str, count: int, value: Node) -> int:
    if not (step.isdecimal() and len(step) < 10 and int(step) < count):
        raise value.error(f"there is no item {step!r}: this list has {count}, counted from 0")
    return int(step)
