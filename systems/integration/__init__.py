"""Moves the bodies. Each method has a file or a folder of its own."""

from gravwell.systems.integration.system import IntegrationSystem

__all__ = ["IntegrationSystem"]
