"""What every system stands on. It knows no particular system."""
