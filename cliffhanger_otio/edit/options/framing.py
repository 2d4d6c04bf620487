"""The shapes that a cut can be given, and an editor's corrections to its framing."""

from collections.abc import Iterable

from ...core.errors import InputError

SIZES = {"9:16": (1080, 1920), "1:1": (1080, 1080), "4:5": (1080, 1350)}
AS_SHOT = "source"
ASPECTS = (*SIZES, AS_SHOT)
NOTHING_TO_CORRECT = "--frame has no effect on a whole picture. Add --aspect."

_PLACES = {"left": 0.0, "centre": 0.5, "center": 0.5, "right": 1.0, "auto": None}
_PLACES |= {"top": 0.0, "bottom": 1.0}


def corrections(typed: Iterable[str]) -> dict[str, float | None]:
    """From each `ID=PLACE`: where that clip's frame is centred, or None to frame it anew."""
    return dict(map(_correction, typed))


def _correction(typed: str) -> tuple[str, float | None]:
    name, _, place = (part.strip() for part in typed.partition("="))
    try:
        share = _PLACES[place.lower()] if place.lower() in _PLACES else float(place)
    except ValueError:
        share = -1
    if not name or not (share is None or 0 <= share <= 1):
        raise InputError(
            f"--frame is {typed!r}. Give a clip's id, then =left, =centre, =right, =auto, "
            "or a number from 0 to 1, as in L12ab=0.35."
        )
    return name, share
