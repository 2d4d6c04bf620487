"""EBU STL, SCC and TTML, through ttconv."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import Any
from xml.etree import ElementTree

from ...core.errors import UnreadableError
from ...core.timecode import Clock, nominal, to_seconds
from ...core.xml_tree import parse_xml
from .dialogue import check_count, to_dialogue
from .document import Caption, Subtitles, cut_to_speech, speaking_time_s
from .ttml_dialects import TTML, standardise

MAX_XML_DEPTH = 64

_STL_HEADER_BYTES, _STL_BLOCK_BYTES, _STL_COMMENT_FLAG = 1024, 128, 15
_STL_TIME_IN, _STL_TIME_OUT = slice(5, 9), slice(9, 13)
_DAY_H = 24
_SCC_ROW = re.compile(r"^[ \t]*(\d\d:\d\d:\d\d([:;.,])\d\d)\b[ \t]*(.*)", re.MULTILINE)
_SCC_RATE = Fraction(30000, 1001)
_DRAFT_NAMESPACE = re.compile(r"http://www\.w3\.org/2006/\d\d/ttaf1")
_TTML_PICTURE = re.compile(r"backgroundImage\s*=|<(?:\w+:)?image\b")


def read_stl(content: bytes) -> Subtitles:
    from ttconv.stl.datafile import DataFile

    content = content.removesuffix(b"\x1a") if len(content) % _STL_BLOCK_BYTES == 1 else content
    if len(content) % _STL_BLOCK_BYTES or len(content) < _STL_HEADER_BYTES:
        raise UnreadableError("this EBU STL file is cut off. Export or copy it again.")
    check_count((len(content) - _STL_HEADER_BYTES) // _STL_BLOCK_BYTES)
    with _converting("EBU STL"):
        stl = DataFile(content[:_STL_HEADER_BYTES])
        stl.fps = Fraction(nominal(stl.fps))  # The format does not say whether frames are dropped.
        for start in range(_STL_HEADER_BYTES, len(content), _STL_BLOCK_BYTES):
            block = content[start : start + _STL_BLOCK_BYTES]
            if not block[_STL_COMMENT_FLAG]:
                # Or ttconv drops subtitles that overlap, are out of order or share a number.
                stl.last_end_time = stl.last_sn = None
                stl.process_tti_block(_ending_after_its_start(_unstyled(block)))
    clock = Clock(stl.fps)
    day_s = _DAY_H * 3600
    captions = [
        caption._replace(end_s=caption.end_s - day_s) if caption.end_s >= day_s else caption
        for caption in _captions(stl.get_document().get_body())
    ]
    return replace(
        to_dialogue(captions),
        clock=clock,
        programme_start_s=_programme_start_s(stl.gsi.TCP.decode("latin-1"), clock),
    )


def read_scc(text: str) -> Subtitles:
    from ttconv.scc import reader

    for number, line in enumerate(text.split("\n"), 1):
        if line.strip()[:1].isdigit() and ":" in line and not _SCC_ROW.match(line):
            raise UnreadableError(f"line {number} has a damaged timecode. Write it as 01:00:02;15.")
    rows = _SCC_ROW.findall(text)
    check_count(len(rows) // 2)  # One row shows a caption, and one clears it.
    with _converting("SCC") as remarks:
        # ttconv passes over any row that is not spaced in exactly this way.
        tidy = "\n".join(f"{timecode}\t{' '.join(words.split())}" for timecode, _, words in rows)
        body = reader.to_model(tidy).get_body()
    clock = Clock(_SCC_RATE, drop_frame=any(mark != ":" for _, mark, _ in rows))
    second_channel = any("Channel 2" in remark for remark in remarks)
    warnings = ["only its first caption channel, CC1, is read."] if second_channel else []
    return replace(to_dialogue(map(cut_to_speech, _captions(body)), warnings), clock=clock)


def read_ttml(text: str) -> Subtitles:
    from ttconv.imsc import attributes, reader

    root = parse_xml(_DRAFT_NAMESPACE.sub(TTML, text), max_depth=MAX_XML_DEPTH)
    if root.tag != f"{{{TTML}}}tt":
        raise UnreadableError("this is XML, but not TTML subtitles. Export TTML or SRT.")
    paragraphs = list(root.iter(f"{{{TTML}}}p"))
    check_count(len(paragraphs))
    with _converting("TTML"):
        standardise(root)
        document = reader.to_model(ElementTree.ElementTree(root))
        captions = list(_captions(document.get_body()))
        clock = None
        if root.get(attributes.TimeBaseAttribute.qn) == "smpte":
            drops = root.get(attributes.DropModeAttribute.qn, "nonDrop") != "nonDrop"
            clock = Clock(attributes.FrameRateAttribute.extract(root), drop_frame=drops)
    if not captions and _TTML_PICTURE.search(text):
        raise UnreadableError("these subtitles are pictures, not text. Use an SRT or STL file.")
    written = sum(bool("".join(paragraph.itertext()).strip()) for paragraph in paragraphs)
    if written and not captions:
        raise UnreadableError("its text has no times. Export timed subtitles.")
    untimed = written - sum(bool(caption.text.strip()) for caption in captions)
    warnings = [f"left out {untimed} of its subtitles, which have no times."] if untimed > 0 else []
    return replace(to_dialogue(captions, warnings), clock=clock)


def _ending_after_its_start(block: bytes) -> bytes:
    """ttconv drops a subtitle that ends before it starts, so it is lent a day on the way."""
    time_in, time_out = block[_STL_TIME_IN], block[_STL_TIME_OUT]
    if time_out > time_in or not any(time_in) or time_out[0] >= _DAY_H:
        return block
    hours = _STL_TIME_OUT.start
    return block[:hours] + bytes([block[hours] + _DAY_H]) + block[hours + 1 :]


def _unstyled(block: bytes) -> bytes:
    """A colour code shows as a space, which ttconv loses where two stand together."""
    head, text = block[: _STL_COMMENT_FLAG + 1], block[_STL_COMMENT_FLAG + 1 :]
    text = re.sub(rb"[\x00-\x20]+", b" ", re.sub(rb"[\x80-\x85]", b"", text))
    return (head + text).ljust(_STL_BLOCK_BYTES, b"\x8f")


def _programme_start_s(digits: str, clock: Clock) -> float | None:
    try:
        return to_seconds(clock.frame(":".join(re.findall("..", digits))), clock.rate)
    except ValueError:
        return None


class _TimingFaults(logging.Handler):
    """ttconv logs a time that it cannot read, and goes on as if none were given."""

    def __init__(self) -> None:
        super().__init__()
        self.remarks: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if re.search(r"bad (?:begin|end|dur)|Invalid TTI", record.getMessage(), re.IGNORECASE):
            raise ValueError(record.getMessage())
        self.remarks.add(record.getMessage())


@contextmanager
def _converting(format_name: str) -> Iterator[set[str]]:
    """Yields what ttconv remarks on meanwhile."""
    logger, handler = logging.getLogger("ttconv"), _TimingFaults()
    logger.addHandler(handler)
    try:
        yield handler.remarks
    except Exception as error:  # ttconv has no error type of its own.
        raise UnreadableError(
            f"this {format_name} file is damaged ({str(error)[:80]}). Export it again."
        ) from error
    finally:
        logger.removeHandler(handler)


def _captions(element: Any, begin: Fraction = Fraction(0), end: Any = None) -> Iterator[Caption]:
    """Each timed paragraph. An element's times count from its parent's begin."""
    from ttconv import model

    if element is None:
        return
    if element.get_end() is not None:
        end = begin + element.get_end()
    begin += element.get_begin() or 0
    if not isinstance(element, model.P):
        for child in element:
            yield from _captions(child, begin, end)
        return
    text = _text(element)
    spans = [child for child in element if isinstance(child, model.Span) and _text(child).strip()]
    if spans and not element.get_begin():  # The times are on its parts, as in cumulative STL.
        ends = [span.get_end() for span in spans]
        end = end if None in ends else begin + max(ends)
        begin += min(span.get_begin() or 0 for span in spans)
    if end is not None:
        yield Caption(float(begin), float(end), text)
    elif begin:
        yield Caption(float(begin), float(begin) + speaking_time_s(text), text)


def _text(element: Any) -> str:
    from ttconv import model

    if isinstance(element, model.Text):
        return str(element.get_text()).replace("\n", " ")
    if isinstance(element, model.Br):
        return "\n"
    return "".join(map(_text, element))
