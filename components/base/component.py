"""Component: a model whose fields are columns of its world."""

import functools
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, get_args

import annotated_types as bounds
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from gravwell.components.base.dimensions import Dimension
from gravwell.components.base.errors import SceneError
from gravwell.components.base.fields import Color, Mark, Merge, Vector, merge_of
from gravwell.components.base.handle import Column
from gravwell.components.base.model import Model, wait_for_units

_NUMERIC: dict[Any, Column] = {
    float: Column(np.float64, 0.0),
    int: Column(np.int64, 0),
    bool: Column(np.bool_, False),
    tuple[float, float, float]: Column(np.float64, (0.0, 0.0, 0.0)),
}
OBJECTS = Column(object, None)


class PerBody(np.ndarray):
    """Marks a field's value as having a row for each body."""


class Home(Protocol):
    """The table that holds the fields of a component that is in a world."""

    def read(self, field: str, entity: int) -> Any: ...
    def given(self, entity: int) -> set[str]: ...
    def assign(self, field: str, entity: int, value: Any) -> None: ...


class Component(Model):
    """Data on a body. Subclass it and annotate the fields: scenes, saves, undo and the panels need nothing more.

    In a world, its fields are a row of a table, and the object only points there. Those of type `float`, `int`,
    `bool`, `Vector` and `Color` are arrays of numbers, which `spawn_many` can be given whole; others are slower.
    With `needs_system: ClassVar[str] = "leak"`, it brings that system into a world that lacks it.
    """

    __slots__ = ("_home",)

    affects_motion: ClassVar[bool] = True
    """False if no force reads it, so that editing it leaves the integrator's memory alone."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        merge_rules(cls)

    if not TYPE_CHECKING:

        def __new__(cls, /, *_: Any, **__: Any) -> Any:
            component = super().__new__(cls)
            _home.__set__(component, None)
            return component

        def __init__(self, /, **fields: Any) -> None:
            if wait_for_units(self, fields):
                return
            arrays = _arrays_among(type(self), fields)
            single = {name: value for name, value in fields.items() if name not in arrays}
            super().__init__(**single, **{name: _first(type(self), name, rows) for name, rows in arrays.items()})
            if arrays:
                vars(self).update({name: rows.view(PerBody) for name, rows in _checked_rows(self, arrays).items()})

        __init__.__pydantic_base_init__ = True

        def __getattr__(self, name: str) -> Any:
            if (home := _home.__get__(self)) and name in columns_of(type(self)):
                return home[0].read(name, home[1])
            return super().__getattr__(name)

        def __setattr__(self, name: str, value: Any) -> None:
            if (home := _home.__get__(self)) and name in columns_of(type(self)):
                home[0].assign(name, home[1], value)
            else:
                super().__setattr__(name, value)

        # pydantic compares, prints, copies and dumps a model through these two.
        @property
        def __dict__(self) -> dict[str, Any]:
            if home := _home.__get__(self):
                return {name: home[0].read(name, home[1]) for name in columns_of(type(self))}
            return _values.__get__(self)

        @__dict__.setter
        def __dict__(self, values: dict[str, Any]) -> None:
            _values.__set__(self, values)

        @property
        def __pydantic_fields_set__(self) -> set[str]:
            return home[0].given(home[1]) if (home := _home.__get__(self)) else _given.__get__(self)

        @__pydantic_fields_set__.setter
        def __pydantic_fields_set__(self, names: set[str]) -> None:
            _given.__set__(self, names)


_home = vars(Component)["_home"]
_values, _given, _extra, _private = (
    vars(BaseModel)[name]
    for name in ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")
)


def home_of(component: Component) -> tuple[Home, int] | None:
    return _home.__get__(component)  # type: ignore[no-any-return]


def bind(component: Component, home: Home, entity: int) -> None:
    """From now on it shows that row."""
    _home.__set__(component, (home, entity))
    _values.__set__(component, {})


def unbind(component: Component) -> None:
    """It takes its values with it."""
    _values.__set__(component, vars(component))
    _given.__set__(component, component.model_fields_set)
    _home.__set__(component, None)


def bound(kind: type[Component], home: Home, entity: int) -> Any:
    """A new object that shows a row."""
    component = object.__new__(kind)
    _home.__set__(component, (home, entity))
    _extra.__set__(component, None)
    _private.__set__(component, kind.model_construct().__pydantic_private__ if kind.__private_attributes__ else None)
    return component


@functools.lru_cache(maxsize=1024)
def columns_of(kind: type[Component]) -> dict[str, Column]:
    """Numbers and vectors get arrays of numbers, and any other field an array of objects."""
    return {name: _NUMERIC.get(field.annotation, OBJECTS) for name, field in kind.model_fields.items()}


@functools.lru_cache(maxsize=1024)
def merge_rules(kind: type[Component]) -> dict[str, Merge]:
    """Of the fields that a merge changes."""
    rules: dict[str, Merge] = {
        name: rule for name, field in kind.model_fields.items() if (rule := merge_of(field)) is not Merge.KEEP
    }
    for name, rule in rules.items():
        dtype = _NUMERIC.get(kind.model_fields[name].annotation, OBJECTS).dtype
        if not (dtype is np.float64 or (dtype is np.int64 and rule is Merge.SUM)):
            whole = ", an int" if rule is Merge.SUM else ""
            raise SceneError(f"{kind.__name__}.{name}: Merge.{rule.name} needs a float{whole} or a Vector")
    return rules


def per_body(component: Component) -> dict[str, NDArray[Any]]:
    return {name: np.asarray(value) for name, value in vars(component).items() if isinstance(value, PerBody)}


def _arrays_among(kind: type[Component], values: dict[str, Any]) -> dict[str, NDArray[Any]]:
    """Those of some fields' values that are arrays with a row for each body."""
    arrays = {}
    for name, value in values.items():
        column = columns_of(kind).get(name, OBJECTS)
        if column is not OBJECTS and isinstance(value, np.ndarray | list | tuple):
            try:
                array = np.asarray(value)
            except ValueError:  # ragged: the field's own check will say so
                continue
            if array.ndim == np.ndim(column.blank) + 1:
                arrays[name] = array
    return arrays


