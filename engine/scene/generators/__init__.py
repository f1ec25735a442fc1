"""The built-in generators."""

from gravwell.engine.scene.generators.clusters import Cloud, Plummer
from gravwell.engine.scene.generators.galaxy import Galaxy
from gravwell.engine.scene.generators.rings import Disk, Ring
from gravwell.engine.scene.generators.universe import Universe

__all__ = ["Cloud", "Disk", "Galaxy", "Plummer", "Ring", "Universe"]
