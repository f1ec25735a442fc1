"""Drivers forgive different slips, so shaders are held to the letter of the GLSL specification."""

import itertools
import re
import subprocess
from pathlib import Path

import pytest

pytest.importorskip("moderngl")

from gravwell.engine.gfx.shaders import shader_source
from gravwell.systems.lensing.glsl import DEFINES
from gravwell.systems.render.lines import grid

FOLDER = Path(__file__).parents[3] / "shaders"
FILES = sorted(file.relative_to(FOLDER).as_posix() for file in FOLDER.glob("*/**/*.*") if file.suffix != ".pyc")
CONSTANTS = {
    "lensing/": DEFINES,
    "render/planets/globe": {"STYLE": 0},
    "render/planets/unwrap": {"STYLE": 0},
    "render/lines/grid": {"MOST_SOURCES": grid._SINGLE_SOURCES + grid._BINS**2, "POINTS": grid._POINTS_IN_LINE},
}


def stages(suffix):
    return [name for name in FILES if name.endswith(suffix)]


def code(text):
    return re.sub(r"//.*", "", text)


def varyings(name, direction):
    lists = re.findall(rf"^(?:flat )?{direction} (\w+) ([^;]+);", code(shader_source(name)), re.MULTILINE)
    return {(kind, variable.strip()) for kind, variables in lists for variable in variables.split(",")}


def vertex_shader_of(fragment):
    """Its namesake, or else the nearest that gives all that it takes."""
    ranked = sorted(
        stages(".vert"),
        key=lambda name: (Path(name).stem != Path(fragment).stem, Path(name).parent != Path(fragment).parent),
    )
    return next(name for name in ranked if varyings(fragment, "in") <= varyings(name, "out"))


def variants(program):
    """Defines for each way through its `#if`s."""
    source = "\n".join(map(shader_source, program))
    switches = dict(map(reversed, re.findall(r"^\s*#(if|ifdef|ifndef|elif) +!?(\w+)", source, re.MULTILINE)))
    constants = next((defines for start, defines in CONSTANTS.items() if program[-1].startswith(start)), {})
    for values in itertools.product((0, 1), repeat=len(switches)):
        chosen = zip(switches, values, strict=True)
        yield constants | {name: value for name, value in chosen if value or not switches[name].endswith("def")}


PROGRAMS = [(vertex_shader_of(name), name) for name in stages(".frag")] + [(name,) for name in stages(".comp")]


def test_the_programs_cover_every_file():
    sources = "\n".join((FOLDER / name).read_text("utf-8") for name in FILES)
    assert {*itertools.chain(*PROGRAMS), *re.findall(r'#include "(.+)"', sources)} == set(FILES)


@pytest.mark.slow
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program[-1])
def test_the_reference_compiler_links_every_variant(glslang, tmp_path, program):
    files = [tmp_path / Path(name).name for name in program]
    for defines in variants(program):
        for name, file in zip(program, files, strict=True):
            file.write_text(shader_source(name, defines), "utf-8")
        result = subprocess.run([glslang, "-l", *files], capture_output=True, text=True)
        assert (result.returncode, "WARNING" in result.stdout) == (0, False), f"{defines}\n{result.stdout}"


def misordered_edges(source):
    """Edges that are no plain numbers are read with 1 for every name, since those are sizes and shares."""

    def value(edge):
        return eval(re.sub(r"(?<![\d.])[A-Za-z_][\w.]*", "1", edge))

    calls = (call.split(",")[:2] for call in re.split(r"\bsmoothstep\s*\(", code(source))[1:])
    return [edges for edges in calls if value(edges[0].strip()) >= value(edges[1].strip())]


def test_no_smoothstep_has_its_edges_reversed():
    """GLSL leaves the result undefined."""
    assert (
        len(misordered_edges("smoothstep(2e-2, -0.18, x) + smoothstep(r, 0.2 * r, x) + smoothstep(0.0, a.b, x)")) == 2
    )
    assert {name: edges for name in FILES if (edges := misordered_edges((FOLDER / name).read_text("utf-8")))} == {}
