"""The gravitational waves of a pair, by Einstein's quadrupole formula."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gravwell.components.base.dimensions import LENGTH, TIME
from gravwell.components.base.fields import BodyName, parse_color
from gravwell.engine.astro.units import describe
from gravwell.engine.ecs.system import key_of
from gravwell.engine.errors import SceneError
from gravwell.engine.gfx.reference import heir_of, unit
from gravwell.engine.numerics.arrays import Floats
from gravwell.systems.instruments.box import Axis, color_of
from gravwell.systems.instruments.recorder import Record, Recorder, time_axis

if TYPE_CHECKING:
    from gravwell.engine.gfx.frame import Frame
    from gravwell.engine.io.world import World

_TEXELS = 2048


class GravitationalWavesSystem(Recorder):
    """Draws the waves that a pair sends out, by the quadrupole formula, and plots them as a distant detector would.

    It needs `c`, and only draws: `relativity: {radiation: true}` shrinks the orbit. The waves stop when the pair
    merges, with no ringdown. `span` is also the age of the outermost ripple, and has 2,000 samples.
    """

    samples = 2000
    before = ("labels",)

    body: BodyName
    """One of the pair. `around` is the other."""
    distance: Annotated[float, Field(gt=0), LENGTH]
    """To the detector, which sees the orbit face on."""
    slowed: float = Field(default=1.0, ge=1, le=1e12)
    """Draws the waves so many times slower than light, so that more fit in the picture, which says so."""

    def names(self) -> Sequence[str]:
        return (self.body,)

    def check_world(self, world: World) -> None:
        if world.c is None:
            raise SceneError("gravitational waves need the speed of light: give the scene `units`, or `c`")

    def publish(self, world: World) -> dict[str, Any]:
        return {f"{key_of(self)} masses": self.masses} | super().publish(world)

    def lines(self) -> int:
        return 3

    def process(self, frame: Frame) -> None:
        snapshot, record = frame.snapshot, self.up_to_now(frame)
        masses = snapshot.extras.get(f"{key_of(self)} masses", ())
        if record is None or not (len(masses) and masses.all() and snapshot.c and snapshot.G):
            return
        r, v = record.states[-1, 0, :3], record.states[-1, 0, 3:]
        axes = _axes(unit(np.cross(r, v), (0, 0, 1)))
        reduced = snapshot.G * masses.prod() / masses.sum()
        wave = strain(record.states[:, 0], axes, float(record.mu[0]), reduced, snapshot.c) / self.distance
        if not (largest := float(np.abs(wave).max())):
            return
        softened = wave / np.sqrt(largest * np.maximum(np.abs(wave), 1e-6 * largest))  # so that older ones still show
        self._draw_ripples(frame, record, softened, axes, masses)
        if (box := self.open_box(frame)) is None:
            return
        power = math.floor(math.log10(largest))
        box.write(f"Stretch of space at {describe(self.distance, LENGTH, snapshot.units)}", f"in units of 1e{power}")
        is_over = record.times[-1] < snapshot.time
        cycles = math.hypot(*np.cross(r, v)) / (r @ r) / math.pi  # two for each lap
        seconds = snapshot.units.convert("1 s", TIME) if snapshot.units else 1.0
        pitch = f"{cycles * seconds:.3g}{' Hz' * bool(snapshot.units)}"
        box.write("They have merged" if is_over else "Frequency", "" if is_over else pitch, color_of(frame, 2))
        box.note(
            f"Ripples drawn {self.slowed:,.10g} times slower than light" if self.slowed > 1 else "Ripples to scale"
        )
        plot = box.axes(time_axis(frame, record), Axis(-1.1 * largest, 1.1 * largest, "", 10.0**power), "Time")
        plot.line(record.times, wave.real, color_of(frame, 2))

    def _draw_ripples(self, frame: Frame, record: Record, wave: NDArray[Any], axes: Floats, masses: Floats) -> None:
        snapshot, camera = frame.snapshot, frame.camera
        heirs = [heir_of(snapshot, int(body)) for body in record.ids]
        if None in heirs or not snapshot.c:
            return
        center = np.average(snapshot.positions[snapshot.ids.searchsorted(np.array(heirs))], axis=0, weights=masses)
        sent = snapshot.time - np.linspace(0, record.span, _TEXELS)
        parts = np.column_stack([np.interp(sent, record.times, part, 0, 0) for part in (wave.real, wave.imag)])
        texture = frame.graphics.resource("waves", lambda: frame.context.texture((_TEXELS, 1), 2, dtype="f2"))
        texture.repeat_x = False
        texture.write(parts.astype(np.float16).tobytes())
        frame.use_target()
        frame.graphics.screen_shader("render/waves.frag").fill(
            **frame.uniforms,
            wave=texture,
            center=tuple(camera.to_view(center)),
            axes=camera.axes @ axes.T,
            reach=record.span * snapshot.c / self.slowed / camera.distance,
            separation=math.hypot(*record.states[-1, 0, :3]) / camera.distance,
            tint=parse_color(color_of(frame, 2)),
        )


def strain(states: Floats, axes: Floats, mu: float, reduced: float, c: float) -> NDArray[np.complex128]:
    """h+ + i hx along the third axis, times the distance. `mu` and `reduced` are G times the total and reduced mass."""
    plane = axes[0] + 1j * axes[1]
    z, w, r = states[:, :3] @ plane, states[:, 3:] @ plane, np.linalg.norm(states[:, :3], axis=1)
    return np.asarray(2 * reduced * (w * w - mu * z * z / r**3) / c**4)


def _axes(normal: Floats) -> Floats:
    x = unit(np.cross((0, 1, 0), normal), (1, 0, 0))
    return np.array([x, np.cross(normal, x), normal])
