"""What a plugin subclasses: System and FrameSystem."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import esper
from numpy.typing import ArrayLike

from gravwell.components.base.model import Model
from gravwell.engine.errors import SceneError

if TYPE_CHECKING:
    from gravwell.engine.io.world import World

Handler = TypeVar("Handler", bound=Callable[..., None])

Names = str | tuple[str, ...]

RARELY = 1 << 30
"""A `due_in` for a system that needs no particular tick."""


class Phase(IntEnum):
    """When a system runs. Within a phase, the default systems come first, and then the scene's in its order."""

    PRE_STEP = 0
    """At the start of each tick."""
    FORCES = 1
    """Whenever the integrator asks, at a trial time and state. It is for a `Force`."""
    INTEGRATE = 2
    """Through the tick. It is for an `Integrator`."""
    COLLIDE = 3
    """After each stretch of motion."""
    POST_STEP = 4
    """At the end of each tick."""
    INPUT = 5
    """In each frame, before drawing. This and the next two are for a `FrameSystem`."""
    RENDER = 6
    """In each frame, to draw."""
    UI = 7
    """In each frame of the window, for panels."""


class System(Model, esper.Processor):
    """Behaviour. Annotated class attributes are its parameters; `process` is all that it must define.

    A scene calls it by its snake case, less a final `System`. What it carries between ticks belongs in `state()`
    fields, so that saves resume exactly. In its other methods, call the argument `world`: one such as
    `potential_energy(self, r)` is taken for a helper of your own.
    """

    phase: ClassVar[Phase] = Phase.POST_STEP
    """When it runs."""
    priority: ClassVar[int] = 0  # type: ignore[misc]
    affects_motion: ClassVar[bool] = True
    """False if it only looks. Previews of the future leave such systems out."""

    before: ClassVar[Names]
    """The names or ids of systems, or render passes, that it must precede, if the world has them.

    An unknown name gets a warning, and an order that cannot be kept is an error.
    """
    after: ClassVar[Names]
    """The same, for those that it must follow."""

    id: str | None = None
    """A name of its own, which lets a scene list the system twice. `--set` finds it by this."""
    enabled: bool = True
    """Whether it runs."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        cls.__class_vars__ -= {"before", "after"} & cls.model_fields.keys()  # they are good names for parameters too

    def process(self, world: Any) -> None:
        """Act on the World, once each tick. Queue spawns and removals on `world.commands`."""

    def check_world(self, world: "World") -> None:
        """Raise SceneError if this world cannot be run. Called on loading, and after the systems change."""

    def before_run(self, world: "World") -> None:
        """Called at the start of every `step` and `run`."""

    def due_in(self, world: "World") -> int:
        """How many ticks may pass before `process` must be called. It may still be called after any of them.

        More than 1 keeps small scenes in compiled code.
        """
        return 1

    def can_wait(self, world: "World") -> bool | None:
        """Whether short runs in a row may pass it over, and then show it their path in one piece.

        None leaves it to the engine: a system that only looks can. Plugins are never passed over.
        """
        return None

    def next_stop(self, world: "World") -> float | None:
        """An exact time at which the integrator must pause for `at_stop`, or None. `world.direction` is 1 or -1."""
        return None

    def at_stop(self, world: "World") -> None:
        """Act at the time that `next_stop` gave, which must then move on."""

    def watched_rows(self, world: "World") -> ArrayLike:
        """The rows whose every turn it needs from `path.of`, as trails do. A path may hold only the others' ends."""
        return ()

    def describe_choice(self, world: "World") -> str:
        """What `auto` parameters come to in this world, for `gravwell check` and the panels."""
        return ""

    def advise(self, world: "World") -> str:
        """A sentence on a better way to run this world, if there is one, for `gravwell check`."""
        return ""

    def publish(self, world: "World") -> dict[str, Any]:
        """A dict of copies, for frame systems to find in `frame.snapshot.extras`."""
        return {}

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None:
            if name != "priority":  # esper sets it, but phases give the order
                super().__setattr__(name, value)


class FrameSystem(System):
    """A render pass or, in the phase UI, a panel. It runs once each frame.

    The world runs on another thread, so it reads `frame.snapshot` and must not call esper.
    """

    phase = Phase.RENDER
    affects_motion = False
    components: ClassVar[tuple[type, ...]] = ()
    """The types of component that it needs from `frame.snapshot.having`."""
    takes_remote_arrays: ClassVar[bool] = False
    """Whether the snapshot's vectors may stay on a graphics card. They then pass for arrays, except in kernels."""

    render_passes: ClassVar[tuple[str, ...]] = ()
    """The names of the stages that it draws in, between which other systems can ask to go."""

    def process(self, frame: Any) -> None:
        """Draw one Frame."""

    def begin_frame(self, frame: Any) -> Sequence[Callable[[], None]]:
        """With `render_passes`, this is called before any system draws, and gives a function for each pass."""
        return ()


def check_event(event: object) -> None:
    if not isinstance(event, type):
        raise SceneError(f"expected a type of event, as in `on(Collision)`, not {event!r}")


def on(event: type) -> Callable[[Handler], Handler]:
    """Make a system's method `(self, world, event)` the handler for one type of event: `@on(Collision)`."""
    check_event(event)

    def mark(method: Handler) -> Handler:
        method.__dict__.setdefault("handles", []).append(event)
        return method

    return mark


def scene_name(kind: type) -> str:
    """A class's name in YAML: its snake case, less a final `System`."""
    name = kind.__name__.removesuffix("System") or kind.__name__
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def key_of(system: System) -> str:
    """What a world knows a system by."""
    return system.id or scene_name(type(system))


def asked(system: System, relation: str) -> tuple[str, ...]:
    """The names in its `before` or `after`. A parameter of that name counts only if it is a tuple of texts."""
    names = getattr(system, relation, ())
    if isinstance(names, str):
        return () if relation in type(system).model_fields else (names,)
    is_names = isinstance(names, tuple | list) and all(isinstance(name, str) for name in names)
    return tuple(names) if is_names else ()
