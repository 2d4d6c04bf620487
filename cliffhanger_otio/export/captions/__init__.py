"""A cut's captions: the words that are heard, in short lines, timed to its frames."""

from .breaking import Measure
from .timing import CutCaption, captions

__all__ = ["CutCaption", "Measure", "captions"]
