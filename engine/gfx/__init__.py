"""The one place that configures GL: context, camera, shaders and render targets."""
