"""Controls made from the fields of any model: a system, a component, the visuals. Plugins get them for free."""

import dataclasses
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from gravwell.components.base.dimensions import QUANTITY, Dimension
from gravwell.components.base.docstrings import documented_fields
from gravwell.components.base.fields import Mark, dimension_of, has_mark
from gravwell.components.base.model import Model
from gravwell.engine.astro.units import quantity
from gravwell.engine.errors import SceneError
from gravwell.engine.io.formats.document import read_value
from gravwell.engine.io.formats.files import read_whole
from gravwell.engine.io.formats.maps import only_pixels
from gravwell.engine.io.world import World
from gravwell.engine.window.frame import WindowFrame
from gravwell.systems.ui.widgets import basic
from gravwell.systems.ui.widgets.form import Assign, Form
from gravwell.systems.ui.widgets.scales import Scale

_MOST_ITEMS = 20
_TOWARDS_INFINITY = 500  # times the usual drag


def model_rows(form: Form, model: Model, names: Iterable[str]) -> None:
    """For a model that belongs to the window, and so can be set at once."""
    for name in names:
        field_row(form, name, documented_fields(type(model))[name], getattr(model, name), partial(setattr, model, name))


def world_rows(form: Form, kind: type[Model], values: Mapping[str, Any], find: Callable[[World], Model]) -> None:
    """For a model in the world, of which the snapshot has these values."""

    def change(name: str, world: World, value: Any) -> None:
        if has_mark(kind.model_fields[name], Mark.FILE) and value:
            load_file(world, value, has_mark(kind.model_fields[name], Mark.PICTURE))
        setattr(find(world), name, value)

    for name, value in values.items():
        assign = form.edit(name.replace("_", " "), partial(change, name))
        field_row(form, name, documented_fields(kind)[name], value, assign)


def load_file(world: World, name: str, is_picture: bool) -> None:
    """Into `world.files`. The name is relative to the scene."""
    content = read_whole((world.sources[0].parent if world.sources else Path()) / name, name)
    world.files[name] = only_pixels(name, content) if is_picture else content


def field_row(form: Form, key: str, field: FieldInfo, value: Any, assign: Assign) -> None:
    name, about = basic.words(key), field.description
    kinds = list(_alternatives(field.annotation))
    optional = NoneType in kinds
    kind, *others = (kind for kind in kinds if kind is not NoneType)
    nothing = {None: "auto"} if optional else {}
    if others:
        _text_row(form, name, field, value, assign)
    elif kind is bool and not optional:
        form.toggle(name, value, assign, about)
    elif get_origin(kind) is Literal:
        choices = {choice: str(choice).replace("_", " ") for choice in get_args(kind)}
        form.choice(name, value, nothing | choices, assign, about)
    elif kind is float and field.default == math.inf:
        scale = _scale(form.frame, field, whole=False)
        scale = dataclasses.replace(scale, typical=_TOWARDS_INFINITY * scale.typical)
        finite = None if value == math.inf else value
        form.number(name, finite, scale, lambda new: assign(math.inf if new is None else new), about, "infinite")
    elif kind in (int, float):
        form.number(name, value, _scale(form.frame, field, kind is int), assign, about, "auto" * optional)
    elif kind is str and has_mark(field, Mark.BODY):
        names = form.frame.snapshot.names.values()
        form.choice(name, value, nothing | dict(zip(names, names, strict=True)), assign, about, search=True)
    elif kind is str:
        form.text(name, value or "", lambda text: assign(None if optional and not text else text), about)
    elif kind == tuple[float, float, float] and has_mark(field, Mark.COLOR):
        form.color(name, value, assign, optional)
    elif kind == tuple[float, float, float] and value is not None:
        scale = _scale(form.frame, field, whole=False)
        form.vector(name, value, scale, lambda axis, part: assign((*value[:axis], part, *value[axis + 1 :])))
    elif isinstance(value, list) and 0 < len(value) <= _MOST_ITEMS and isinstance(value[0], Model):
        _list_rows(form, name, value, assign)
    else:
        _text_row(form, name, field, value, assign)


def typical(frame: WindowFrame, dimension: Dimension) -> float:
    """A size that would matter in this view of this scene."""
    snapshot = frame.snapshot
    length, time = frame.camera.distance / 20, 20 * snapshot.dt
    mass = float(snapshot.masses.max(initial=0)) / 10 or 1.0 if dimension.mass else 1.0
    return float(length**dimension.length * time**dimension.time * mass**dimension.mass * 90**dimension.angle)


def _list_rows(form: Form, name: str, items: list[Model], assign: Assign) -> None:
    def replace(place: int, key: str, value: Any) -> None:
        changed = [item.clone() for item in items]
        setattr(changed[place], key, value)
        assign(changed)

    for place, item in enumerate(items):
        with basic.scope(f"{name} {place}"):
            basic.heading(f"{name} {place + 1}")
            for key, field in documented_fields(type(item)).items():
                field_row(form, key, field, getattr(item, key), partial(replace, place, key))


def _text_row(form: Form, name: str, field: FieldInfo, value: Any, assign: Assign) -> None:
    """Whatever has no control of its own is written as in a scene."""

    def read(text: str) -> None:
        annotation = Annotated[field.annotation, *field.metadata, None]  # type: ignore[name-defined]
        context = {QUANTITY: partial(quantity, units=form.units)}
        try:
            adapter: TypeAdapter[Any] = TypeAdapter(list[annotation], config=ConfigDict(arbitrary_types_allowed=True))
            assign(adapter.validate_python([read_value(text, "text").plain()], context=context)[0])
        except ValidationError as error:
            raise SceneError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None

    form.text(name, json.dumps(to_jsonable_python(value, fallback=str), ensure_ascii=False), read, field.description)


def _alternatives(annotation: Any) -> Iterator[Any]:
    if get_origin(annotation) is Annotated:
        yield from _alternatives(get_args(annotation)[0])
    elif get_origin(annotation) in (Union, UnionType):
        for alternative in get_args(annotation):
            yield from _alternatives(alternative)
    else:
        yield annotation


def _scale(frame: WindowFrame, field: FieldInfo, whole: bool) -> Scale:
    limits: dict[str, float] = {}
    unread: list[Any] = [field]
    while unread:
        note = unread.pop()
        unread += [*note.metadata, note.annotation] if isinstance(note, FieldInfo) else get_args(note)
        limits |= {name: getattr(note, name) for name in ("ge", "gt", "le", "lt") if hasattr(note, name)}
    low, high = limits.get("ge", limits.get("gt", -math.inf)), limits.get("le", limits.get("lt", math.inf))
    margin = 1 if whole else 1e-5 * (high - low) if high - low < 1e50 else 1e-300
    low, high = low + margin * ("gt" in limits), high - margin * ("lt" in limits)
    dimension = dimension_of(field) or Dimension()
    return Scale(dimension, low, high, whole, 20 if whole else typical(frame, dimension))
