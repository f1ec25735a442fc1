"""Moves the bodies. Each method has a file of its own."""

from gravwell.systems.integration.system import IntegrationSystem

__all__ = ["IntegrationSystem"]
