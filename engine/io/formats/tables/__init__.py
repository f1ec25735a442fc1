"""Reading bodies from CSV and other text tables, as spreadsheets, programs and people write them."""

from gravwell.engine.io.formats.tables.columns import first_few
from gravwell.engine.io.formats.tables.element_headings import DATES
from gravwell.engine.io.formats.tables.orbits import OrbitRows, designations
from gravwell.engine.io.formats.tables.reader import read_table
from gravwell.engine.io.formats.tables.table import Table

__all__ = ["DATES", "OrbitRows", "Table", "designations", "first_few", "read_table"]
