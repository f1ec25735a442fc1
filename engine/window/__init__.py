"""The window: input, the simulation thread, and the ImGui glue. Panels and tools are systems, in `systems/ui`."""
