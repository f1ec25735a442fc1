"""gravwell: a gravity sandbox built like a game engine."""
