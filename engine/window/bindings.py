"""Every key and mouse gesture. The window, its help and the manual all read this one table."""

from typing import NamedTuple


class Binding(NamedTuple):
    action: str
    chords: tuple[str, ...]
    description: str


def _section(*rows: tuple[str, str, str]) -> tuple[Binding, ...]:
    return tuple(Binding(action, tuple(chords.split(" | ")), description) for action, chords, description in rows)


SECTIONS = {
    "Bodies": _section(
        ("select", "Click", "Select a body"),
        ("move", "Drag", "Move the selected body, or throw it by its arrow"),
        ("place", "Shift+Click | Shift+Right click", "Place a new body"),
        ("aim", "Shift+Drag | Shift+Right drag", "Aim and launch a new body"),
        ("place_tool", "B", "Place tool: no need for Shift"),
        ("find", "Ctrl+F", "Find a body by its name"),
        ("ruler", "R", "Ruler between two bodies"),
        ("remove", "Delete | Backspace", "Remove the selected body"),
        ("clear", "Ctrl+Delete | Ctrl+Backspace", "Remove all bodies"),
        ("undo", "Ctrl+Z", "Undo"),
        ("redo", "Ctrl+Y | Ctrl+Shift+Z", "Redo"),
    ),
    "Time": _section(
        ("pause", "Space", "Pause or play"),
        ("step", ".", "One tick forward"),
        ("step_back", ",", "One tick back"),
        ("slower", "[ | -", "Slower"),
        ("faster", "] | =", "Faster"),
        ("slow_motion", "0", "Slow motion"),
        ("speed_1", "1", "Normal speed"),
        ("speed_2", "2", "Twice as fast"),
        ("speed_10", "3", "Ten times as fast"),
        ("speed_max", "4", "As fast as the machine goes"),
        ("date", "Ctrl+G", "Go to a date or a time"),
        ("reset", "Ctrl+R", "Reset the scene"),
    ),
    "Lessons": _section(
        ("next_step", "N | Page Down", "The next step"),
        ("previous_step", "Shift+N | Page Up", "The step before"),
        ("hand_out", "Ctrl+L", "Hand this run out as a lesson"),
    ),
    "Camera": _section(
        ("turn", "Right drag | Drag", "Turn"),
        ("zoom", "Wheel | Ctrl+Wheel", "Zoom"),
        ("pan", "Middle drag | Ctrl+Drag", "Pan"),
        ("up", "W | Up", "Pan up"),
        ("left", "A | Left", "Pan left"),
        ("down", "S | Down", "Pan down"),
        ("right", "D | Right", "Pan right"),
        ("follow", "Double click | Enter", "Follow the selected body"),
        ("follow_center", "M", "Follow the centre of mass"),
        ("fit", "Z", "Zoom to fit"),
        ("top", "X", "Look straight down"),
        ("home", "C | Home", "Reset the camera"),
    ),
    "Free flight": _section(
        ("fly", "F", "Start or stop; the mouse looks"),
        ("fly_forward", "W | Up", "Forward"),
        ("fly_left", "A | Left", "Left"),
        ("fly_back", "S | Down", "Back"),
        ("fly_right", "D | Right", "Right"),
        ("fly_up", "E", "Up"),
        ("fly_down", "Q", "Down"),
        ("fly_speed", "Wheel", "Speed"),
        ("fly_zoom", "Ctrl+Wheel", "Zoom"),
        ("fly_sensitivity", "Shift+Wheel", "Mouse sensitivity"),
        ("land", "Esc", "Free the mouse"),
    ),
    "Picture": _section(
        ("trails", "T", "Trails"),
        ("grid", "G", "Grid"),
        ("labels", "L", "Labels"),
        ("orbits", "O", "Orbit ellipses"),
        ("velocity_arrows", "V", "Velocity arrows"),
        ("panels", "Tab", "Hide or show the panels"),
        ("large_text", "Ctrl+T", "Large text, for projectors"),
        ("full_screen", "F11", "Full screen"),
        ("screenshot", "P | F12", "Save a screenshot"),
        ("record", "F9 | Ctrl+Shift+F", "Record a film, or stop"),
    ),
    "Files and window": _section(
        ("open", "Ctrl+O", "Open a scene or a save"),
        ("save", "Ctrl+S", "Save this moment"),
        ("export", "Ctrl+E", "Export as a scene"),
        ("picture", "Ctrl+P", "Export a large picture"),
        ("help", "H | F1", "List the controls"),
        ("quit", "Ctrl+Q", "Quit"),
    ),
    "Esc, one thing at a time": _section(
        ("dismiss", "Esc", "Close a list or a dialog, or give up typing"),
        ("cancel", "Esc", "Give up aiming, throwing or placing a body"),
        ("stop", "Esc", "Stop on the way to a date"),
        ("close_panel", "Esc", "Close the panel opened last, or show hidden panels"),
        ("put_away", "Esc", "Put the ruler away"),
        ("take_off", "Esc", "Go back to space from the ground"),
        ("deselect", "Esc", "Deselect"),
        ("leave_full_screen", "Esc", "Leave full screen. It never quits"),
    ),
}
BINDINGS = {binding.action: binding for section in SECTIONS.values() for binding in section}


def hint(action: str) -> str:
    """What an action does, and its first chord: for a tooltip."""
    return f"{BINDINGS[action].description} ({BINDINGS[action].chords[0]})"
