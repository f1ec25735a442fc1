"""Dear ImGui in a pyglet window: its context, its fonts, and a moderngl renderer for it."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

import moderngl
from imgui_bundle import imgui, implot

from gravwell.engine.gfx.fonts import bundled_font, font_for, line_height
from gravwell.engine.gfx.graphics import Graphics
from gravwell.engine.gfx.shaders import set_uniforms, shader_source
from gravwell.engine.gfx.shaping import visual_order, vowels_first

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

FONT_SIZE = 15.0
_FONTS = resources.files("imgui_bundle") / "assets" / "fonts"
_ICONS = range(0xE000, 0xF900)
_wanted_fonts: list[Path] = []
"""The system's fonts that texts have needed so far. They are large, so none is loaded before then."""


class Gui:
    """ImGui works in the window's own pixels, and draws its fonts at the framebuffer's density."""

    def __init__(self, window: "BaseWindow", graphics: Graphics) -> None:
        self._graphics, context = graphics, graphics.context
        self._contexts = imgui.create_context(), implot.create_context()
        io, platform = imgui.get_io(), imgui.get_platform_io()
        io.set_ini_filename("")
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures.value
        io.config_input_trickle_event_queue = False  # Events does it, for the scene too
        io.config_error_recovery_enable_assert = False  # a plugin's missing `end` must not close the window
        io.config_error_recovery_enable_debug_log = False
        platform.platform_get_clipboard_text_fn = lambda _: window.get_clipboard_text()
        platform.platform_set_clipboard_text_fn = lambda _, text: window.set_clipboard_text(text)
        self._fallbacks = _add_fonts()
        self._textures: dict[int, moderngl.Texture] = {}
        self._program = context.program(shader_source("ui/panel.vert"), shader_source("ui/panel.frag"))
        self._vertices, self._indices = (context.buffer(reserve=4, dynamic=True) for _ in range(2))
        layout = [(self._vertices, "2f 2f 4f1", "position", "texel", "color")]
        self._array = context.vertex_array(self._program, layout, self._indices, imgui.INDEX_SIZE)

    def begin(self, size: tuple[int, int], scale: float, seconds: float) -> None:
        io = imgui.get_io()
        io.display_size = imgui.ImVec2(size[0] / scale, size[1] / scale)
        io.display_framebuffer_scale = imgui.ImVec2(scale, scale)
        io.delta_time = max(seconds, 1e-4)
        if len(self._fallbacks) < len(_wanted_fonts):
            io.fonts.clear_fonts()
            self._fallbacks = _add_fonts()
        imgui.new_frame()

    @contextmanager
    def contained(self) -> Iterator[None]:
        """Close whatever the block leaves open."""
        before = imgui.internal.ErrorRecoveryState()
        imgui.internal.error_recovery_store_state(before)
        try:
            yield
        finally:
            if implot.internal.get_current_plot() is not None:
                implot.end_plot()
            imgui.internal.error_recovery_try_to_recover_state(before)

    def draw(self, target: moderngl.Framebuffer) -> None:
        """Over the target, which is current."""
        imgui.render()
        data = imgui.get_draw_data()
        self._update_textures()
        self._graphics.configure()
        set_uniforms(self._program, {"window_size": (data.display_size.x, data.display_size.y)})
        data.scale_clip_rects(data.framebuffer_scale)
        height = target.viewport[3]
        for drawn in data.cmd_lists:
            _upload(self._vertices, drawn.vtx_buffer.data_address(), drawn.vtx_buffer.size() * imgui.VERTEX_SIZE)
            _upload(self._indices, drawn.idx_buffer.data_address(), drawn.idx_buffer.size() * imgui.INDEX_SIZE)
            for command in drawn.cmd_buffer:
                clip = command.clip_rect
                if command.elem_count and clip.z > clip.x and clip.w > clip.y:
                    target.scissor = int(clip.x), int(height - clip.w), int(clip.z - clip.x), int(clip.w - clip.y)
                    self._use_texture(command.get_tex_id())
                    self._array.render(moderngl.TRIANGLES, command.elem_count, command.idx_offset)
        target.scissor = None  # type: ignore[assignment]

    def close(self) -> None:
        implot.destroy_context(self._contexts[1])
        imgui.destroy_context(self._contexts[0])

    def _use_texture(self, number: int) -> None:
        """A plugin shows a texture of its own by its `glo`."""
        context = self._graphics.context
        (self._textures.get(number) or context.external_texture(number, (1, 1), 4, 0, "f1")).use(0)

    def _update_textures(self) -> None:
        status = imgui.ImTextureStatus
        for atlas in imgui.get_platform_io().textures:
            if atlas.status == status.want_create:
                texture = self._graphics.context.texture((atlas.width, atlas.height), 4)
                self._textures[texture.glo] = texture
                atlas.set_tex_id(texture.glo)
            if atlas.status in (status.want_create, status.want_updates):
                self._textures[atlas.get_tex_id()].write(atlas.get_pixels_array())
                atlas.set_status(status.ok)
            elif atlas.status == status.want_destroy and atlas.unused_frames > 0:
                self._textures.pop(atlas.get_tex_id()).release()
                atlas.set_tex_id(0)
                atlas.set_status(status.destroyed)


def bold_font() -> imgui.ImFont:
    return imgui.get_io().fonts.fonts[1]


def literal(text: str) -> str:
    """Text that ImGui shows as it is. It would hide what follows `##`, so a space of no width parts the two."""
    if not text.isascii():
        text = vowels_first(visual_order(text))
        want_fonts(text)
    shown = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    return shown.replace("#", "#\N{ZERO WIDTH SPACE}")


def want_fonts(text: str) -> None:
    """Have its letters drawn from the next frame on."""
    for letter in text:
        if ord(letter) not in _ICONS and (file := font_for(letter)) != bundled_font() and file not in _wanted_fonts:
            _wanted_fonts.append(file)


def _add_fonts() -> list[Path]:
    """Returns the system's fonts among them."""
    atlas, merged = imgui.get_io().fonts, imgui.ImFontConfig()
    merged.merge_mode = True
    for weight in ("Regular", "Bold"):
        atlas.add_font_from_file_ttf(str(_FONTS / "Roboto" / f"Roboto-{weight}.ttf"), FONT_SIZE)
        if weight == "Regular":
            atlas.add_font_from_file_ttf(str(_FONTS / "Font_Awesome_6_Free-Solid-900.otf"), FONT_SIZE - 2, merged)
        for file in _wanted_fonts:
            with suppress(RuntimeError):  # ImGui reads fewer kinds of font than Pillow does
                size = FONT_SIZE * line_height(file) / line_height(bundled_font())
                atlas.add_font_from_file_ttf(str(file), size, merged)
    imgui.get_style().font_size_base = FONT_SIZE
    return _wanted_fonts.copy()


def _upload(buffer: moderngl.Buffer, address: int, size: int) -> None:
    buffer.orphan(max(size, 4))
    buffer.write(ctypes.string_at(address, size))
