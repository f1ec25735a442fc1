"""Headless runs: pacing, the tables that they write, and sweeps of many."""
