"""The command line: a file for each command."""

import atexit
import difflib
import gc
import importlib
import importlib.metadata
import io
import logging
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import typer

from gravwell.cli.terminal import MessageHandler, announce_compiling, say_lines
from gravwell.components.base.dimensions import TIME
from gravwell.engine.astro.units import check_unit_name
from gravwell.engine.errors import SceneError, SimulationError
from gravwell.engine.io.signals import interrupt, on_stop

COMMANDS = ("play", "run", "shot", "video", "trace", "sweep", "check", "list", "new", "export", "schema", "compile")
"""Each is the function `command` in the module of its name, which is imported only when needed."""
TIME_FLAGS = ("--at", "--every", "--from", "--until")


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    words = [*(sys.argv[1:] if arguments is None else arguments)]
    if arguments is None:  # the process is ours: spare it from searching all that numba has loaded for garbage
        gc.freeze()
        atexit.register(gc.freeze)
        announce_compiling()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # for names that the terminal's encoding lacks
    log, handler = logging.getLogger("gravwell"), MessageHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with on_stop(interrupt):
            _dispatch(words)
    except SceneError as error:
        say_lines(str(error))
        sys.exit(2)
    except SimulationError as error:
        _show_plugin_traceback(error.__cause__)
        say_lines(str(error), "red")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)
    sys.exit(0)


def build_app(names: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_about)
    for name in names:
        app.command(name)(importlib.import_module(f"gravwell.cli.{name}").command)
    return app


def _about() -> None:
    """A gravity sandbox. With no command it plays: gravwell [SCENE]. See also --version.

    Results go to standard output, and progress, warnings and errors to standard error. The exit status is 0 for
    success, 1 if the run failed, 2 for bad input and 130 if it was asked to stop.
    """


def _dispatch(words: list[str]) -> None:
    first = words[0] if words else ""
    if first == "--version":
        print("gravwell", importlib.metadata.version("gravwell"))
    elif first in ("-h", "--help"):
        build_app()(words, prog_name="gravwell")
    elif first in COMMANDS:
        build_app([first])(_with_units_joined(words), prog_name="gravwell")
    elif not Path(first).exists() and (meant := _commands_like(first)):
        raise SceneError(f"no command or scene {first!r}; did you mean {meant[0]!r}?")
    else:
        build_app(["play"])(["play", *words], prog_name="gravwell")


def _commands_like(word: str) -> list[str]:
    swapped = [command for command in COMMANDS if sorted(command) == sorted(word)]
    return swapped or difflib.get_close_matches(word, COMMANDS, n=1, cutoff=0.74)


def _with_units_joined(words: list[str]) -> list[str]:
    """So that `--until 1 year` needs no quotes."""
    joined = words[:2]
    for word in words[2:]:
        if joined[-2] in TIME_FLAGS and not Path(word).is_file():
            with suppress(SceneError):
                joined[-1] += f" {check_unit_name(word, TIME)}"
                continue
        joined.append(word)
    return joined


def _show_plugin_traceback(error: BaseException | None) -> None:
    """From where gravwell called the plugin's code."""
    if error is not None:
        start = error.__traceback__
        while start and start.tb_frame.f_globals.get("__name__", "").startswith("gravwell."):
            start = start.tb_next
        if start:
            say_lines("".join(traceback.format_exception(type(error), error, start)).rstrip())
