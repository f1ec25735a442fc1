"""Programs and scenes depend on every line of `fixtures/public_names.txt`. Add lines; never change or remove one.

It holds only what the manual shows: all else can change. `docs/public_api.py` lists each class's members.
"""

import inspect
import re
from pathlib import Path

import pytest
import typer
from manual import PAGES, ROOT, reference
from public_api import CONSTRUCTED, MEMBERS, members_of

import gravwell
from gravwell.cli import build_app
from gravwell.components.base.model import Model, parameters
from gravwell.engine.io.scene.built_in import built_in_scenes
from gravwell.engine.io.scene.json_schema import scene_schema
from gravwell.engine.world.registry import BUILT_IN
from gravwell.systems import lensing

PINNED = set((Path(__file__).parent / "fixtures" / "public_names.txt").read_text("utf-8").splitlines())
WORDS = {
    word
    for page in [*PAGES, *ROOT.glob("scenes/plugins/*.py")]
    if page.name != "architecture.md"
    for word in re.findall(r"\w+", page.read_text("utf-8"))
}


def arguments(name, function):
    for place, argument in enumerate(reference().arguments_of(function)):
        if argument.name != "self":
            where = f"{place}:" if argument.kind is argument.POSITIONAL_OR_KEYWORD else ""
            yield f"{name}({where}{argument})"


def python_names():
    for module in (gravwell, gravwell.components, gravwell.systems, lensing):
        for name in WORDS.intersection(["trace_rays"] if module is lensing else module.__all__):
            value, name = getattr(module, name), f"{module.__name__}.{name}"
            yield name
            if inspect.isclass(value) and issubclass(value, Model):
                yield from (f"{name}({field}=)" for field in parameters(value))
            elif inspect.isfunction(value) or value in CONSTRUCTED:
                yield from arguments(name, value)
    for kind in MEMBERS:
        defined = {*dir(kind), *reference().member_docstrings(kind)}
        for member in members_of(kind):
            assert member in defined, f"the manual shows {kind.__name__}.{member}, which is gone"
            yield f"{kind.__name__}.{member}"
            if inspect.isfunction(method := inspect.getattr_static(kind, member, None)):
                yield from arguments(f"{kind.__name__}.{member}", method)


def flags():
    for name, command in typer.main.get_command(build_app()).commands.items():
        yield from (f"gravwell {name} {flag}" for option in command.params for flag in option.opts if flag[0] == "-")


def scene_keys():
    schema = scene_schema(BUILT_IN)

    def walk(node, path, seen):
        if "$ref" in node and node["$ref"] not in seen:
            yield from walk(schema["$defs"][node["$ref"].rpartition("/")[2]], path, {*seen, node["$ref"]})
        yield from (f"{path}: {choice}" for choice in node.get("enum", ()))
        for key, inner in node.get("properties", {}).items():
            yield f"{path} {key}"
            yield from walk(inner, f"{path} {key}", seen)
        for inner in (node.get("items"), *node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("allOf", ())):
            if isinstance(inner, dict):
                yield from walk(inner, path, seen)

    yield from walk(schema, "scene", set())
    yield from (f"built-in {name}" for name in built_in_scenes())


def public_names():
    return {*python_names(), *flags(), *scene_keys()}


@pytest.mark.slow
def test_no_public_name_is_withdrawn():
    assert sorted(PINNED - public_names()) == []


def test_the_manual_shows_every_pinned_name():
    last_words = {line: re.findall(r"\w+", line.partition("=")[0])[-1] for line in PINNED}
    assert sorted(line for line, word in last_words.items() if word not in WORDS) == []


@pytest.mark.slow
def test_every_public_name_is_pinned():
    new = sorted(public_names() - PINNED)
    assert not new, "if these are meant to be public for good, add them to the file:\n" + "\n".join(new)
