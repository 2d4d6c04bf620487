"""TTML as Apple, Netflix and others write it, put into the form that ttconv reads rightly."""

import re
from xml.etree.ElementTree import Element

TTML = "http://www.w3.org/ns/ttml"

_RATE, _MULTIPLIER, _DROP_MODE, _TIME_BASE = (
    f"{{{TTML}#parameter}}{name}"
    for name in ("frameRate", "frameRateMultiplier", "dropMode", "timeBase")
)
_RUBY = f"{{{TTML}#styling}}ruby"
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_READING_ROLES = ("text", "textContainer", "delimiter")
_NTSC, _APPLES_NTSC = "1000 1001", ["999", "1000"]
_STYLE_CHAIN_LENGTH = 8
_DROP_FRAME_LABEL = re.compile(r"\d+[:;]\d\d[:;]\d\d;\d\d")


def standardise(root: Element) -> None:
    _standardise_times(root)
    _standardise_rate(root)
    _remove_readings(root)


def _standardise_times(root: Element) -> None:
    for element in root.iter():
        for name in ("begin", "end", "dur"):
            if time := element.get(name, "").strip():
                if _DROP_FRAME_LABEL.fullmatch(time):
                    root.attrib.update({_TIME_BASE: "smpte", _DROP_MODE: "dropNTSC"})
                element.set(name, time.replace(";", ":").replace(",", "."))
        if "end" in element.attrib and element.get("begin") == element.get("end"):
            del element.attrib["end"]  # Or it is dropped, words and all.


def _standardise_rate(root: Element) -> None:
    """29.97 is also written as such, as 30 times 999/1000, or only implied by dropped frames."""
    rate = float(root.get(_RATE, 30))
    if not rate.is_integer():
        root.set(_RATE, str(round(rate)))
    if round(rate) % 30:
        root.attrib.pop(_DROP_MODE, None)  # No other rate drops frames.
    drops = root.get(_DROP_MODE) == "dropNTSC"
    if drops or not rate.is_integer() or root.get(_MULTIPLIER, "").split() == _APPLES_NTSC:
        root.set(_MULTIPLIER, _NTSC)


def _remove_readings(root: Element) -> None:
    """Ruby text spells out its base. A span may have that role itself, or through its styles."""
    styles = list(root.iter(f"{{{TTML}}}style"))
    readings: set[str | None] = set()

    def is_reading(element: Element) -> bool:
        if _RUBY in element.attrib:
            return element.get(_RUBY) in _READING_ROLES
        return not readings.isdisjoint(element.get("style", "").split())

    for _ in range(_STYLE_CHAIN_LENGTH):
        readings |= {style.get(_ID) for style in styles if is_reading(style)}
    for span in list(root.iter(f"{{{TTML}}}span")):
        if is_reading(span):
            span.text, span[:] = None, []
        elif len(span) and any(map(is_reading, span)):  # Space between ruby's parts is layout.
            span.text = span.text and span.text.strip()
            for part in span:
                part.tail = part.tail and part.tail.strip()
        span.attrib.pop(_RUBY, None)
