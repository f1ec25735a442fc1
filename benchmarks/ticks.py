"""What a whole tick costs beside the gravity in it, and what the default systems add for a few bodies."""

import tempfile
from pathlib import Path

import numpy as np
from harness import best_seconds, print_table, seconds

import gravwell
from gravwell.engine.physics.events import ContactEvent

BODIES, TICKS = 100_000, 100
CLUSTER = """
dt: 0.01
seed: 1
systems:
  - gravity: {{softening: {softening}}}
bodies:
  - generate: {{plummer: {{count: {count}, mass: 1, scale: 1}}}}
    radius: {radius}
"""
CASES = [
    ("points", 0.01, 0),
    ("points, no softening", 0, 0),
    ("radii of 1e-5", 0.01, 1e-5),
    ("radii of 1e-4", 0.01, 1e-4),
    ("radii of 5e-4", 0.01, 5e-4),
]


def cluster(softening, radius):
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "cluster.yaml")
        scene.write_text(CLUSTER.format(count=BODIES, softening=softening, radius=radius))
        world = gravwell.load(scene)
    world.quiet = True
    return world


def tick_row(name, softening, radius):
    """Ticks and evaluations take turns, on the same bodies, so that both meet the same machine."""
    world, contacts = cluster(softening, radius), []
    gravity = world.system("gravity").clone()
    world.step(2)
    world.on(ContactEvent, contacts.append)
    times = [(seconds(world.step), seconds(lambda: world.run_system(gravity))) for _ in range(TICKS)]
    tick, force = np.mean(times, axis=0)
    return name, len(contacts), f"{1e3 * force:.1f}", f"{1e3 * tick:.1f}", f"{tick / force:.2f}"


def few_bodies_row(name, switched_off):
    world = gravwell.load("solar_system", overrides=[f"systems.{key}.enabled=false" for key in switched_off])
    world.remove([body.id for body in world if body.name not in ("Sun", "Jupiter", "Saturn", "Uranus", "Neptune")])
    world.dt = "1 year"
    return name, f"{1e3 * best_seconds(lambda: world.step(10_000)):.1f}"


if __name__ == "__main__":
    header = [f"{BODIES:,} bodies, mean of {TICKS} ticks", "Contacts", "Gravity (ms)", "Tick (ms)", "Ratio"]
    print_table(header, (tick_row(*case) for case in CASES))
    choices = [("Default systems", []), ("No collision, absorption or monitor", ["collision", "absorption", "monitor"])]
    print_table(["Outer planets, 10,000 ticks of a year", "Time (ms)"], (few_bodies_row(*choice) for choice in choices))
