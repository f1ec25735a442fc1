"""Loading and running many bodies: time and memory at 100,000 and at a million.

Each size runs in a process of its own, on the `million` scene with its counts scaled. A tick is the whole of one,
with the default systems, and is the mean over the quicker of two runs of ten. Memory is the process's peak. The sizes
take turns, and each figure is the least of three.
"""

import json
import resource
import subprocess
import sys
import tempfile
from importlib import resources
from pathlib import Path

import numpy as np
from harness import print_table, seconds

import gravwell

TICKS = 10


def scene_of(count, folder):
    text = (resources.files("gravwell.scenes") / "million.yaml").read_text()
    path = Path(folder) / f"{count}.yaml"
    path.write_text(text.replace("count: 500000", f"count: {count // 2}"))
    return path


def measure(count):
    worlds = []
    with tempfile.TemporaryDirectory() as folder:
        gravwell.load(scene_of(5000, folder)).step(2)  # imports and kernels are not part of the figures
        load = seconds(lambda: worlds.append(gravwell.load(scene_of(count, folder))))
    worlds[0].step(2)
    tick = min(seconds(lambda: worlds[0].step(TICKS)) for _ in range(2)) / TICKS
    return load, tick, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def in_new_process(count):
    return json.loads(subprocess.check_output([sys.executable, __file__, str(count)]))


if len(sys.argv) > 1:
    print(json.dumps(measure(int(sys.argv[1]))))
else:
    rounds = [[in_new_process(count) for count in (100_000, 1_000_000)] for _ in range(3)]
    (load, tick, memory), (big_load, big_tick, big_memory) = np.min(rounds, axis=0)
    print_table(
        ["Work", "100,000 bodies", "1,000,000 bodies", "Ratio", "Target"],
        [
            ["A whole tick", f"{tick * 1e3:.0f} ms", f"{big_tick * 1e3:.0f} ms", f"{big_tick / tick:.1f}x", "13x"],
            ["Loading", f"{load:.2f} s", f"{big_load:.2f} s", f"{big_load / load:.1f}x", "12x"],
            ["Peak memory", f"{memory:.0f} MB", f"{big_memory:.0f} MB", "", "2,000 MB"],
        ],
    )
