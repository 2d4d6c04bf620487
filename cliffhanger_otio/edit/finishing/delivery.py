"""How a cut is to be delivered, and which outputs can carry each option."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ...core.errors import InputError
from ...core.files import absolute, check_input
from ..cut import Delivery
from ..options.finishing import FinishOptions
from ..options.loudness import target_lufs

_MOVIES = (".mp4", ".html")
RENDERED_ONLY = {
    **dict.fromkeys(("--captions", "--caption-font", "--burn-timecode"), _MOVIES),
    "--full-size": (".mp4",),
}
"""Options that change nothing in a timeline, each with the outputs that show it."""
_CARRIERS = {
    **RENDERED_ONLY,
    "--loudness": (".wav", *_MOVIES, ".aaf", ".otio", ".xml", ".fcpxml"),
}


def delivery_of(options: FinishOptions, earlier: Delivery) -> Delivery:
    """What the options leave unsaid stays as it was."""
    font = None if options.caption_font is None else absolute(options.caption_font)
    asked: dict[str, Any] = {
        "burns_in_captions": options.captions,
        "caption_font": font,
        "burns_in_timecode": options.burn_timecode,
        "is_full_size": options.full_size,
    }
    delivery = replace(earlier, **{name: v for name, v in asked.items() if v is not None})
    if options.loudness is not None:
        delivery = replace(delivery, loudness_lufs=target_lufs(options.loudness))
    if font:
        check_input(font)
        if not delivery.burns_in_captions:
            raise InputError("--caption-font is for burnt-in captions. Add --captions.")
    return delivery


def check_carried(options: FinishOptions, suffixes: Collection[str]) -> None:
    """A `.cut` carries everything, and so does the cut that a caller with no output takes."""
    for option in filter(_CARRIERS.get, options.given if suffixes else ()):
        carriers = _CARRIERS[option]
        if not any(suffix.endswith((*carriers, ".cut")) for suffix in suffixes):
            raise InputError(
                f"{option} has no effect on these outputs. "
                f"Leave it out, or also write {', '.join(carriers)} or .cut."
            )
