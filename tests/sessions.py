"""Drives a Session that has no window."""

import time


def settled(session, condition=lambda: True):
    deadline = time.monotonic() + 120
    while session.update() or not (session.settled and condition()):
        assert time.monotonic() < deadline
        time.sleep(0.001)
    return session.snapshot
