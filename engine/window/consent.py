"""Asks before a scene's code is run."""

import dataclasses
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gravwell.engine.io.plugins.trust import UntrustedError, remember, trusted_list
from gravwell.engine.window.notices import Dialog
from gravwell.engine.window.source import Source

if TYPE_CHECKING:
    from gravwell.engine.window.session import Session


def ask_trust(
    session: "Session",
    source: Source,
    retry: Callable[[Source], None],
    refused: Callable[[BaseException], None],
    error: BaseException,
) -> None:
    """For a load that has failed. If it lacked only consent, `retry` gets a source that has it."""
    if not isinstance(error, UntrustedError):
        refused(error)
        return
    files: list[Path] = list(error.files)
    once = partial(retry, dataclasses.replace(source, agreed=source.agreed.union(files)))

    def always() -> None:
        try:
            remember(files)
        except OSError as problem:
            session.complain(problem)
        once()

    session.dialog = Dialog(
        "Run this scene's code?",
        "This scene runs Python code, which can do anything that you can:\n\n"
        + "\n".join(map(str, files))
        + f'\n\n"Always" holds until these files change, and is kept in {trusted_list()}',
        {"Run it": once, "Always": always, "Don't run": partial(refused, error)},
    )
