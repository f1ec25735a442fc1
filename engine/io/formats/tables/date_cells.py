"""The dates in a table's cells, as Julian dates in TDB."""

import math
import re
import unicodedata
from dataclasses import replace

import numpy as np

from gravwell.engine.astro.dates import MJD_ZERO, parse_epoch
from gravwell.engine.astro.time_scales import J2000
from gravwell.engine.errors import SceneError
from gravwell.engine.io.formats.tables.headings import Heading
from gravwell.engine.io.formats.tables.numbers import is_missing
from gravwell.engine.io.formats.tables.table import Table
from gravwell.engine.numerics.arrays import Floats

_GROUPED = re.compile(r"(\d)([,.'\s])(\d{3})\2(\d{3})(?:[.,](\d+))?")  # 2,460,000.5 or 2.460.000,5
_RECENT_MJD = re.compile(r"[5-9]\d{4}([.,]\d*)?")  # as in JPL's element files; a spreadsheet's day numbers are lower
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")


def read_dates(table: Table, column: str, *, is_time: bool = False) -> Floats:
    """NaN where there is none. With `is_time`, the cells are plain times instead. Faults go into the table."""
    index = table.header.index(column)
    if index is None:
        return np.full(len(table.lines), np.nan)
    heading, cells = table.header.headings[index], table.texts[column]
    texts = {cell: unicodedata.normalize("NFKC", cell).strip(" '\t") for cell in set(cells)}
    if column == "epoch" and not heading.unit and any(map(_RECENT_MJD.fullmatch, texts.values())):
        heading = replace(heading, unit="MJD")
    dates, faults = {}, {}
    for cell, text in texts.items():
        try:
            dates[cell] = _date(text, heading, is_time)
        except SceneError as error:
            dates[cell], faults[cell] = math.nan, f"{heading.text}: {error}"
    for line, cell in zip(table.lines, cells, strict=True) if faults else ():
        if cell in faults:
            table.faults.setdefault(line, faults[cell])
    return np.array([dates[cell] for cell in cells])


def _date(text: str, heading: Heading, is_time: bool) -> float:
    if is_missing(text):
        return math.nan
    unit = heading.unit.upper()
    if grouped := _GROUPED.fullmatch(text):
        text = f"{grouped[1]}{grouped[3]}{grouped[4]}.{grouped[5] or 0}"
    if _NUMBER.fullmatch(text):
        text = text.replace(",", ".")
        number = float(text)
        if is_time:
            return number
        if not 1e7 <= number < 1e8:  # 20190427.5 is a calendar date
            date = _from_number(number, heading.column, unit)
            return parse_epoch(f"JD {date} UTC") if "UT" in unit else date
    elif is_time:
        raise SceneError(f"{text!r} needs a scene with `units`: without them, give a plain time")
    is_utc = "UT" in unit and not re.search(r"(?i)(TDB|TT|UTC?|Z|:\d\d[-+][\d:]+)$", text)
    return parse_epoch(f"{text} UTC" if is_utc else text)


def _from_number(number: float, column: str, unit: str) -> float:
    offset = re.search(r"JD\D*[-\N{MINUS SIGN}]\s*(2\d{6}(\.\d+)?)", unit)  # BJD - 2457000
    if offset:
        date = number + float(offset[1])
    elif 1e6 <= number < 1e7:
        date = number
    elif "MJD" in unit:
        date = number + MJD_ZERO
    elif unit.startswith("Y") or (column == "epoch" and not unit and 1800 <= number <= 2200):
        date = J2000 + (number - 2000) * 365.25
    else:
        raise SceneError(
            f"{number:g} is no Julian date: write a calendar date, or add (MJD), (year) or (JD - 2450000) to the "
            "heading, whichever it is"
        )
    if not 0 < date < 1e7:
        raise SceneError(f"{number:g} is too far from the present")
    return date