def check_rows(component: Component, count: int) -> None:
    for name, array in per_body(component).items():
        if len(array) != count:
            bodies = "one body" if count == 1 else f"{count:,} bodies"
            raise SceneError(f"{type(component).__name__}.{name} has {len(array):,} values, for {bodies}")


def _checked_rows(sample: Component, arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Arrays as their columns would hold them. `sample` has the values of the other fields."""
    kind = type(sample)
    if len({len(array) for array in arrays.values()}) > 1:
        raise SceneError(f"{kind.__name__}: the arrays for {' and '.join(arrays)} differ in length")
    checked = {name: checked_at_once(sample, name, array) for name, array in arrays.items()}
    if any(array is None for array in checked.values()):
        shared = {name: value for name, value in vars(sample).items() if name in sample.model_fields_set}
        rows = zip(*(array.tolist() for array in arrays.values()), strict=True)
        models = [kind(**shared | dict(zip(arrays, row, strict=True))) for row in rows]
        numeric = (name for name, column in columns_of(kind).items() if column is not OBJECTS)
        # A validator may have derived other fields from these.
        varying = [name for name in numeric if any(vars(model)[name] != vars(sample)[name] for model in models)]
        return {name: np.array([getattr(model, name) for model in models]) for name in {*arrays, *varying}}
    return checked  # type: ignore[return-value]


def checked_at_once(sample: Component, name: str, array: NDArray[Any]) -> NDArray[Any] | None:
    """Where a field has only bounds, its least and greatest values speak for all. None if each must be checked."""
    column = columns_of(type(sample))[name]
    if not len(array):
        return column.empty()
    fits = column is not OBJECTS and array.shape[1:] == np.shape(column.blank) and array.dtype.kind in "biuf"
    if not (fits and np.can_cast(array.dtype, column.dtype) and _has_only_bounds(type(sample))):
        return None
    probe = sample.clone()
    for extreme in (array.min(axis=0), array.max(axis=0)):
        setattr(probe, name, extreme.tolist())
    return array.astype(column.dtype)


@functools.lru_cache(maxsize=1024)
def _has_only_bounds(kind: type[Component]) -> bool:
    simple = (bounds.Ge, bounds.Gt, bounds.Le, bounds.Lt, Dimension, Mark, Merge)
    ours, theirs = Component.__pydantic_decorators__, kind.__pydantic_decorators__
    notes = (note for field in kind.model_fields.values() for note in field.metadata)
    return (
        not theirs.model_validators
        and theirs.field_validators.keys() == ours.field_validators.keys()
        and all(isinstance(note, simple) or note in (*get_args(Vector), *get_args(Color)) for note in notes)
    )


def _first(kind: type[Component], name: str, rows: NDArray[Any]) -> Any:
    """A value that stands for an array while the other fields are checked."""
    if len(rows):
        return rows[0].tolist()
    field = kind.model_fields[name]
    return columns_of(kind)[name].blank if field.is_required() else field.get_default(call_default_factory=True)
