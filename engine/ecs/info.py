from gravwell.components.base import Model


class SceneInfo(Model):
    """What a world remembers of the scene that it came from."""

    name: str = ""
    description: str = ""
    duration: float | None = None
    """How much further a run goes when not told."""
    epoch: float | None = None
    """The Julian date of time 0."""
    groups: dict[str, tuple[int, int]] = {}
    """The first and last id of each named group of bodies."""
