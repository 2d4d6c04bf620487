"""A cut's captions: the words that are heard, in short lines, timed to its frames."""

from .breaking import Measure
from .timing import Caption, captions

__all__ = ["Caption", "Measure", "captions"]
