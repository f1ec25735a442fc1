"""What the monitor says: who, when, and what to do about it."""

from gravwell.components.dimensions import LENGTH, TIME
from gravwell.engine.ecs.world import World
from gravwell.engine.scene.units import describe
from gravwell.systems.monitor.close_pairs import ClosePair

QUANTITIES = ("energy", "momentum", "angular momentum", "the centre of mass")


def labels(world: World, rows: tuple[int, ...]) -> str:
    return " and ".join(world[world.columns.entity.item(row)].label for row in sorted(rows))


def about_close_pair(world: World, pair: ClosePair) -> str:
    remedies = [f"use dt = {_time(world, pair.step)} or less"] if pair.step > 1e-6 * world.dt else []
    remedies += _adaptive_remedy(world) or ["give gravity a larger `softening`"]
    if pair.step <= 1e-6 * world.dt:
        remedies.insert(0, "give them a `radius` so that they collide")
    return (
        f"{labels(world, pair.rows)} are {describe(pair.distance, LENGTH, world.units)} apart at t = "
        f"{describe(pair.time, TIME, world.units)}, too close for dt = {describe(world.dt, TIME, world.units)} "
        f"to follow; {', or '.join(remedies)}"
    )


def about_error(world: World, errors: list[float], tolerance: float, suspects: str, adaptive: bool) -> str:
    error, quantity = max(zip(errors, QUANTITIES, strict=True))
    remedies = ["check that the forces are smooth"]
    if not adaptive:
        remedies = [f"try dt = {_time(world, world.dt * (tolerance / error) ** 0.5 / 3)}", *_adaptive_remedy(world)]
    if (gravity := world.schedule.gravity) and not gravity.is_exact(world):
        remedies.append("give gravity a larger `softening` or a smaller `accuracy`")
    blame = f", most likely from {suspects}" if suspects else ""
    return f"{quantity} is off by {error:.1e} at t = {world.describe_time()}{blame}; {', or '.join(remedies)}"


def _adaptive_remedy(world: World) -> list[str]:
    gravity = world.schedule.gravity
    return ["use `integration: {method: radau}`"] if gravity is None or gravity.is_exact(world) else []


def _time(world: World, step: float) -> str:
    """Cut to one digit, as a scene would give it."""
    digits, exponent = f"{step:e}".split("e")
    return describe(float(f"{digits[0]}e{exponent}"), TIME, world.units)
