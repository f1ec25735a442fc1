"""The Wisdom-Holman map, for millions of orbits round one dominant body."""
