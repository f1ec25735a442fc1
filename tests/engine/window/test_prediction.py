import pytest
from numba.core.compiler_lock import global_compiler_lock
from pytest import approx

import gravwell
from gravwell import System
from gravwell.engine.window import prediction
from gravwell.engine.window.prediction import Predictor, Question


@pytest.mark.slow
def test_a_prediction_reaches_the_hit_however_long_a_kernel_takes_to_load(monkeypatch):
    clock = [0.0]

    class Loading(System):
        def process(self, world):
            if world.ticks == 2:
                with global_compiler_lock:
                    clock[0] += 10

    monkeypatch.setattr(prediction, "perf_counter", lambda: clock[0])
    ball = {"name": "Ball", "mass": 1, "radius": 1}
    world = gravwell.load({"dt": 1, "systems": [{"gravity": False}], "bodies": [ball]})
    world.add_system(Loading())
    predictor = Predictor(world, ())
    predictor.ask(Question(lambda world, _: world.spawn(mass=1, radius=1, position=[-10.5, 0], velocity=[1, 0]), 20))
    while not predictor.finished:
        path = predictor.extend()
    assert (clock[0], path.hits, path.times[-1]) == (10, "Ball", approx(8.5))
