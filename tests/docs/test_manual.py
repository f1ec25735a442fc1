"""Every example of the manual runs, every link leads somewhere, and the reference is up to date.

A page's blocks are taken in order, in an empty folder:

- One whose first line is `# NAME.ext` is written to that file. A scene must then load and step without a warning.
- Other `python` blocks run in one namespace. A `text` block straight after one is what it prints.
- In `sh` blocks, `gravwell` and `pytest` lines run. The window has tests of its own, so `play` is only checked.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from ephemeris_files import NEOWISE, horizons
from manual import PAGES, ROOT, blocks, example, prose, reference

import gravwell
from gravwell.cli import COMMANDS

NOT_RUN = {"text", "console", "mermaid"}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def run_line(line, cli):
    program, *words = shlex.split(line, comments=True) or [""]
    if program == "pytest":
        subprocess.run([sys.executable, "-m", "pytest", *words], check=True)
    elif program == "gravwell":
        assert words and words[0] in COMMANDS, f"{line}: name the command, or it would open the window"
        outcome = cli("check" if words[0] == "play" else words[0], *words[1:])
        assert (outcome.status, "warning" in outcome.err) == (0, False), f"{line}\n{outcome.err}"


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if {block.language for block in blocks(page)} - NOT_RUN], ids=name_of
)
def test_the_examples_run(page, cli, capsys, monkeypatch, needs_gl):
    monkeypatch.setenv("MPLBACKEND", "agg")
    Path("ceres.txt").write_text(horizons(), "utf-8")
    Path("CometEls.txt").write_text(NEOWISE, "utf-8")
    names, printed = {}, None
    for block in blocks(page):
        if block.language == "text" and printed:
            assert printed == block.text
        printed = None
        if block.file:
            Path(block.file).write_text(block.text, "utf-8")
            if block.language == "yaml":
                world = gravwell.load(block.file, trust=True)
                world.step(10)
                assert world.warnings == [], block.file
        elif block.language == "python":
            capsys.readouterr()
            exec(block.text, names)
            printed = capsys.readouterr().out
        elif block.language == "sh":
            for line in block.text.replace("\\\n", "").splitlines():
                run_line(line, cli)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_no_example_escapes_being_run(page):
    run = [block for block in blocks(page) if block.language not in NOT_RUN]
    for place, block in enumerate(run):
        assert block.file or block.language in ("python", "sh"), f"start it with `# NAME.ext`:\n{block.text}"
        if block.file and block.language != "yaml":
            assert any(block.file in later.text for later in run[place + 1 :]), f"no later example uses {block.file}"


def test_the_message_for_a_mistake_is_the_real_one(cli):
    Path("moon.yaml").write_text(example("guides/scene-authors.md", "moon.yaml").replace("    radius", "    raduis"))
    assert ("text", cli("check", "moon.yaml").err) in blocks(ROOT / "docs/guides/scene-authors.md")


def links(page):
    """The file and the anchor of each link that stays in the repository."""
    targets = (target.partition("#") for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)))
    return [((page.parent / path if path else page).resolve(), anchor) for path, _, anchor in targets]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_somewhere(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken, " ".join(broken)


def test_the_readme_lists_every_page():
    listed = {path for path, _ in links(PAGES[0])}
    assert [name_of(page) for page in PAGES[1:] if page.resolve() not in listed] == []


def test_the_reference_is_up_to_date():
    stale = [path.name for path, text in reference().pages().items() if path.read_text("utf-8") != text]
    assert not stale, f"run `python docs/reference.py` to bring these up to date: {stale}"
