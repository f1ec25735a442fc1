"""Where a scene is exported to, and the files that go beside it."""

from pathlib import Path
from typing import Any

from gravwell.components.base.fields import Mark, has_mark
from gravwell.components.base.model import Model, parameters
from gravwell.engine.ecs.references import referenced
from gravwell.engine.ecs.system import scene_name
from gravwell.engine.io.output import check_output, replacing
from gravwell.engine.io.scene.validation import scene_values
from gravwell.engine.world.world import World


class Destination:
    def __init__(self, world: World, path: Path) -> None:
        self.world, self.path = world, path
        self.copies: dict[str, str] = {}  # the name that each of `world.files` has beside the scene

    def values(self, model: Model) -> dict[str, Any]:
        """Its parameters as the scene gives them. The files that they name are copied."""
        values = scene_values(model)
        for name, field in parameters(type(model)).items():
            if has_mark(field, Mark.FILE) and isinstance(values.get(name), str) and values[name] in self.world.files:
                values[name] = self._copy_beside(values[name])
        return values

    def is_orphaned(self, model: Model) -> bool:
        """Whether it names a body that is gone, which would keep the scene from loading."""
        gone = next((name for name in referenced(model) if name not in self.world), None)
        if gone is not None:
            self.world.warn(f"{self.path}: `{scene_name(type(model))}` is left out, since {gone!r} is gone")
        return gone is not None

    def _copy_beside(self, file: str) -> str:
        if file not in self.copies:
            name = Path(file).name
            is_taken = any(Path(other).name.casefold() == name.casefold() for other in self.copies)
            ending = f"{len(self.copies) + 1}.{name}" if is_taken else name
            self.copies[file] = self.write_beside(ending, self.world.files[file])
        return self.copies[file]

    def write_beside(self, ending: str, content: bytes) -> str:
        with replacing(path := self.beside(ending)) as partial:
            partial.write_bytes(content)
        return path.name

    def beside(self, ending: str) -> Path:
        path = self.path.with_name(f"{self.path.name}.{ending}")
        check_output(path, self.world.inputs)
        return path
