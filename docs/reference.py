"""`python docs/reference.py` writes the pages of docs/reference that come from the code's fields and docstrings."""

import ast
import dataclasses
import functools
import inspect
import json
import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, EnumType
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import typer
from public_api import CONSTRUCTED, FUNCTIONS, MEMBERS, REACHED_BY, members_of
from pydantic import BaseModel
from pydantic.fields import FieldInfo

import gravwell
from gravwell.cli import build_app
from gravwell.components.base.docstrings import documented_fields
from gravwell.engine.io.scene.spec import FILE_SPECS, BodySpec, Settings
from gravwell.engine.io.scene.system_list import default_systems
from gravwell.engine.window.bindings import SECTIONS
from gravwell.engine.world.registry import BUILT_IN

FOLDER = Path(__file__).with_suffix("")
NOTICE = "<!-- Written by `python docs/reference.py`. Edit the docstrings or that script, not this page. -->"

UNITS = (
    "A plain number is in the scene's units, or in degrees for an angle. A key with a unit also takes a quantity such "
    "as `30 km/s`."
)
KEY_COLUMNS = "Key", "Default", "Unit", "Meaning"


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Without the columns that are empty in every row."""
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    kept = [place for place in range(len(columns)) if any(row[place] for row in cells)]
    lines = [columns, ["---"] * len(columns), *cells] if cells else []
    return "\n".join(f"| {' | '.join(line[place] for place in kept)} |" for line in lines)


def listed(names: Iterable[object], last: str = "and") -> str:
    *others, final = (f"`{name}`" for name in names)
    return f"{', '.join(others)} {last} {final}" if others else final


# Docstrings come from the source, since Python keeps none for attributes and invents some for dataclasses and enums.


@functools.cache
def classes_in(module: str) -> dict[str, ast.ClassDef]:
    source = Path(inspect.getfile(sys.modules[module])).read_text("utf-8")
    return {node.name: node for node in ast.parse(source).body if isinstance(node, ast.ClassDef)}


def docstring(kind: type) -> str:
    return ast.get_docstring(classes_in(kind.__module__)[kind.__name__]) or ""


def member_docstrings(kind: type) -> dict[str, str]:
    """Of every attribute and method, inherited or not. Those that have no docstring get an empty one."""
    found: dict[str, str] = {}
    for base in kind.__mro__:
        if base.__module__.startswith("gravwell."):
            for name, text in definitions(classes_in(base.__module__)[base.__name__].body):
                found[name] = found.get(name) or text
    return found


def definitions(body: list[ast.stmt]) -> Iterator[tuple[str, str]]:
    for node, following in pairwise([*body, ast.Pass()]):
        match node:
            case ast.FunctionDef(name="__init__"):
                yield from definitions(node.body)
            case ast.FunctionDef():
                yield node.name, ast.get_docstring(node) or ""
            case ast.AnnAssign(target=target) | ast.Assign(targets=[target]):
                text = ast.get_docstring(ast.Module([following], [])) or ""
                yield ast.unparse(target).removeprefix("self."), text


# Scenes


def parts_of(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from parts_of(argument)


def model_in(field: FieldInfo) -> Any:
    kinds = (part for part in parts_of(field.annotation) if inspect.isclass(part) and not get_args(part))
    return next((kind for kind in kinds if issubclass(kind, BaseModel)), None)


def default_of(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    return "" if isinstance(value, BaseModel) else as_typed(value)


def as_typed(value: Any) -> str:
    """As a user would write it in a scene or on the command line."""
    if value is None or value in ("", (), [], {}, math.inf):
        return ""
    text = str(value) if isinstance(value, str | Path | Enum) else json.dumps(value)
    return "`" + re.sub(r"\.0\b", "", text) + "`"


def unit_of(field: FieldInfo) -> str:
    notes = [*field.metadata, *parts_of(field.annotation)]
    return ", ".join(dict.fromkeys(in_words(note) for note in notes if isinstance(note, gravwell.Dimension)))


def in_words(dimension: gravwell.Dimension) -> str:
    powers = dataclasses.asdict(dimension)
    above, below = (
        " ".join(name + {1: "", 2: "²", 3: "³"}[abs(power)] for name, power in powers.items() if power * sign > 0)
        for sign in (1, -1)
    )
    return f"{above or 1} / {below}" if below else above


def with_choices(text: str, annotation: Any) -> str:
    """Starts the text with the values that a key or an option takes, unless it names them all."""
    choices: list[object] = []
    for part in parts_of(annotation):
        choices += get_args(part) if get_origin(part) is Literal else part if isinstance(part, EnumType) else ()
    return text if all(f"`{choice}`" in text for choice in choices) else f"{listed(choices, 'or')}. {text}"


def keys(model: Any, without: Iterable[str] = (), linked: Iterable[str] = (), prefix: str = "") -> Iterator[list[str]]:
    """A row for each key, and then for those inside it, unless it is `linked` to a section of its own."""
    for name, field in documented_fields(model).items():
        if name in linked:
            yield [f"[`{name}`](#{name})", "", "", field.description or docstring(model_in(field)).split("\n\n")[0]]
        elif name not in without:
            key = prefix + (field.alias or name)
            yield [
                f"`{key}`",
                default_of(field),
                unit_of(field),
                with_choices(field.description or "", field.annotation),
            ]
            if inner := model_in(field):
                yield from keys(inner, prefix=f"{key}.")


def entry(name: str, model: type) -> list[str]:
    return [f"## {name}", docstring(model), table(KEY_COLUMNS, keys(model))]


def scene_page() -> Iterator[str]:
    views = "camera", "visuals"
    structure = {
        "bodies": "A list of [bodies](#body) and [groups](#group), which may be empty.",
        "systems": "A list of [systems](systems.md) to add, configure or switch off.",
        "extends": "A scene to start from: a file or a built-in name.",
        "plugins": "Python files of [plugins](../guides/plugin-authors.md), which run only with the user's consent.",
    }
    rows = [[f"`{key}`", "", "", meaning] for key, meaning in structure.items()]
    yield "# Scene keys"
    yield f"[The guide for scene authors](../guides/scene-authors.md) shows how to use these keys. {UNITS}"
    yield from ("## Top level", "A scene needs `bodies` or `extends`. Paths are relative to its file.")
    yield table(KEY_COLUMNS, [*rows, *keys(Settings, linked=[*views, "lesson"])])
    yield from ("## body", "An entry in `bodies`. It also takes any [component](components.md) as a key.")
    yield table(KEY_COLUMNS, keys(BodySpec, linked=["orbit"]))
    yield from entry("orbit", model_in(BodySpec.model_fields["orbit"]))
    yield "## group"
    yield (
        "An entry with `generate`, which holds one [generator](generators.md), or with [`table`](#table) makes a "
        "group of bodies. `name` names the group, and `position`, `velocity` and `orbit` move it as one. The other "
        "keys of a [body](#body) apply to each member."
    )
    for key, model in FILE_SPECS.items():
        yield from (f"## {key}", f"An entry in `bodies` with `{key}` takes these keys, beside a [body's](#body).")
        yield table(KEY_COLUMNS, keys(model, without=BodySpec.model_fields))
    for key in views:
        yield from entry(key, model_in(Settings.model_fields[key]))
    step = model_in(model_in(Settings.model_fields["lesson"]).model_fields["steps"])
    yield from ("## lesson", "A list of steps, which may also stand under the key `steps`.", docstring(step))
    yield table(KEY_COLUMNS, keys(step, linked=views))


def shared_rows(tables: Iterable[Sequence[tuple[str, ...]]]) -> list[tuple[str, ...]]:
    """Those that many tables have, and a page gives only once."""
    return [row for row, count in Counter(row for rows in tables for row in rows).items() if count > 3]


def models_page(title: str, lead: str, models: Mapping[str, type], without: Iterable[str] = ()) -> Iterator[str]:
    yield from (f"# {title}", f"{lead} {UNITS}", " · ".join(f"[{name}](#{name})" for name in sorted(models)))
    rows = {name: [tuple(row) for row in keys(models[name], without)] for name in sorted(models)}
    shared = shared_rows(rows.values())
    if shared:
        yield from ("## Shared keys", table(KEY_COLUMNS, shared))
    for name, own in rows.items():
        yield from (f"## {name}", docstring(models[name]))
        yield table(KEY_COLUMNS, [row for row in own if row not in shared])
        if also := [row[0].strip("`") for row in shared if row in own]:
            yield f"It [also takes](#shared-keys) {listed(also)}."
        if models[name].__name__ in (*gravwell.components.__all__, *gravwell.systems.__all__):
            yield f"In Python: `{public_name(models[name])}`."


def public_name(value: Any) -> str:
    modules = gravwell, gravwell.components, gravwell.systems, gravwell.systems.lensing
    home = next(module for module in modules if value.__name__ in module.__all__)
    return f"{home.__name__}.{value.__name__}"


# Commands and controls


def option_row(option: Any, annotation: Any) -> tuple[str, str, str]:
    is_flag = getattr(option, "is_flag", False)
    words = [", ".join([*option.opts, *option.secondary_opts]), "" if is_flag else option.metavar or ""]
    name = argument_name(option) if option.param_type_name == "argument" else " ".join(words).strip()
    meaning, _, stated = (option.help or "").partition("[default: ")  # where a preset may change it
    default = "required" if option.required else "" if is_flag else as_typed(option.default)
    stated = stated.removesuffix("]")
    return f"`{name}`", (stated if " " in stated else as_typed(stated)) or default, with_choices(meaning, annotation)


def argument_name(argument: Any) -> str:
    return str(argument.metavar or argument.name.upper()).strip("[]")


def commands_page() -> Iterator[str]:
    columns = "Option", "Default", "Meaning"
    app: Any = typer.main.get_command(build_app())
    options = {}
    for name, command in app.commands.items():
        hints = get_type_hints(command.callback)
        options[name] = [option_row(option, hints[option.name]) for option in command.params if not option.hidden]
    shared = [row for row in shared_rows(options.values()) if row[0].startswith("`-")]
    yield "# Commands"
    yield (
        "`gravwell COMMAND --help` prints the same text. With no command, `gravwell [SCENE]` plays. Results go to "
        "standard output, and progress, warnings and errors to standard error. The exit status is 0 for success, 1 if "
        "the run failed, 2 for bad input and 130 if the command was asked to stop."
    )
    yield " · ".join(f"[{name}](#{name})" for name in options)
    yield from ("## Shared options", table(columns, shared))
    for name, command in app.commands.items():
        arguments = [
            argument_name(argument) if argument.required else f"[{argument_name(argument)}]"
            for argument in command.params
            if argument.param_type_name == "argument"
        ]
        yield from (f"## {name}", f"`{' '.join(['gravwell', name, *arguments])}`", inspect.cleandoc(command.help))
        yield table(columns, [row for row in options[name] if row not in shared])
        if also := [row[0].strip("`").split()[0] for row in shared if row in options[name]]:
            yield f"It [also takes](#shared-options) {listed(also)}."


def controls_page() -> Iterator[str]:
    yield "# Controls"
    yield (
        "H shows this list in the window. On macOS, Cmd works as Ctrl. On a trackpad, two fingers work as the wheel, "
        "in the direction that the system is set to."
    )
    for title, section in SECTIONS.items():
        rows = [(" or ".join(f"`{chord}`" for chord in binding.chords), binding.description) for binding in section]
        yield from (f"## {title}", table(("Input", "Action"), rows))


# Python


def arguments_of(function: Any) -> list[inspect.Parameter]:
    """Without annotations, which name internal types."""
    return [each.replace(annotation=each.empty) for each in inspect.signature(function).parameters.values()]


def call_of(name: str, function: Any) -> str:
    return name + str(inspect.Signature([each for each in arguments_of(function) if each.name != "self"]))


def python_page() -> Iterator[str]:
    yield "# Python"
    yield (
        "These names, and the classes of the [systems](systems.md) and [components](components.md), keep working in "
        "later releases. Whatever else you can reach, such as `gravwell.engine`, is internal. The guides for "
        "[researchers](../guides/researchers.md) and [plugin authors](../guides/plugin-authors.md) show them in use, "
        "along with the types `BodyName`, `Vector`, `Color` and `ForceKernel`."
    )
    yield " · ".join(f"[{name}](#{name.lower()})" for name in ["Functions", *(kind.__name__ for kind in MEMBERS)])
    yield "## Functions"
    for function in FUNCTIONS:
        yield from (f"### {function.__name__}", f"`{call_of(public_name(function), function)}`")
        yield inspect.cleandoc(function.__doc__ or "")
    for kind in MEMBERS:
        yield f"## {kind.__name__}"
        name = REACHED_BY.get(kind) or public_name(kind)
        yield f"`{call_of(name, kind) if kind in CONSTRUCTED else name}`"
        yield docstring(kind)
        yield from members(kind)


def members(kind: type) -> Iterator[str]:
    """A table of those that have a docstring, and a list of the rest."""
    names, docstrings, calls = members_of(kind), member_docstrings(kind), {}
    if kind is not gravwell.Collision and kind.__base__ is gravwell.Collision.__base__:
        shared = [field.name for field in dataclasses.fields(kind.__mro__[1])]
        names = [name for name in names if name not in shared]
        yield f"It has {listed(shared)}, as a [Collision](#collision) does."
    for name in names:
        value = inspect.getattr_static(kind, name, None)
        calls[name] = call_of(name, value) if inspect.isfunction(value) else name
    rows = [(f"`{calls[name]}`", docstrings[name]) for name in names if docstrings.get(name)]
    yield table(("Name", "Meaning"), rows)
    if rest := [calls[name] for name in names if not docstrings.get(name)]:
        yield f"It {'also ' if rows else ''}has {listed(rest)}."


def pages() -> dict[Path, str]:
    systems = (
        f"A scene runs {listed(default_systems(BUILT_IN))} unless it switches them off, and lists any others under "
        "`systems`. Each also takes `enabled`, and an `id`, which lets a scene list it twice. `--set` and `extends` "
        "find a system by its `id` or, if it is the only one of its kind, by its name."
    )
    components = (
        "Each is a key of a [body](scene.md#body). In Python, `gravwell.components` also has `Name`, and the "
        "`Position`, `Velocity`, `Mass`, `Radius` and `Render` of every body."
    )
    blocks = {
        "scene": scene_page(),
        "systems": models_page("Systems", systems, BUILT_IN.systems, without=gravwell.System.model_fields),
        "components": models_page("Components", components, BUILT_IN.components),
        "generators": models_page("Generators", "Each makes a [group](scene.md#group) of bodies.", BUILT_IN.generators),
        "commands": commands_page(),
        "controls": controls_page(),
        "python": python_page(),
    }
    return {FOLDER / f"{name}.md": "\n\n".join([NOTICE, *filter(None, page)]) + "\n" for name, page in blocks.items()}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for path, text in pages().items():
        path.write_text(text, "utf-8", newline="\n")
