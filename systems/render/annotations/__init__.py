"""Names, arrows, measurements and captions, over the finished picture."""
