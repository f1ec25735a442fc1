"""Tells the user of impacts, notices, notes and warnings as they come."""

import itertools
import math

from gravwell.engine.physics.events import ContactEvent
from gravwell.engine.physics.notice import Notice
from gravwell.engine.window.frame import WindowFrame
from gravwell.engine.world.sentences import has_name, sentence

Event = ContactEvent | Notice

_MOST_AT_ONCE = 4
_LATEST = 20  # of the world's notes, and of its warnings
# Every impact brings this note, which means nothing to a player. A save holds notes as text, so only that can tell.
_ONLY_LOGGED = "integration changed"


class News:
    """All that happens to a body with a name is told, but for bounces. Of the nameless that hit it, only a record."""

    def __init__(self) -> None:
        self._time = math.nan
        self._known: list[Event] = []
        """The events of that very time, when more can follow during a pause."""
        self._shown: dict[str, Event] = {}

    def tell(self, frame: WindowFrame) -> None:
        snapshot, notices = frame.snapshot, frame.session.notices
        for note in snapshot.notes[-_LATEST:]:
            if not note.startswith(_ONLY_LOGGED):
                notices.say_once(note)
        for warning in snapshot.warnings[-_LATEST:]:
            notices.say_once(warning, "warning")
        lists = snapshot.events, snapshot.extras.get("notices", ())
        since = min(snapshot.time, self._time)
        recent: list[Event] = [
            event
            for events in lists
            for event in itertools.takewhile(lambda event: event.time >= since, reversed(events))
            if event.time <= snapshot.time
        ]
        for topic, event in list(self._shown.items()):
            if event.time >= since and event not in recent:  # it has been undone
                notices.dismiss(topic)
                del self._shown[topic]
        if snapshot.time >= self._time:
            new = [event for event in reversed(recent) if event not in self._known and _is_news(event, snapshot.events)]
            for event in sorted(new, key=lambda event: event.time)[-_MOST_AT_ONCE:]:
                topic = f"news {event.outcome} {event.ids[has_name(event, 1)]}"
                notices.say(sentence(event, snapshot.units), topic=topic)
                self._shown = dict([*self._shown.items(), (topic, event)][-4 * _MOST_AT_ONCE :])
        self._time, self._known = snapshot.time, [event for event in recent if event.time == snapshot.time]


def _is_news(event: Event, contacts: tuple[ContactEvent, ...]) -> bool:
    if isinstance(event, Notice) or event.outcome == "explosion":
        return True
    if event.outcome == "bounce" or not (has_name(event, 0) or has_name(event, 1)):
        return False
    if has_name(event, 1):
        return True
    earlier = (other for other in contacts if other.time < event.time and event.ids[0] in other.ids)
    return event.energy_lost > 0 and all(event.energy_lost > 2 * _energy(other) for other in earlier)


def _energy(event: ContactEvent) -> float:
    return event.energy_lost + getattr(event, "energy", 0.0)
