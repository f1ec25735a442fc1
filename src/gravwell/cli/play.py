"""`gravwell play`."""

from typing import Annotated

import typer

from gravwell.cli.options import PluginOption, SetOption, TrustOption


def command(
    scene: Annotated[
        str, typer.Argument(metavar="[SCENE]", help="A scene file, a built-in name or a save.")
    ] = "solar_system",
    overrides: SetOption = None,
    plugins: PluginOption = None,
    trust: TrustOption = False,
) -> None:
    """Open a scene in the window. There, H lists the controls."""
    from gravwell.engine.window.session import Session
    from gravwell.engine.window.source import Source

    session = Session(Source(scene, tuple(overrides or ()), tuple(plugins or ()), trust))
    try:
        from gravwell.engine.window.window import Window
        from gravwell.systems.ui import built_in_panels

        window = Window(session, built_in_panels())
        try:
            window.run()
        finally:
            window.close()
    finally:
        session.simulation.close()
    if session.failure:
        raise session.failure
