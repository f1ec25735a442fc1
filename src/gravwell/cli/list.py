"""`gravwell list`: what a scene can be made of."""

import inspect
import json
import textwrap
from collections.abc import Mapping
from enum import Enum, StrEnum
from typing import Annotated, Literal, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from gravwell.cli.options import PluginOption
from gravwell.cli.terminal import show
from gravwell.components.base.dimensions import LENGTH, MASS
from gravwell.components.base.docstrings import documented_fields
from gravwell.components.base.fields import dimension_of
from gravwell.components.base.model import Model
from gravwell.engine.astro.units import Units, describe
from gravwell.engine.ecs.system import System
from gravwell.engine.io.catalog import RealBody, real_bodies
from gravwell.engine.io.plugins.loading import build_registry
from gravwell.engine.io.scene.built_in import describe_scene, gallery
from gravwell.engine.world.registry import is_built_in

WIDTH = 110
NAME_COLUMN = 32


class Topic(StrEnum):
    scenes = "scenes"
    bodies = "bodies"
    systems = "systems"
    components = "components"
    generators = "generators"


def command(
    topic: Annotated[Topic | None, typer.Argument(help="List only these. `bodies` are those of the catalogue.")] = None,
    plugin: PluginOption = None,
) -> None:
    """List scenes, real bodies, systems, components and generators. The last three come with their parameters."""
    registry = build_registry(plugin or ())
    for shown in [topic] if topic else Topic:
        show(shown.capitalize())
        if shown is Topic.scenes:
            _show_scenes()
        elif shown is Topic.bodies:
            _show_bodies(in_full=topic is not None)
        else:
            _show_models(getattr(registry, shown))
        show("")


def _show_scenes() -> None:
    for subject, scenes in gallery().items():
        show(f"  {subject}")
        for name, path in scenes.items():
            title, description = describe_scene(path)
            _show_row(f"    {name}", description or title)


def _show_bodies(in_full: bool) -> None:
    bodies = real_bodies().values()
    if not in_full:
        show(f"  `gravwell list bodies` names the {len(bodies)} real bodies that `catalog` takes.")
        return
    for root in (body for body in bodies if body.parent is None):
        show(f"  {', or '.join(root.system_names)}")
        for body in (body for body in bodies if body.root is root):
            _show_row(f"    {body.name}", _about(body))


def _about(body: RealBody) -> str:
    units = Units()
    facts = [body.description, describe(body.mass_in(units), MASS, units)]
    facts += [f"radius {describe(radius, LENGTH, units)}"] if (radius := body.radius_in(units)) else []
    estimates = f" Estimated: {', '.join(body.estimates)}." if body.estimates else ""
    names = [f"{name} {body.name}" if name.isdecimal() else name for name in body.other_names]
    return f"{', '.join(facts)}.{estimates}" + (f" Also {', '.join(names)}." if names else "")


def _show_models(models: Mapping[str, type[Model]]) -> None:
    for name, model in sorted(models.items()):
        origin = "" if is_built_in(model) else f" (plugin {model.__module__})"
        _show_row(f"  {name}", inspect.cleandoc(model.__doc__ or "").partition("\n\n")[0] + origin)
        _show_parameters(model, " " * 6)


def _show_parameters(model: type[Model], indent: str) -> None:
    for parameter, field in documented_fields(model).items():
        if not (issubclass(model, System) and parameter in System.model_fields):
            _show_row(f"{indent}{field.alias or parameter}: {_default(field)}", _explain(field))
            for inner in (field.annotation, *get_args(field.annotation)):
                if isinstance(inner, type) and issubclass(inner, Model) and inner is not model:
                    _show_parameters(inner, indent + " " * 4)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "(required)"
    value = field.get_default(call_default_factory=True)
    value = value.value if isinstance(value, Enum) else value
    return "(none)" if value is None else value if isinstance(value, str) else json.dumps(value, default=str)


def _explain(field: FieldInfo) -> str:
    notes = [field.description or ""]
    if get_origin(field.annotation) is Literal:
        notes.append(f"One of: {', '.join(map(str, get_args(field.annotation)))}.")
    if dimension := dimension_of(field):
        powers = [name if power == 1 else f"{name}^{power:g}" for name, power in vars(dimension).items() if power]
        notes.append(f"[{' '.join(powers)}]")
    return " ".join(notes)


def _show_row(name: str, text: str) -> None:
    start = f"{name}  ".ljust(NAME_COLUMN)
    lines = textwrap.wrap(" ".join(text.split()), WIDTH, initial_indent=start, subsequent_indent=" " * NAME_COLUMN)
    for line in lines or [name]:
        show(line)
