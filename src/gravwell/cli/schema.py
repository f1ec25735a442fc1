"""`gravwell schema`: a JSON Schema of scenes, which gives editors completion."""

import json

from gravwell.cli.options import PluginOption
from gravwell.engine.io.plugins.loading import build_registry
from gravwell.engine.io.scene.json_schema import scene_schema


def command(plugin: PluginOption = None) -> None:
    """Print a JSON Schema of scenes, which gives editors completion."""
    print(json.dumps(scene_schema(build_registry(plugin or ())), indent=1))
