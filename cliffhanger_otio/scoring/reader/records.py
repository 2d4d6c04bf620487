"""The flat JSON objects in a chat model's reply, whatever stands around them.

A JSON parser would refuse the whole of a reply that is cut off or has typographic quotes, and
the libraries that repair JSON guess at a cut-off number. Here a record counts once it is closed.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

_KEYS = (
    "episode|shown|checks|storyline|spoiler|lines|from|to|grade|kind|speaker|why|opening|build|last"
)
_QUOTES = "\"'“”„‟‘’«»＂"
_OTHER_KEY = r'(?<=["“])\w{2,20}(?=["”])'
_KEY = rf"\s*[{_QUOTES}]?({_KEYS}|{_OTHER_KEY})[{_QUOTES}]?\s*[:：]"
_START = re.compile(rf"\{{(?={_KEY})", re.IGNORECASE)
_FIELD = re.compile(rf"(?:^|(?<=[\d\]el{_QUOTES}])\s*[,，]){_KEY}", re.IGNORECASE)
_END = re.compile(rf"(?<=[\d\]el{_QUOTES}])(?<!\\\")\s*,?\s*\}}")
_THINKING = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)
_COMMENT = re.compile(r'(?<=[{,\d"])[ \t\n]{0,40}(?://[^\n"{}]*$|/\*[^*"{}]*\*/)', re.MULTILINE)
_LONGEST_RECORD, _LONGEST_VALUE = 8000, 4000

Record = dict[str, str]


def read_records(reply: str) -> Iterator[Record]:
    """Each whole record in order, with every value as plain text on one line."""
    for body in _START.split(_COMMENT.sub("", _THINKING.sub("", reply)))[2::2]:
        if end := _END.search(body, 0, _LONGEST_RECORD):
            _, *fields = _FIELD.split(body[: end.start()])
            pairs = zip(fields[::2], fields[1::2], strict=True)
            yield {key.lower(): _plain(value) for key, value in pairs}


def is_closed(reply: str) -> bool:
    """Whether the last record in the reply ends, and the object around it too."""
    last = max((start.start() for start in _START.finditer(reply)), default=0)
    return bool(re.search(r"\}[^{}]*\}", reply[last:]))


def _plain(value: str) -> str:
    value = value.strip()[:_LONGEST_VALUE]
    if len(value) > 1 and value[0] in _QUOTES and value[-1] in _QUOTES:
        value = value[1:-1]
        with suppress(ValueError):
            value = json.loads(f'"{value}"', strict=False)
    elif value == "null":
        return ""
    shown = (" " if unicodedata.category(c) in ("Cc", "Cs", "Cf", "Cn") else c for c in value)
    return " ".join("".join(shown).split())
