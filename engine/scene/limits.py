"""The largest input that is accepted. Anything larger is refused before memory is taken for it."""

from gravwell.engine.errors import SceneError

MAX_SCENE_BYTES = 32 * 2**20
MAX_DEPTH = 32
MAX_VALUES = 5_000_000
MAX_BODIES = 5_000_000


def check_body_count(count: float, where: str) -> None:
    if count > MAX_BODIES:
        raise SceneError(f"{where}: this makes {count:,.0f} bodies, and the limit is {MAX_BODIES:,}")
