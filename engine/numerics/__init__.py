"""Kernels that several systems share."""
