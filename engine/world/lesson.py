"""A scene's `lesson` key: steps of text, each with a moment of the run and a way to see it."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from pydantic import Field, model_validator

from gravwell.components.base.model import Model
from gravwell.engine.world.view import CameraSettings, View, Visuals

MOST_STEPS = 200
LONGEST_TEXT = 5000  # letters


class Step(Model):
    """One step of a lesson. Whatever it leaves out stays as the step before had it."""

    title: str = Field(default="", max_length=200)
    """The heading of its card."""
    text: str = Field(default="", max_length=LONGEST_TEXT)
    """Plain text, shown as it is. Each line is a paragraph."""
    camera: CameraSettings | None = None
    """Any keys of `camera`. The rest stay, and `stand_on: null` returns to space."""
    visuals: Visuals | None = None
    """Any keys of `visuals`. The rest stay."""
    at: float | str | None = None
    """The scene's time or date at which it starts, to the nearest tick. By default, where the step before ended."""
    until: float | str | None = None
    """A time or date to play to, at `visuals.tick_rate` ticks a second."""
    set: dict[str, Any] = {}
    """Changes made as it starts: `bodies.NAME.KEY`, `systems.NAME`, `systems.NAME.KEY`, `dt`, `G` or `c`.

    They take no file. To move a body, give its `position` or `velocity`.
    """
    question: str = Field(default="", max_length=LONGEST_TEXT)
    """A question to ask. A step needs this or `text`."""
    choices: list[str] = Field(default=[], max_length=10)
    """Two to ten answers to pick from. Without them the question is open."""
    answer: str = Field(default="", max_length=LONGEST_TEXT)
    """The right choice, word for word, or, for an open question, text that is shown on request."""
    explanation: str = Field(default="", max_length=LONGEST_TEXT)
    """Shown with the answer."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.text.strip() or self.question.strip()):
            raise ValueError("a step needs `text` or a `question`")
        for key in ("choices", "answer", "explanation"):
            if getattr(self, key) and not self.question:
                raise ValueError(f"`{key}` needs a `question`")
        if self.choices and (len(self.choices) < 2 or len({*self.choices}) < len(self.choices)):
            raise ValueError("give two or more `choices`, all different")
        if self.choices and not self.answer:
            raise ValueError("`answer` is missing: repeat the right one of the `choices`")
        return self

    def as_written(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)

    def parts_of_view(self) -> Iterator[tuple[str, str, Any]]:
        """Each key of `camera` and `visuals` that it gives: the part, the key and the value."""
        for part in ("camera", "visuals"):
            if (given := getattr(self, part)) is not None:
                yield from ((part, key, getattr(given, key)) for key in sorted(given.model_fields_set))


class LessonSpec(Model):
    """Steps that the window leads through. A plain list of them will do."""

    steps: list[Step] = Field(max_length=MOST_STEPS)
    """In order: up to 200."""


class Lesson:
    """It never changes, so all the states of a run share it."""

    def __init__(self, steps: Sequence[Step], start: Any, place: int | None = None) -> None:
        self.steps = tuple(steps)
        self.start = start
        """The WorldState that every step is worked out from."""
        self.place = place
        """The step that the run is in, from 0, or None until a window has begun the lesson."""

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def view_of(self, place: int) -> View:
        view: View = self.start.view.clone()
        for step in self.steps[: place + 1]:
            for part, key, value in step.parts_of_view():
                setattr(getattr(view, part), key, value)
        return view
