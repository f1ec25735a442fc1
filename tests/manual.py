"""The manual's pages and their examples, and the script that writes its reference."""

import functools
import importlib.util
import re
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    text: str

    @property
    def file(self):
        """The name in a first line such as `# moon.yaml`, or None."""
        found = re.match(r"# ([\w-]+\.\w+)\n", self.text)
        return found and found[1]


def blocks(page):
    return [Block(language, textwrap.dedent(text)) for language, text in FENCED.findall(page.read_text("utf-8"))]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def example(page, file):
    """The text of a file that a page of docs/ shows."""
    return next(block.text for block in blocks(ROOT / "docs" / page) if block.file == file)


@functools.cache
def reference():
    spec = importlib.util.spec_from_file_location("docs_reference", ROOT / "docs" / "reference.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    return script
