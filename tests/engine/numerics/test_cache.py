"""A damaged cache of compiled code is compiled again."""

import numba
import pytest

import gravwell
from gravwell.engine.numerics.jit import kernel

CODE = """
import numba
from gravwell.engine.numerics.jit import kernel

@kernel
def ours(x):
    return 2 * x

@numba.njit(cache=True)
def theirs(x):
    return 2 * x
"""
DAMAGE = {
    "cut": ("*.nbc", lambda data: data[:1000]),
    "zeroed": ("*.nbc", lambda data: data[:500] + bytes(200) + data[700:]),
    "empty index": ("*.nbi", lambda data: b""),
    "cut index": ("*.nbi", lambda data: data[:-20]),
}


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGE)
def test_kernels_are_compiled_again_and_the_cache_is_mended(tmp_path, monkeypatch, damage):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    file = tmp_path / "doubling.py"
    file.write_text(CODE)
    module = gravwell.load("empty", plugins=[file]).registry.plugin_files[file].module

    def loaded_from_cache():
        for function in (module.ours, module.theirs):
            function._reset_overloads()
            function.stats.cache_hits.clear()
            assert function(21) == 42
        return [bool(function.stats.cache_hits) for function in (module.ours, module.theirs)]

    assert loaded_from_cache() == [False, False]
    pattern, spoil = DAMAGE[damage]
    for cached in (tmp_path / "cache").rglob(pattern):
        cached.write_bytes(spoil(cached.read_bytes()))
    assert loaded_from_cache() == [False, False]
    assert loaded_from_cache() == [True, True]


def test_two_processes_that_save_at_once_do_not_mix_up_their_kernels(tmp_path, monkeypatch):
    from gravwell.engine.numerics.cache import _CheckedFiles

    first, second = (_CheckedFiles(str(tmp_path), "kernel", "stamp") for _ in range(2))
    write = first._save_data
    monkeypatch.setattr(second, "_load_index", dict)  # it read the index before the first wrote it
    monkeypatch.setattr(first, "_save_data", lambda *what: (second.save("float", "for floats"), write(*what)))
    first.save("int", "for ints")
    assert (first.load("int"), first.load("float")) == ("for ints", "for floats")


@pytest.mark.slow
def test_a_kernels_bits_do_not_depend_on_who_called_it_first():
    @kernel(cache=False)
    def rounded(x):
        return (x + 1e20) - 1e20

    @kernel(cache=False, fastmath=True)
    def caller(x):
        return rounded(x)

    caller(1.0)
    assert rounded(1.0) == 0
