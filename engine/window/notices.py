"""What the window tells the user, and what it asks."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from gravwell.engine.window.frame import WindowFrame

Level = Literal["note", "warning", "error"]

_SECONDS = {"note": 3.5, "warning": 15.0, "error": 30.0}
_LETTERS_A_SECOND = 14
_MOST_SHOWN = 4


@dataclass(frozen=True)
class Message:
    text: str
    level: Level
    topic: str
    expires: float


@dataclass(frozen=True)
class Dialog:
    """A question that must be answered before anything else. Esc gives the last answer."""

    title: str
    text: str
    answers: Mapping[str, Callable[[], object]]
    content: "Callable[[WindowFrame], object] | None" = None
    """Draws widgets between the text and the answers."""
    width: float = 460.0


class Notices:
    def __init__(self) -> None:
        self._shown: deque[Message] = deque(maxlen=_MOST_SHOWN)
        self._said: set[str] = set()

    @property
    def shown(self) -> list[Message]:
        return [notice for notice in self._shown if notice.expires > perf_counter()]

    def say(self, text: str, level: Level = "note", topic: str = "") -> None:
        """It takes the place of the last on its topic. An error with a topic stays until it is dismissed."""
        seconds = float("inf") if topic and level == "error" else max(_SECONDS[level], len(text) / _LETTERS_A_SECOND)
        self.dismiss(topic or text)
        self._shown.append(Message(text, level, topic or text, perf_counter() + seconds))

    def say_once(self, text: str, level: Level = "note") -> None:
        if text not in self._said:
            self._said.add(text)
            self.say(text, level)

    def dismiss(self, topic: str) -> None:
        self._shown = deque((notice for notice in self.shown if notice.topic != topic), _MOST_SHOWN)
