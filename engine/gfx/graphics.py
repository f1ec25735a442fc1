"""The owner of a context's GL objects. Systems keep none, so changing scene creates and leaks none."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import moderngl
import numpy as np
from numpy.typing import NDArray

from gravwell.engine.errors import SimulationError
from gravwell.engine.gfx.shaders import Shader, shader_source

Resource = TypeVar("Resource")


class Target:
    """A texture that can be drawn into. `dtype` is moderngl's: "f2" holds HDR light, "f1" a picture."""

    def __init__(self, context: moderngl.Context, size: tuple[int, int], dtype: str, depth: bool) -> None:
        self.size = size
        self.texture = context.texture(size, 4, dtype=dtype)
        self.texture.repeat_x = self.texture.repeat_y = False
        self._depth = context.depth_renderbuffer(size) if depth else None
        self.framebuffer = context.framebuffer([self.texture], self._depth)

    def clear(self) -> None:
        """Make it empty and current."""
        self.framebuffer.depth_mask = True
        self.framebuffer.use()
        self.framebuffer.clear()

    def release(self) -> None:
        for part in (self.framebuffer, self._depth, self.texture):
            if part is not None:
                part.release()


class Graphics:
    """Programs, targets and other resources, each made on first use and kept as long as the context."""

    def __init__(self, context: moderngl.Context) -> None:
        self.context = context
        self.has_lens = False  # whether the frame that is being drawn has one
        self._resources: dict[Hashable, Any] = {}
        self._targets: dict[str, Target] = {}

    def resource(self, key: Hashable, make: Callable[[], Resource]) -> Resource:
        """What `make()` returned when this key was first asked for."""
        if key not in self._resources:
            self._resources[key] = make()
        return cast(Resource, self._resources[key])

    def shader(self, vertex: str | Path, fragment: str | Path, defines: Mapping[str, object] | None = None) -> Shader:
        """A program from two GLSL files, compiled once. Each is a Path, or a name within `shaders/`."""
        # The lens is slow to compile, so a scene without one gets programs that leave it out.
        if self.has_lens and self.resource((vertex, "HAS_LENS"), lambda: "HAS_LENS" in shader_source(vertex)):
            defines = {**(defines or {}), "HAS_LENS": 1}
        return self.resource(
            (vertex, fragment, *(defines or {}).items()),
            lambda: Shader(self.context, shader_source(vertex, defines), shader_source(fragment, defines)),
        )

    def screen_shader(self, fragment: str | Path, defines: Mapping[str, object] | None = None) -> Shader:
        """A program for `Shader.fill`. Its fragment shader receives `in vec2 uv`, from 0 to 1."""
        return self.shader("common/screen.vert", fragment, defines)

    def target(self, name: str, size: tuple[int, int], dtype: str = "f2", *, depth: bool = False) -> Target:
        """The target of this name, made anew only when its size changes."""
        if name in self._targets and self._targets[name].size != size:
            self._targets.pop(name).release()
        if name not in self._targets:
            try:
                self._targets[name] = Target(self.context, size, dtype, depth)
            except moderngl.Error as error:
                raise SimulationError(f"this GL cannot hold a picture of {size[0]}x{size[1]}: {error}") from None
        return self._targets[name]

    def texture(
        self, texels: NDArray[Any], wraps: tuple[bool, bool] = (False, False), mipmaps: bool = False
    ) -> moderngl.Texture:
        """A new texture from (height, width, channels) bytes or floats. `wraps` is for x and y."""
        height, width, channels = texels.shape
        texels = np.ascontiguousarray(texels, np.float32 if texels.itemsize > 4 else None)
        texture = self.context.texture((width, height), channels, texels, dtype=f"f{texels.itemsize}")
        texture.repeat_x, texture.repeat_y = wraps
        if mipmaps:
            texture.build_mipmaps()
        return texture

    @contextmanager
    def unfiltered(self, texture: moderngl.Texture) -> Iterator[None]:
        """For reading single texels, which a software GL does faster this way than by `texelFetch`."""
        earlier, texture.filter = texture.filter, (moderngl.NEAREST, moderngl.NEAREST)
        try:
            yield
        finally:
            texture.filter = earlier

    def flush(self) -> None:
        """Let the GL start on what has been drawn, while Python prepares more.

        moderngl has no glFlush, but a software GL starts work when another target is touched.
        """
        current = self.context.fbo
        self.target("flush", (1, 1), "f1").clear()
        current.use()

    def configure(
        self, *, blend: bool = True, depth_test: bool = False, depth_write: bool = False, brightest: bool = False
    ) -> None:
        """Set how the next draws reach the current target.

        Colours are premultiplied by alpha, so a fragment with alpha 0 adds light and one with 1 covers.
        With `brightest`, the brighter of it and what is there remains.
        """
        switches = moderngl.BLEND * blend | moderngl.DEPTH_TEST * depth_test
        self.context.enable_only(switches | moderngl.PROGRAM_POINT_SIZE)
        self.context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self.context.blend_equation = moderngl.MAX if brightest else moderngl.FUNC_ADD  # type: ignore[assignment]
        if depth_test:
            self.context.fbo.depth_mask = depth_write
