"""Planets from close by: their surfaces, air, rings and shadows."""
