"""Puts systems and render passes in the order that `before` and `after` ask for."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from gravwell.engine.ecs.system import FrameSystem, System, asked, key_of, scene_name
from gravwell.engine.errors import SceneError, suggest


class Step(NamedTuple):
    """A system, or one of its render passes."""

    system: System
    render_pass: int | None = None

    @property
    def names(self) -> set[str]:
        own = {key_of(self.system), scene_name(type(self.system))}
        return own if self.render_pass is None else {*own, passes_of(self.system)[self.render_pass]}


def passes_of(system: System) -> tuple[str, ...]:
    """It has none if a subclass has since replaced `process`."""
    latest = next(kind for kind in type(system).__mro__ if vars(kind).keys() & {"process", "render_passes"})
    return system.render_passes if isinstance(system, FrameSystem) and "render_passes" in vars(latest) else ()


def steps_of(systems: Iterable[System]) -> list[Step]:
    return [Step(system, number) for system in systems for number in range(len(passes_of(system))) or [None]]


def in_order(steps: list[Step]) -> list[Step]:
    """By phase, then as given. A step that asks for a place moves there, and the others keep their order."""
    steps = sorted(steps, key=lambda step: step.system.phase)
    if not any(asked(system, "before") or asked(system, "after") for system, _ in steps):
        return steps
    names = [step.names for step in steps]
    follows: list[list[int]] = [[] for _ in steps]
    waits_for: list[set[int]] = [set() for _ in steps]
    for own, (system, render_pass) in enumerate(steps):
        follows[own] += [own - 1] if render_pass else []
        for relation in ("before", "after"):
            wanted = set(asked(system, relation))
            for other in (
                other for other, step in enumerate(steps) if names[other] & wanted and step.system is not system
            ):
                early, late = (own, other) if relation == "before" else (other, own)
                if steps[early].system.phase > steps[late].system.phase:
                    raise SceneError(
                        f"{key_of(system)!r} cannot run {relation} {key_of(steps[other].system)!r}: its phase is "
                        f"{system.phase.name}, and that one's is {steps[other].system.phase.name}"
                    )
                follows[late].append(early)
                waits_for[own] |= {other} if relation == "after" else set()

    done: dict[int, None] = {}

    def place(step: int, chain: tuple[int, ...] = ()) -> None:
        if step in chain:
            loop = dict.fromkeys(repr(key_of(steps[link].system)) for link in chain[chain.index(step) :])
            raise SceneError(f"`before` and `after` ask for an order that cannot be kept among {', '.join(loop)}")
        if step not in done:
            for earlier in sorted(follows[step]):
                place(earlier, (*chain, step))
            done[step] = None

    while left := [step for step in range(len(steps)) if step not in done]:
        in_phase = [step for step in left if steps[step].system.phase == steps[left[0]].system.phase]
        place(next((step for step in in_phase if waits_for[step] <= done.keys()), left[0]))
    return [steps[step] for step in done]


def unknown_names(systems: list[System], kinds: Mapping[str, type[System]]) -> Iterator[tuple[System, str, str]]:
    """Each that a system asks for but that is no system's or pass's, listed or not, with a suggestion."""
    known = {*kinds, *(name for kind in kinds.values() for name in getattr(kind, "render_passes", ()))}
    known.update(*(step.names for step in steps_of(systems)))
    for system in systems:
        for name in (*asked(system, "before"), *asked(system, "after")):
            if name not in known:
                yield system, name, suggest(name, sorted(known))
