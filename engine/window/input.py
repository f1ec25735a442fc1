"""What the user did to the scene in this frame, by the names of `bindings.py`. Pixels count from the bottom left."""

import math
from dataclasses import dataclass, field

from gravwell.engine.window.bindings import BINDINGS

FRAMES_TO_FOCUS = 4  # ImGui takes so many to give a new text field the keyboard
_CLICK_PIXELS = 4.0  # a pointer that strays further is dragging


@dataclass(eq=False)
class Drag:
    """One press of a mouse button, until the frame in which it is released."""

    click_chord: str
    drag_chord: str
    start: tuple[float, float]
    """Where the button was pressed."""
    position: tuple[float, float]
    """Where the pointer is now."""
    delta: tuple[float, float] = (0.0, 0.0)
    """How far it has moved in this frame."""
    began: bool = True
    """True in the frame of the press."""
    moved: bool = False
    """Whether it has gone too far to be a click."""
    ended: bool = False
    """True in the frame of the release."""
    claimed: bool = False
    """A tool has taken it, so the camera leaves it alone."""

    def move_to(self, position: tuple[float, float]) -> None:
        (x, y), (dx, dy) = self.position, self.delta
        self.position, self.delta = position, (dx + position[0] - x, dy + position[1] - y)
        self.moved |= math.dist(self.start, position) > _CLICK_PIXELS

    def means(self, action: str) -> bool:
        """Whether it is, or may yet become, the gesture of this action."""
        chords = BINDINGS[action].chords
        return self.drag_chord in chords or (not self.moved and self.click_chord in chords)


@dataclass
class Input:
    """What the user did to the scene in this frame. Whatever went to a panel is left out."""

    chords: list[str] = field(default_factory=list)
    """The keys that were pressed, such as `"J"` or `"Ctrl+Shift+J"`, less those that built-in controls have taken."""
    keys_down: set[str] = field(default_factory=set)
    """The keys that are held."""
    wheel: dict[str, float] = field(default_factory=dict)
    """Notches by chord, such as `"Wheel"` or `"Shift+Wheel"`."""
    drag: Drag | None = None
    """A press of a mouse button, until its release."""
    pointer: tuple[float, float] | None = None
    """In pixels from the bottom left, or None while it is over a panel."""
    motion: tuple[float, float] = (0.0, 0.0)
    """How far the pointer has moved."""
    dropped: list[str] = field(default_factory=list)
    """The files that were dropped on the window."""
    requested: set[str] = field(default_factory=set)
    """Actions that buttons ask for. They count as pressed until a system takes them."""
    focusing: bool = False
    """A text field is about to take the keyboard, so keys should wait for the next frame."""

    def pressed(self, action: str) -> bool:
        """Whether one of its keys was pressed. The first to ask gets it, so Esc does only one thing."""
        if action in self.requested:
            self.requested.remove(action)
            return True
        for chord in BINDINGS[action].chords:
            if chord in self.chords:
                self.chords.remove(chord)
                return True
        return False

    def held(self, action: str) -> bool:
        return not self.keys_down.isdisjoint(BINDINGS[action].chords)

    def scrolled(self, action: str) -> float:
        """Notches of the wheel, away from the user. A trackpad gives fractions."""
        return sum((self.wheel.get(chord, 0.0) for chord in BINDINGS[action].chords), 0.0)
