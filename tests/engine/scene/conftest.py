import textwrap
from pathlib import Path

import pytest

import gravwell


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads a text as scene.yaml, in an empty folder that is the current one."""
    monkeypatch.chdir(tmp_path)

    def load(text, *overrides, file="scene.yaml", **options):
        Path(file).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        return gravwell.load(file, overrides=overrides, **options)

    return load


@pytest.fixture
def refusal(load):
    """The message that a text is refused with."""

    def refusal(text, *overrides, **options):
        with pytest.raises(gravwell.SceneError) as error:
            load(text, *overrides, **options)
        return str(error.value)

    return refusal
