from window_driver import play  # noqa: F401
