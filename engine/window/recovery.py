"""Offers back the work of windows that ended without asking."""

import dataclasses
import math
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gravwell.engine.errors import SceneError
from gravwell.engine.io.plugins.trust import UntrustedError
from gravwell.engine.window.autosave import Copy, Origin, absolute, left_behind
from gravwell.engine.window.consent import ask_trust
from gravwell.engine.window.notices import Dialog
from gravwell.engine.window.source import Source

if TYPE_CHECKING:
    from gravwell.engine.window.session import Session


def offer_recovery(session: "Session") -> None:
    """The open scene's work comes first, then the newest."""
    present = session.status.source
    found = sorted(left_behind(), key=lambda pair: (pair[1].scene == absolute(present.scene), pair[1].written))
    if not found:
        return
    copy, origin = found.pop()
    for other, _ in found:
        other.release()
    source = origin.source
    if origin.scene == absolute(present.scene):  # the consent just given is for this same scene
        source = dataclasses.replace(present, overrides=origin.overrides, plugins=origin.plugins)

    def discard() -> None:
        copy.discard()
        offer_recovery(session)

    session.dialog = Dialog(
        f"Restore your unsaved work on {source.name}?",
        _describe(origin, len(found)),
        {"Restore": partial(_restore, session, copy, source), "Discard": discard, "Not now": copy.release},
    )


def _describe(origin: Origin, others: int) -> str:
    bodies = f"{origin.bodies:,} {'body' if origin.bodies == 1 else 'bodies'}"
    lines = [
        f"The window closed before it was saved. A copy from {origin.written:%d %B %Y, %H:%M} has {bodies} "
        f"at t = {origin.time}.",
        origin.scene * Path(origin.scene).is_absolute(),
        f"{others} more will be offered later." * bool(others),
    ]
    return "\n\n".join(filter(None, lines))


def _restore(session: "Session", copy: Copy, source: Source) -> None:
    """As an edit to the scene that it came from, so that undo, reset and live reload work as they did."""
    simulation = session.simulation

    def work() -> None:
        saved = dataclasses.replace(source, scene=str(copy.save), overrides=()).load()
        try:
            simulation.open(source)
        except UntrustedError:
            raise
        except SceneError:  # the scene has gone or is broken, but the copy needs none of it
            saved.sources = [Path(source.scene)] if Path(source.scene).parent.is_dir() else []
            simulation.open(source, saved)
        simulation.stage.adopt("restore", saved)
        simulation.playback.paused, simulation.playback.speed = True, saved.view.speed or math.inf
        if simulation.autosave:
            simulation.autosave.supersedes = copy

    def restored(_: None) -> None:
        session.forget_scene()
        session.notices.say("Restored, and paused. It is still unsaved: Ctrl+S saves it.")

    def refused(error: BaseException) -> None:
        session.opening = None
        copy.release()
        session.complain(error)

    session.opening = source.name
    session.request(work, restored, partial(ask_trust, session, source, partial(_restore, session, copy), refused))
