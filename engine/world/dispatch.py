# mypy: disable-error-code=misc
"""A World's events, and what happens between systems: their esper calls, commands and events take effect."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from gravwell.engine.ecs.calls import call, failure
from gravwell.engine.ecs.system import System, check_event
from gravwell.engine.errors import SceneError
from gravwell.engine.physics.events import ContactEvent
from gravwell.engine.world.black_holes import update_horizons

if TYPE_CHECKING:
    from gravwell.engine.world.world import World

Event = TypeVar("Event")

EVENTS_KEPT = 1000


class EventsMixin:
    events: deque[ContactEvent]
    """The latest 1,000 collisions, absorptions, break-ups and escapes."""

    def __init__(self) -> None:
        self.events = deque(maxlen=EVENTS_KEPT)
        self._handlers: dict[type, list[Callable[[Any], object]]] = {}
        self._undelivered: deque[object] = deque()
        self._delivering = False

    def on(self: "World", event: type[Event], handler: Callable[[Event], object]) -> Callable[[], None]:
        """Call `handler(event)` between systems for each event of a type. Returns a function that stops it."""
        check_event(event)
        self._finish_short_runs()
        handlers = self._handlers.setdefault(event, [])
        handlers.append(handler)
        return lambda: handlers.remove(handler)

    def emit(self, event: object) -> None:
        """Send an event, which can be any object. It is delivered when the running system has finished."""
        self._undelivered.append(event)
        if isinstance(event, ContactEvent):
            self.events.append(event)


def act(world: "World", system: System, method: Callable[..., object], *arguments: object) -> None:
    """Call a system, then apply what it queued."""
    call(world, system, method, *arguments)
    settle(world, system)


def settle(world: "World", author: System | None = None) -> None:
    """Between systems: catch up with esper, apply commands, and deliver events."""
    columns = world.columns
    try:
        world._sync()
        if world.commands.queue:
            world.commands.apply(world)
    except SceneError as error:
        if author is None:
            raise
        raise failure(author, error) from error
    if columns.before_edits is None and not world._undelivered:
        return
    nested, world._delivering = world._delivering, True  # other events wait until all have heard of the edit
    try:
        if columns.before_edits is not None:
            update_horizons(world)  # merges, among others, write straight to the columns
            dispatch(world, columns.end_edit())
        while world._undelivered and not nested:
            dispatch(world, world._undelivered.popleft())
    finally:
        world._delivering = nested


def dispatch(world: "World", event: Any) -> None:
    for kind in type(event).__mro__[:-1]:
        for system, method in world.schedule.handlers.get(kind, ()):
            act(world, system, method, event)
        for handler in tuple(world._handlers.get(kind, ())):
            handler(event)
            settle(world)
