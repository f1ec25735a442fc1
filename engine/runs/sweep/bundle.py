"""A scene with its tables and plugins, packed to travel to workers that share no disk with us."""

import functools
import hashlib
import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, chdir, nullcontext
from dataclasses import dataclass
from pathlib import Path

from gravwell.engine.io.opening import load
from gravwell.engine.io.plugins.trust import BUILT_IN_SCENES
from gravwell.engine.io.world import World
from gravwell.engine.runs.sweep.grid import Case, as_overrides


@dataclass(frozen=True)
class Bundle:
    scene: str
    """A built-in name, or a key of `files`."""
    plugins: tuple[str, ...]
    files: tuple[tuple[str, bytes], ...]
    """By their paths from `root`."""
    root: str
    in_place: bool = False
    """Whether to use the original files while they are unchanged, so that plugins find whatever else they read."""
    data: tuple[tuple[str, bytes], ...] = ()
    """The files that plugins open by themselves, like `files`."""
    working_folder: str | None = None
    """From `root`, if some of `data` is inside it."""

    @classmethod
    def pack(cls, scene: str, plugins: Sequence[Path], worlds: Iterable[World], data: Sequence[Path] = ()) -> "Bundle":
        """With every file that these worlds were loaded from. Their plugins have had consent."""
        inputs = {_absolute(file) for world in worlds for file in world.inputs}
        inputs = {file for file in inputs if not file.resolve().is_relative_to(BUILT_IN_SCENES)}
        inputs |= {_absolute(file) for file in (*plugins, Path(scene)) if file.is_file()}
        extras = set(map(_absolute, data)) - inputs
        working = [Path.cwd()] if any(file.is_relative_to(Path.cwd()) for file in extras) else []
        folders = [*(file.parent for file in inputs | extras), *working]
        root = Path(os.path.commonpath(folders)) if folders else Path()

        def inside(file: Path) -> str:
            return _absolute(file).relative_to(root).as_posix()

        files = tuple((inside(file), file.read_bytes()) for file in sorted(inputs))
        return cls(
            inside(Path(scene)) if Path(scene).is_file() else scene,
            tuple(map(inside, plugins)),
            files,
            str(root),
            data=tuple((inside(file), file.read_bytes()) for file in sorted(extras)),
            working_folder=inside(working[0]) if working else None,
        )

    @functools.cached_property
    def checksum(self) -> str:
        contents = [(name, hashlib.sha256(content).hexdigest()) for name, content in self.files]
        return hashlib.sha256(repr((self.scene, self.plugins, contents)).encode()).hexdigest()

    @functools.cached_property
    def _key(self) -> tuple[str, ...]:
        """`checksum` leaves `data` out, since a plugin may write to it and the sweep must still resume."""
        return self.checksum, *(name + hashlib.sha256(content).hexdigest() for name, content in self.data)

    def working(self) -> AbstractContextManager[None]:
        """In which a relative path means what it did where the sweep was started."""
        return nullcontext() if self.working_folder is None else chdir(self._folder() / self.working_folder)

    def open_case(self, overrides: Sequence[str], case: Case) -> World:
        folder = Path(self.root) if self.in_place and self._is_unchanged() else self._folder()
        contents = [content for _, content in self.files]
        return load(
            folder / self.scene if (folder / self.scene).is_file() else self.scene,
            trust=lambda files: all(file.read_bytes() in contents for file in files),
            plugins=[folder / plugin for plugin in self.plugins],
            overrides=[*overrides, *as_overrides(case)],
        )

    def with_own_paths(self, message: str) -> str:
        """A message as it would read had the files not travelled."""
        return message.replace(str(self._folder()), self.root) if self._key in _unpacked else message

    def _is_unchanged(self) -> bool:
        files = ((Path(self.root, name), content) for name, content in self.files)
        return all(file.is_file() and file.read_bytes() == content for file, content in files)

    def _folder(self) -> Path:
        """Unpacked once in each process, so that plugins are imported and compiled once."""
        if self._key not in _unpacked:
            _unpacked[self._key] = folder = tempfile.TemporaryDirectory(prefix="gravwell-sweep-")
            for name, content in (*self.files, *self.data):
                file = Path(folder.name, name)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
        return Path(_unpacked[self._key].name).resolve()


_unpacked: dict[tuple[str, ...], tempfile.TemporaryDirectory[str]] = {}


def _absolute(file: Path) -> Path:
    """With `..` taken out but links left, since scenes name files by these paths."""
    return Path(os.path.normpath(file.absolute()))
