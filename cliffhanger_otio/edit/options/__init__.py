"""What an editor can ask for, with the defaults."""

from .cut import RUNNERS_UP, CutOptions, Layout, Order
from .link import LinkOptions
from .ranking import Mood, RankOptions

__all__ = ["RUNNERS_UP", "CutOptions", "Layout", "LinkOptions", "Mood", "Order", "RankOptions"]
