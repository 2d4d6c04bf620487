"""Levels and framing as FCP7 XML's filters, in Premiere's units."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from ...edit.cut import MAX_GAIN_DB, Format
from ..items import Item
from ..transform import is_as_shot, transform_keys
from .xml_writing import add, add_fields, decimal

_MAX_LEVEL, _MAX_SCALE = 3.98109, 1000


def add_motion(element: Element, item: Item, shape: Format) -> None:
    """The scale is in per cent of the picture's own size, and the centre in fractions of it."""
    if is_as_shot(item, shape):
        return
    keys, (width, height) = transform_keys(item, shape), item.source.display_size
    effect = _add_filter(element, "Basic Motion", "basic", "motion", "video")
    scales = {frame: 100 * key.scale for frame, key in keys}
    _add_parameter(element, effect, "Scale", scales, most=max(_MAX_SCALE, *scales.values()))
    centres = {frame: (key.right / width, key.down / height) for frame, key in keys}
    _add_parameter(element, effect, "Center", centres)


def add_levels(element: Element, item: Item) -> None:
    if item.levels:
        effect = _add_filter(element, "Audio Levels", "audiolevels", "audiolevels", "audio")
        levels = {frame: 10 ** (min(db, MAX_GAIN_DB) / 20) for frame, db in item.levels}
        _add_parameter(element, effect, "Level", levels, most=_MAX_LEVEL)


def _add_filter(element: Element, name: str, identity: str, kind: str, media: str) -> Element:
    effect = add(add(element, "filter"), "effect")
    add_fields(effect, name=name, effectid=identity, effectcategory=kind, effecttype=kind)
    add(effect, "mediatype", media)
    return effect


def _add_parameter(
    element: Element,
    effect: Element,
    name: str,
    keys: Mapping[int, float | tuple[float, float]],
    most: float | None = None,
) -> None:
    """Keyframes count as the clip item's `in` does."""
    parameter = add(effect, "parameter", authoringApp="PremierePro")
    add_fields(parameter, parameterid=name.lower(), name=name)
    if most:
        add_fields(parameter, valuemin=0, valuemax=decimal(most))
    _add_value(parameter, next(iter(keys.values())))
    if len(keys) > 1:
        for frame, value in keys.items():
            keyframe = add(parameter, "keyframe")
            add(keyframe, "when", int(element.findtext("in", "0")) + frame)
            _add_value(keyframe, value)


def _add_value(parent: Element, value: float | tuple[float, float]) -> None:
    if isinstance(value, tuple):
        add_fields(add(parent, "value"), horiz=decimal(value[0]), vert=decimal(value[1]))
    else:
        add(parent, "value", decimal(value))
