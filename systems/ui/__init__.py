"""The window's tools and panels. They are frame systems that run in every scene."""

from gravwell.engine.ecs.system import FrameSystem
from gravwell.systems.ui.add_body import AddBodyPanel
from gravwell.systems.ui.aim_overlay import AimOverlay
from gravwell.systems.ui.camera_panel import CameraPanel
from gravwell.systems.ui.dialogs import DialogBox, DialogKeys
from gravwell.systems.ui.files import FileKeys
from gravwell.systems.ui.flight import FreeFlight
from gravwell.systems.ui.messages import Messages
from gravwell.systems.ui.orbit_camera import OrbitCamera
from gravwell.systems.ui.pictures import Pictures
from gravwell.systems.ui.placing import PlaceTool
from gravwell.systems.ui.plots import PlotsPanel
from gravwell.systems.ui.scenes import ScenesPanel
from gravwell.systems.ui.selected_body import SelectedBodyPanel
from gravwell.systems.ui.selecting import HoverMark, SelectTool
from gravwell.systems.ui.shortcuts import Shortcuts
from gravwell.systems.ui.simulation import SimulationPanel
from gravwell.systems.ui.stats import StatsPanel
from gravwell.systems.ui.systems import SystemsPanel
from gravwell.systems.ui.theme import Theme
from gravwell.systems.ui.time_bar import TimeBar
from gravwell.systems.ui.visuals import VisualsPanel


def built_in_panels() -> list[FrameSystem]:
    """In order. The first to ask for a key or a drag gets it."""
    controls = Theme, DialogKeys, FreeFlight, PlaceTool, SelectTool, OrbitCamera, Shortcuts, FileKeys
    overlays = Pictures, HoverMark, AimOverlay, TimeBar
    left = ScenesPanel, AddBodyPanel, SimulationPanel, SystemsPanel, VisualsPanel, CameraPanel
    right = SelectedBodyPanel, StatsPanel, PlotsPanel
    # They have no parameters to check, and building their validators would delay the first frame.
    return [kind.model_construct() for kind in (*controls, *overlays, *left, *right, Messages, DialogBox)]
