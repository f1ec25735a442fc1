from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Name:
    """What a body is called: unique in its world. To rename one, assign to `body.name`."""

    value: str
