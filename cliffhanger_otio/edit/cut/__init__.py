"""The one value that describes a cut. Every exporter reads it, and nothing else.

It is plain, frozen data that holds no picture. Each part checks itself when it is made, and raises
ValueError. A `span` counts a source's own frames from its first picture. A `record` counts timeline
frames from the cut's first, and is worked out from the order of the clips.
"""

from .clip import Clip, Cover, Role
from .finishing import MAX_GAIN_DB, Card, Delivery, Level, Music
from .format import Format, has_picture, paper_source
from .framing import Crop, CropKey, Framing
from .timeline import Curves, Cut, Marker, Placed

__all__ = [
    "MAX_GAIN_DB",
    "Card",
    "Clip",
    "Cover",
    "Crop",
    "CropKey",
    "Curves",
    "Cut",
    "Delivery",
    "Format",
    "Framing",
    "Level",
    "Marker",
    "Music",
    "Placed",
    "Role",
    "has_picture",
    "paper_source",
]
