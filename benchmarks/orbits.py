"""The outer solar system for 10,000 years, against REBOUND's IAS15. Needs the `benchmarks` extra."""

import tempfile
from pathlib import Path

import rebound
from harness import print_table, seconds

import gravwell

TABLE = Path(__file__).parents[1] / "tests" / "reference" / "orbits" / "outer_solar_system_2000.csv"
SCENE = "units: {length: au, time: day, mass: Msun}\ndt: 1 year\nbodies: [table: outer.csv]\n"
YEARS, YEAR = 10_000, 365.25
REPEATS = 7


def load() -> gravwell.World:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "outer.csv").write_bytes(TABLE.read_bytes())
        Path(folder, "outer.yaml").write_text(SCENE)
        return gravwell.load(Path(folder, "outer.yaml"))


def run_gravwell(start: gravwell.World) -> tuple[float, float]:
    """Seconds, and the relative error in energy."""
    world = start.copy()
    return seconds(lambda: world.run(until=YEARS * YEAR)), abs(world.energy() / start.energy() - 1)


def run_rebound(start: gravwell.World, stops: int) -> tuple[float, float]:
    simulation = rebound.Simulation()
    simulation.G, simulation.integrator = start.G, "ias15"
    for mass, (x, y, z), (vx, vy, vz) in zip(start.masses, start.positions, start.velocities, strict=True):
        simulation.add(m=mass, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
    energy = simulation.energy()
    times = [YEARS * YEAR * stop / stops for stop in range(1, stops + 1)]
    return seconds(lambda: [simulation.integrate(time) for time in times]), abs(simulation.energy() / energy - 1)


def main() -> None:
    start = load()
    runs = {
        "gravwell, default systems, ticks of a year": lambda: run_gravwell(start),
        f"REBOUND {rebound.__version__} IAS15, stopped each year": lambda: run_rebound(start, YEARS),
        f"REBOUND {rebound.__version__} IAS15, in one call": lambda: run_rebound(start, 1),
    }
    # Taking turns spreads the machine's moods evenly. The best round also leaves out compilation.
    rounds = [[run() for run in runs.values()] for _ in range(REPEATS)]
    best = [min(results) for results in zip(*rounds, strict=True)]
    print_table(
        ("Outer solar system, 10,000 years", "Seconds", "gravwell's speed over this", "Energy error"),
        [
            (name, f"{time:.3f}", f"{time / best[0][0]:.2f}x", f"{error:.1e}")
            for name, (time, error) in zip(runs, best, strict=True)
        ],
    )


if __name__ == "__main__":
    main()
