"""Levels and framing as the effects that Resolve and Premiere each keep in OTIO's metadata."""

from collections.abc import Mapping
from typing import Any

from opentimelineio import schema
from opentimelineio.opentime import RationalTime

from ...edit.cut import Format
from ..items import Item
from ..tracks import TRACK_TYPES
from ..transform import fitting_scale, is_as_shot, transform_keys

RESOLVE = "Resolve_OTIO"
PREMIERE = "PremierePro_OTIO"

_TRANSFORM_TYPE, _VOLUME_TYPE = 2, 62
_RESOLVE_RANGES = {
    # The default, least and greatest value.
    "transformationZoomX": (1.0, 0.0, 100.0),
    "transformationZoomY": (1.0, 0.0, 100.0),
    "transformationPan": (0.0, -4.0, 4.0),
    "transformationTilt": (0.0, -4.0, 4.0),
    "volume": (0.0, -100.0, 30.0),
}
_PREMIERE_TOP_DB = 15
"""Premiere's level is a fraction of this."""
_BEFORE_ALL_KEYS = -10_800_000


def picture_effects(item: Item, shape: Format) -> list[schema.Effect]:
    """Resolve starts from the picture fitted into the frame, and Premiere from its own size."""
    keys = dict(transform_keys(item, shape))
    (width, height), frame = item.source.display_size, shape.display_size
    effects = []
    if item.clip.framing:
        fit = fitting_scale((width, height), frame)
        zoom = {n: key.scale / fit for n, key in keys.items()}
        values = {
            "transformationZoomX": zoom,
            "transformationZoomY": zoom,
            "transformationPan": {n: key.right / (width * fit) for n, key in keys.items()},
            "transformationTilt": {n: -key.down / (height * fit) for n, key in keys.items()},
        }
        effects.append(_resolve_effect("Transform", "Transform", _TRANSFORM_TYPE, values))
    if not is_as_shot(item, shape):
        position = {
            n: {"X": 0.5 + key.right / frame[0], "Y": 0.5 + key.down / frame[1]}
            for n, key in keys.items()
        }
        scale = {n: 100 * key.scale for n, key in keys.items()}
        motion: dict[str, Mapping[int, object]] = {"Position": position, "Scale": scale}
        effects.append(_premiere_effect("AE.ADBE Motion", "Motion", motion, item, shape))
    return effects


def sound_effects(item: Item, shape: Format, channel_count: int) -> list[schema.Effect]:
    if not item.levels:
        return []
    name, decibels = "Fairlight Clip Volume and Fades", dict(item.levels)
    level = {frame: 10 ** ((db - _PREMIERE_TOP_DB) / 20) for frame, db in item.levels}
    match_name = f"Internal Volume {TRACK_TYPES[channel_count]}"
    return [
        _resolve_effect(name, "Volume", _VOLUME_TYPE, {"volume": decibels}),
        _premiere_effect(match_name, "Volume", {"Level": level}, item, shape),
    ]


def _resolve_effect(
    name: str, short_name: str, kind: int, values: Mapping[str, Mapping[int, float]]
) -> schema.Effect:
    """Its keyframes count from the start of the clip."""
    parameters = []
    for parameter, keys in values.items():
        default, least, most = _RESOLVE_RANGES[parameter]
        held = {str(frame): float(min(max(value, least), most)) for frame, value in keys.items()}
        frames = {
            frame: {"Value": value, "Variant Type": "Double"} for frame, value in held.items()
        }
        parameters.append(
            {
                "Default Parameter Value": default,
                "Key Frames": frames if len(frames) > 1 else {},
                "Parameter ID": parameter,
                "Parameter Value": next(iter(held.values())),
                "Variant Type": "Double",
                "maxValue": most,
                "minValue": least,
            }
        )
    own = {"Effect Name": name, "Enabled": True, "Name": short_name, "Type": kind}
    metadata = {RESOLVE: {**own, "Parameters": parameters}}
    return schema.Effect(effect_name="Resolve Effect", metadata=metadata)


def _premiere_effect(
    match_name: str,
    name: str,
    values: Mapping[str, Mapping[int, object]],
    item: Item,
    shape: Format,
) -> schema.Effect:
    """Its keyframes are in source time, and its parameters are numbered in order from 1."""
    rate, source = float(shape.rate), item.source
    first = float((source.clock.start_frame + item.clip.span.start) * shape.rate / source.rate)
    parameters = []
    for number, (label, keys) in enumerate(values.items(), 1):
        parameter: dict[str, Any] = {"DisplayName": label, "ID": number}
        points = [{"Position": RationalTime(first + n, rate), "Value": v} for n, v in keys.items()]
        if len(points) > 1:
            parameter["Keyframes"] = points
        else:
            parameter["StartValue"] = points[0] | {"Position": RationalTime(_BEFORE_ALL_KEYS, rate)}
        parameters.append(parameter)
    own = {"IsIntrinsic": True, "MatchName": match_name, "Parameters": parameters}
    return schema.Effect(effect_name=name, metadata={PREMIERE: own})
