"""Charts that need only a QPainter, so that the window and PDF reports render identically."""
