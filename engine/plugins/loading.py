"""Imports plugins and builds the registry for one scene."""

import hashlib
import importlib.metadata
import importlib.util
import linecache
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from gravwell.engine.errors import SceneError, blame
from gravwell.engine.plugins.trust import Trust, require_consent
from gravwell.engine.registry import BUILT_IN, Registry

Plugin = str | os.PathLike[str] | ModuleType | type
"""A file, or a module or class that is imported already."""

ENTRY_POINTS = "gravwell.plugins"


@dataclass(frozen=True)
class PluginFile:
    module: ModuleType
    checksum: str
    helpers: dict[str, tuple[Path, str]] = field(default_factory=dict)
    """The modules that it has imported from beside it: each one's file and checksum."""

    @property
    def code_checksum(self) -> str:
        """Of the file and its helpers together."""
        checksums = [self.checksum, *sorted(checksum for _, checksum in self.helpers.values())]
        return hashlib.sha256("".join(checksums).encode()).hexdigest() if self.helpers else self.checksum

    def edited_helpers(self) -> bool:
        return any(not file.is_file() or checksum_of(file) != checksum for file, checksum in self.helpers.values())


_imported: dict[Path, PluginFile] = {}


def build_registry(
    given: Iterable[Plugin] = (), named: Sequence[tuple[Path, str]] = (), trust: Trust = False
) -> Registry:
    """The built-ins, installed plugins, those that the user has `given`, and those `named` by a scene or save.

    Each named file comes with the `FILE:LINE:COLUMN` that names it. No code runs unless all of them have consent.
    """
    given = list(given)
    given_files = [Path(plugin) for plugin in given if isinstance(plugin, str | os.PathLike)]
    for file, place in (*named, *((file, "--plugin") for file in given_files)):
        if not file.is_file():
            raise SceneError(f"{place}: the plugin {file} was not found")
    agreed = {file.resolve() for file in given_files}
    if doubtful := [(file.resolve(), place) for file, place in named if file.resolve() not in agreed]:
        require_consent([file for file, _ in doubtful], trust, doubtful[0][1])

    registry = installed_registry()
    for plugin in given:
        if isinstance(plugin, ModuleType | type):
            registry.add(plugin)
    for file in dict.fromkeys(file.resolve() for file in (*(file for file, _ in named), *given_files)):
        registry.plugin_files[file] = import_file(file)
        registry.add_module(registry.plugin_files[file].module)
    return registry


def checksum_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def import_file(file: Path) -> PluginFile:
    """Run a file, unless it has been run as it now stands. A test's `import air` and a scene share one module."""
    checksum = checksum_of(file)
    name = _module_name(file)
    if file not in _imported and name in sys.modules:
        _imported[file] = PluginFile(sys.modules[name], checksum)
    known = _imported.get(file)
    if not (known and known.checksum == checksum and sys.modules.get(name) is known.module) or known.edited_helpers():
        earlier = sys.modules.keys() - _forget_outdated_helpers(file.parent)
        module = _execute(file, name)
        _imported[file] = PluginFile(module, checksum, _modules_beside(file, sys.modules.keys() - earlier))
    return _imported[file]


def _forget_outdated_helpers(folder: Path) -> set[str]:
    """Those that have been edited, or that would hide a module in this folder. Returns the names of all helpers."""
    for plugin in list(_imported.values()):
        tops = {name.partition(".")[0] for name, (file, _) in plugin.helpers.items() if not _is_in(folder, name, file)}
        if plugin.edited_helpers() or any((folder / top).is_dir() or (folder / f"{top}.py").exists() for top in tops):
            for name, (file, _) in plugin.helpers.items():
                is_fresh_plugin = file in _imported and file.is_file() and _imported[file].checksum == checksum_of(file)
                if not is_fresh_plugin and getattr(sys.modules.get(name), "__file__", None) == str(file):
                    del sys.modules[name]
                    _imported.pop(file, None)
    importlib.invalidate_caches()
    return {name for plugin in _imported.values() for name in plugin.helpers}


def _modules_beside(plugin: Path, names: Iterable[str]) -> dict[str, tuple[Path, str]]:
    files = {name: Path(getattr(sys.modules[name], "__file__", None) or plugin) for name in names}
    return {
        name: (file, checksum_of(file))
        for name, file in files.items()
        if file != plugin and _is_in(plugin.parent, name, file)
    }


def _is_in(folder: Path, name: str, file: Path) -> bool:
    """Whether a module was imported from this folder, rather than from a virtual environment within it."""
    top = folder / name.partition(".")[0]
    return file == top.with_suffix(".py") or file.is_relative_to(top)


def _module_name(file: Path) -> str:
    """Its own name, unless that would hide another module."""
    name = file.stem
    if name in sys.modules:
        origin = getattr(sys.modules[name], "__file__", None) or ""
    else:
        spec = importlib.util.find_spec(name) if name.isidentifier() else None
        origin = (spec.origin or "") if spec else str(file) if name.isidentifier() else ""
    if origin and Path(origin).resolve() == file:
        return name
    return f"gravwell_plugin_{hashlib.sha256(bytes(file)).hexdigest()[:12]}"


def _execute(file: Path, name: str) -> ModuleType:
    """From source, since Python's bytecode cache can miss an edit made within the same second."""
    module = ModuleType(name)
    module.__file__ = str(file)
    earlier = sys.modules.get(name)
    sys.modules[name] = module
    linecache.checkcache(str(file))
    sys.path.append(str(file.parent))  # so that it can import the files beside it
    wrote_bytecode, sys.dont_write_bytecode = not sys.dont_write_bytecode, True  # for those files too
    try:
        exec(compile(file.read_bytes(), str(file), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        if earlier:
            sys.modules[name] = earlier
        if isinstance(error, SyntaxError):
            raise SceneError(f"{error.filename or file}:{error.lineno or 1}:{error.offset or 1}: {error.msg}") from None
        raise SceneError(blame(error, file, "this plugin failed to import")) from error
    finally:
        sys.path.remove(str(file.parent))
        sys.dont_write_bytecode = not wrote_bytecode
    return module


def installed_registry() -> Registry:
    """The built-ins, and the modules or classes that installed packages offer."""
    registry = BUILT_IN.copy()
    for entry in sorted(importlib.metadata.entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name):
        try:
            plugin = entry.load()
        except Exception as error:
            spec = importlib.util.find_spec(entry.module.partition(".")[0])
            what = f"the installed plugin {entry.name!r} failed to import"
            raise SceneError(blame(error, (spec and spec.origin) or entry.module, what)) from error
        registry.add(plugin)
    return registry
