"""Trails, orbits, the grid and other lines in the scene, which bodies hide and a lens bends."""
