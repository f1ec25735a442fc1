"""`gravwell new`: a scene or a plugin to start from."""

import json
import keyword
import re
import sys
from enum import StrEnum
from importlib.machinery import PathFinder
from pathlib import Path
from string import Template
from typing import Annotated

import typer

import gravwell
from gravwell.cli.terminal import show
from gravwell.engine.ecs.system import scene_name
from gravwell.engine.errors import SceneError
from gravwell.engine.io.output import check_output
from gravwell.engine.platforms import command_line
from gravwell.engine.world.registry import BUILT_IN

TEMPLATES = Path(__file__).parent / "templates"


class Thing(StrEnum):
    scene = "scene"
    plugin = "plugin"


def command(
    thing: Annotated[Thing, typer.Argument(metavar="scene|plugin", help="What to write.")],
    name: Annotated[Path, typer.Argument(metavar="NAME", help="What to call it. It may start with a folder.")],
) -> None:
    """Write a commented scene, or a plugin with its scene and test. It overwrites nothing."""
    if not name.name.strip(". "):
        raise SceneError(f"{name}: this is a folder; give a name, such as my_{thing}")
    files = _scene(name) if thing is Thing.scene else _plugin(name)
    for file in files:
        if file.exists() or file.is_symlink():
            raise SceneError(f"{file}: this exists already, and `new` overwrites nothing; choose another name")
        check_output(file)
    for file, text in files.items():
        file.write_text(text, "utf-8")
        show(f"Wrote {file}")
    scene, *_ = (command_line([file]) for file in files)
    show(f"Play it:  gravwell {scene}" + (" --trust" if thing is Thing.plugin else ""))
    if thing is Thing.plugin:
        show(f"Test it:  pytest {command_line(list(files)[-1:])}")


def _scene(name: Path) -> dict[Path, str]:
    file = name if name.suffix.lower() in (".yaml", ".yml") else name.with_name(f"{name.name}.yaml")
    return {file: _filled("scene.yaml", file=command_line([" ".join(file.name.split())]), title=_title(file.stem))}


def _plugin(path: Path) -> dict[Path, str]:
    words = re.split(r"[-_ ]+", path.name.removesuffix(".py"))
    class_name = "".join(word[:1].upper() + word[1:] for word in words)
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", class_name):
        raise SceneError(f"{path.name}: a plugin's name is letters, digits and _, and starts with a letter")
    name = scene_name(type(class_name, (), {}))
    reserved = {*BUILT_IN.systems, *gravwell.__all__, "Annotated"}
    taken = keyword.iskeyword(name) or keyword.iskeyword(class_name) or {name, class_name} & reserved
    if not path.with_name(f"{name}.py").exists() and (
        taken or name in sys.stdlib_module_names or PathFinder.find_spec(name)
    ):
        raise SceneError(f"{name}: Python or gravwell uses this name already; try my_{name}")
    class_name = class_name.removesuffix("System")
    fields = {"name": name, "Class": class_name, "title": _title(name)}
    return {
        path.with_name(f"{name}.yaml"): _filled("plugin.yaml", **fields),
        path.with_name(f"{name}.py"): _filled("plugin.py", **fields),
        path.with_name(f"test_{name}.py"): _filled("test_plugin.py", **fields),
    }


def _title(name: str) -> str:
    """Quoted, so that any name is text in YAML."""
    return json.dumps(name[:1].upper() + name[1:].replace("_", " "), ensure_ascii=False)


def _filled(template: str, **fields: str) -> str:
    return Template((TEMPLATES / f"{template}.txt").read_text("utf-8")).substitute(fields)
