"""Built-in systems, and the components that only they use. What `__all__` lists is registered for scenes."""

__all__: list[str] = []
