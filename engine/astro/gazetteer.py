"""Cities and observatories on the Earth, by name."""

import csv
import functools
import unicodedata
from importlib import resources

from gravwell.engine.errors import suggest


@functools.cache
def places() -> dict[str, tuple[float, float]]:
    """Geodetic latitude and longitude, in degrees north and east, to about a kilometre."""
    text = (resources.files("gravwell.engine.astro") / "tables" / "gazetteer.csv").read_text(encoding="utf-8")
    return {name: (float(north), float(east)) for name, north, east in csv.reader(text.splitlines()[1:])}


def known_place(text: str) -> str:
    """Its name in the table, whatever the letter case and the accents."""
    for name in places():
        if _plain(name) == _plain(text):
            return name
    raise ValueError(f"{text!r} is no known place (`latitude` and `longitude` give any): {suggest(text, places())}")


def _plain(name: str) -> list[bytes]:
    return unicodedata.normalize("NFKD", name.casefold().replace("ø", "o")).encode("ascii", "ignore").split()
