"""Scene files, units, orbits, generators, tables and imports."""
