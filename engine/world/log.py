"""The part of a World that keeps what the user should be told."""

import logging

log = logging.getLogger("gravwell")


class LogMixin:
    warnings: list[str]
    """What `warn` has said. It also goes to the `gravwell` logger."""
    notes: list[str]
    """What `note` has said."""

    def __init__(self) -> None:
        self.warnings, self.notes = [], []
        self.quiet = False
        """Whether to keep warnings and notes out of the log."""
        self._warned: set[str] = set()

    def warn(self, message: str, key: str | None = None) -> None:
        """Say that the result may be wrong: once for each key, which is the message itself by default."""
        if (key or message) not in self._warned:
            self._warned.add(key or message)
            self.warnings.append(message)
            if not self.quiet:
                log.warning("%s", message)

    def has_warned(self, key: str) -> bool:
        return key in self._warned

    def note(self, message: str) -> None:
        """Say something that is no cause for worry."""
        self.notes.append(message)
        if not self.quiet:
            log.info("%s", message)
