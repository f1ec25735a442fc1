"""Gauss-Radau integration, for few bodies: exact to rounding."""
