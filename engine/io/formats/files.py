"""Opening the files that a scene names, with errors that say which file and why."""

import bz2
import difflib
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from gravwell.engine.errors import SceneError
from gravwell.engine.io.formats.document import Node
from gravwell.engine.limits import MAX_SCENE_BYTES, check_body_count

_BLOCK = 2**20
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_NOT_TEXT = {
    **dict.fromkeys((".zip", ".7z", ".tar", ".tgz", ".zst"), "this file is compressed: unpack it"),
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), 'this is a workbook: save the sheet as "CSV UTF-8"'),
}


def folder_of(node: Node) -> Path:
    """What a path in this node is relative to: its scene's folder, or for `--set` the current one."""
    return Path(node.source).parent if node.line else Path()


def require_file(path: Path, where: str) -> Path:
    """`path`, if it is an ordinary file. `where` is the place that names it."""
    try:
        if path.is_file():
            return path
        exists = path.exists()
        others = sorted(path.parent.glob("*.*"))
    except (OSError, ValueError) as error:
        raise SceneError(f"{where}: cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if exists:
        raise SceneError(f"{where}: {path} is not a file")
    raise SceneError(f"{where}: there is no file {path}{_hint(path, others)}")


def _hint(path: Path, others: list[Path]) -> str:
    """Stems are compared, since a shared suffix would make any two short names alike."""
    names = {other.stem: other.name for other in others if path.suffix in ("", other.suffix)}
    names = {other.stem: other.name for other in others if other.stem == path.stem} | names
    nearest = difflib.get_close_matches(path.stem, names, n=1)
    return f": did you mean {names[nearest[0]]!r}?" if nearest else ""


def read_whole(path: Path, where: str) -> bytes:
    """A file that a field names, for `world.files`."""
    if require_file(path, where).stat().st_size > MAX_SCENE_BYTES:
        raise SceneError(f"{where}: {path} is larger than the limit of {MAX_SCENE_BYTES // 2**20} MB")
    try:
        return path.read_bytes()
    except OSError as error:
        raise SceneError(f"{where}: cannot read {path}: {error.strerror}") from None


@contextmanager
def open_lines(path: Path, encoding: str = "utf-8-sig", advice: str = "") -> Iterator[TextIO]:
    """A data file with a body on each line but the first, unless that is more bodies than a scene may have."""
    opener = _OPENERS.get(path.suffix.lower(), open)
    try:
        with opener(path, "rt", encoding=encoding) as file:
            _check_length(file, path)
        with opener(path, "rt", encoding=encoding, newline="") as file:
            yield file
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error):
        raise SceneError(f"{path}: this is not a whole {path.suffix} file: it is damaged, or misnamed") from None
    except UnicodeError:
        if cause := _NOT_TEXT.get(path.suffix.lower()):
            raise SceneError(f"{path}: {cause}") from None
        name = encoding.removesuffix("-sig").upper()
        raise SceneError(f"{path}: this is not {name} text: save it as UTF-8{advice}") from None
    except OSError as error:
        raise SceneError(f"{path}: cannot be read: {error.strerror or error}") from None


def _check_length(file: TextIO, path: Path) -> None:
    """Without parsing, so that too large a file is refused at once."""
    lines = 0
    while block := file.read(_BLOCK):
        if "\0" in block:
            raise UnicodeError  # a workbook, or UTF-16
        if len(block) == _BLOCK and "\n" not in block:
            raise SceneError(f"{path}:{lines + 1}:1: this line is over 1 MB long: is it the right file?")
        lines += block.count("\n")
        rows = lines - block.endswith("\n")
        try:
            check_body_count(rows)
        except SceneError as error:
            raise SceneError(f"{path}:{rows + 1}:1: at a body for each line so far, {error}") from None
