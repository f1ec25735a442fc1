"""GLSL files, loaded by name, and programs that draw from NumPy arrays."""

import re
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any, cast

import moderngl
import numpy as np
from numpy.typing import ArrayLike

_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)


def shader_source(name: str | Path, defines: Mapping[str, object] | None = None) -> str:
    """The text of `shaders/<name>`, or of a Path, with its includes in place and `defines` after line 1.

    `#include "common/camera.glsl"` names a file in `shaders/`, and takes effect only the first time.
    """
    included: set[str] = set()

    def expand(file: str | Path) -> str:
        path = file if isinstance(file, Path) else resources.files("gravwell.shaders") / file
        return _INCLUDE.sub(include, path.read_text(encoding="utf-8"))

    def include(match: re.Match[str]) -> str:
        if match[1] in included:
            return ""
        included.add(match[1])
        return expand(match[1])

    version, _, body = expand(name).partition("\n")
    return "\n".join([version, *(f"#define {key} {value}" for key, value in (defines or {}).items()), body])


class Shader:
    """A program with its vertex buffer. Keyword arguments of the drawing methods are its uniforms."""

    def __init__(self, context: moderngl.Context, vertex_source: str, fragment_source: str) -> None:
        self._context = context
        self.program = context.program(vertex_shader=vertex_source, fragment_shader=fragment_source)
        self._buffer = context.buffer(reserve=4, dynamic=True)
        self._array: moderngl.VertexArray | None = None
        self.count = 0

    @np.errstate(over="ignore")  # what is too far for float32 becomes infinite, and GL leaves it out
    def load(self, attributes: Mapping[str, ArrayLike], *, per_quad: bool = False) -> None:
        """Replace the vertices. Each attribute is (N,) or (N, k), with the same names and k every time."""
        columns = {
            name: np.asarray(values, dtype=np.float32)
            for name, values in sorted(attributes.items())  # the first call fixes the layout
            if self.program.get(name, None) is not None
        }
        table = np.ascontiguousarray(np.column_stack(list(columns.values())))
        self.count = len(table)
        self._buffer.orphan(max(table.nbytes, 4))
        self._buffer.write(table)
        if self._array is None:
            widths = (column.shape[1] if column.ndim > 1 else 1 for column in columns.values())
            layout = " ".join(f"{width}f" for width in widths) + ("/i" if per_quad else "")
            self._array = self._context.vertex_array(self.program, [(self._buffer, layout, *columns)])

    def points(self, /, **uniforms: Any) -> None:
        """Draw the loaded vertices as points."""
        self._render(moderngl.POINTS, self.count, 1, uniforms)

    def strip(self, count: int | None = None, /, **uniforms: Any) -> None:
        """Draw the loaded vertices, or the first `count` of them, as a strip of triangles."""
        self._render(moderngl.TRIANGLE_STRIP, self.count if count is None else count, 1, uniforms)

    def quads(self, attributes: Mapping[str, ArrayLike], /, **uniforms: Any) -> None:
        """Draw a quad for each row of the attributes. Its corners are gl_VertexID 0 to 3."""
        self.load(attributes, per_quad=True)
        self._render(moderngl.TRIANGLE_STRIP, 4, self.count, uniforms)

    def fill(self, /, **uniforms: Any) -> None:
        """Draw one triangle over the whole target, for a program made with `common/screen.vert`."""
        if self._array is None:
            self._array = self._context.vertex_array(self.program, [])
        self._render(moderngl.TRIANGLES, 3, 1, uniforms)

    def _render(self, mode: int, vertices: int, instances: int, uniforms: Mapping[str, Any]) -> None:
        if self._array is not None and vertices and instances:
            set_uniforms(self.program, uniforms)
            self._array.render(mode, vertices=vertices, instances=instances)


@np.errstate(over="ignore")  # as in `Shader.load`
def set_uniforms(program: moderngl.Program | moderngl.ComputeShader, uniforms: Mapping[str, Any]) -> None:
    """Set those that the program uses. Textures get a unit each; a NumPy matrix M acts as `M * v` in GLSL."""
    unit = 0
    for name, value in uniforms.items():
        uniform = cast(moderngl.Uniform | None, program.get(name, None))
        if uniform is None:
            continue
        if isinstance(value, moderngl.Texture | moderngl.TextureCube):
            value.use(unit)
            uniform.value = unit
            unit += 1
        elif isinstance(value, np.ndarray):
            uniform.write((value.T if uniform.array_length == 1 else value).astype(np.float32).tobytes())
        else:
            uniform.value = value
