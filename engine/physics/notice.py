"""The event that `notices` emits."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """Something has happened to a body's orbit. That body comes second, after the one that it happened with."""

    time: float
    """When it happened, whatever `dt` is."""
    ids: tuple[int, int]
    """Of the two bodies."""
    names: tuple[str, str]
    """Of the two bodies."""
    position: tuple[float, float, float]
    """Of the second."""
    speed: float
    """Of one relative to the other."""
    distance: float
    """Between their centres."""
    outcome: str
    """`close_pass`, `capture`, `departure` or `ejection`."""
