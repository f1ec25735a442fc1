"""The fixture with which a plugin's author tests a panel."""

import pytest

from gravwell import Component, FrameSystem, Phase

pytestmark = pytest.mark.slow
imgui = pytest.importorskip("imgui_bundle").imgui


class Charge(Component):
    q: float = 1.0


class Charges(FrameSystem):
    phase = Phase.UI
    components = (Charge,)
    is_loud: bool = False

    def process(self, frame):
        if frame.panel("Charges"):
            imgui.text(f"q = {frame.snapshot.having(Charge)[frame.selected].q:g}")
            _, self.is_loud = imgui.checkbox("Loud", self.is_loud)
            if imgui.button("Double"):
                frame.edit("Double", lambda world: setattr(charge := world[frame.selected][Charge], "q", 2 * charge.q))


def test_it_gives_the_text_and_presses_once(world, panel):
    body, system = world.spawn(Charge(q=3), mass=1), Charges()
    assert "q = 3" in panel(system, selected=body.id)
    assert "q = 6" in panel(system, press="Double", selected=body.id)
    panel(system, press="Loud", selected=body.id)
    assert (body[Charge].q, system.is_loud) == (6, True)


def test_a_missing_button_and_the_panels_own_error_fail_the_test(world, panel):
    body = world.spawn(Charge(), mass=1)
    with pytest.raises(LookupError, match="no 'Halve' to press"):
        panel(Charges(), press="Halve", selected=body.id)
    with pytest.raises(KeyError):
        panel(Charges(), selected=body.id + 1)
    assert "q = 1" in panel(Charges(), selected=body.id)


class Dials(FrameSystem):
    phase = Phase.UI
    count: int = 1
    title: str = "none"

    def process(self, frame):
        snapshot = frame.snapshot
        frame.draw.marker(snapshot.positions, "gold")
        changed, G = imgui.slider_float("G", snapshot.G, 0, 5)
        if changed:
            frame.edit("Change G", lambda world: setattr(world, "G", G))
        _, self.count = imgui.input_int("Count", self.count)
        _, self.title = imgui.input_text("Title", self.title)
        self.count += frame.input.chords.count("J")
        if imgui.tree_node("Bodies"):
            for body in snapshot.ids.tolist():
                imgui.push_id(body)
                if imgui.button("Remove"):
                    frame.edit("Remove", lambda world, body=body: world.remove(body))
                imgui.pop_id()
            imgui.tree_pop()


def test_values_are_entered_and_keys_struck(world, panel):
    dials = Dials()
    assert "2.500" in panel(dials, enter={"G": 2.5, "Count": 7, "Title": "Größe"})
    assert (world.G, dials.count, dials.title) == (2.5, 7, "Größe")
    panel(dials, keys=["J"])
    assert dials.count == 8
    with pytest.raises(LookupError, match="no 'Mass' to enter"):
        panel(dials, enter={"G": 3, "Mass": 1})


def test_a_button_that_is_shown_but_not_reached_fails_the_test(world, panel):
    kept, removed = world.spawn(mass=1), world.spawn(mass=1, position=(1, 0))
    with pytest.raises(LookupError, match="no 'Remove' to press"):
        panel(Dials(), press="Remove")
    panel(Dials(), press=("Bodies", removed.id, "Remove"))
    assert world.entities.tolist() == [kept.id]
