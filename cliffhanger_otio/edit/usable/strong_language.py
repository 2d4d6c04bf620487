"""Lines that hold strong language, spelt out or masked."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

_WORD_LISTS = Path(__file__).with_name("strong_words.toml")
_LETTER = r"[\w\u0900-\u0963]"
"""With Devanagari's vowel signs."""
_SHARE_OF_COMMONEST = 0.7
"""An episode may be in two languages, and a few lines may fit several."""

_MASKED = re.compile(
    r"""
    [^\W\d_]\*{2,}(?!\S*\*\*) | [^\W\d_]\*+[^\W\d_]+\*\* | \*{3,} | \b(?:f|sh|b|c|d|p|a|s)\*+[a-z]
    | \b(?:f|sh|s|b)(?:-{3,}|_{2,}) | \bf-{2}(?:k|ing) | [@#$%&*]{4,}(?<![$#]{4}) | \[\s*_+\s*\]
    | \bbleep(?:ed|ing)?\b(?!\)) | \(bleep(?:ed)?\) | \bexpletive\b[\])]
    | (?<![ァ-ヶー])ピー+ッ?(?![ァ-ヶーっ]|と|音)
    | (?<![가-힣])삐-*(?![가-힣]|[-\s,]*(?:삐|소리|하))(?<!삐[-\s]삐)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,2})(\w[^*]*)\1(?![\w*])")


def strong_lines(texts: Sequence[str]) -> list[int]:
    """The positions of those that hold any. They are one episode's, and tell its language."""
    texts = [unicodedata.normalize("NFC", text) for text in texts]
    spelt = _spelt(_languages(texts))
    return [
        index
        for index, text in enumerate(texts)
        if spelt.search(text) or _MASKED.search(_EMPHASIS.sub(r"\2", text))
    ]


def _languages(texts: Sequence[str]) -> tuple[str, ...]:
    counts = Counter(re.findall(r"[\w']+", " ".join(texts).lower().replace("’", "'")))
    uses = {
        name: sum(counts[word] for word in language["common"].split())
        for name, language in _lists()["languages"].items()
    }
    most = max(uses.values())
    likely = tuple(name for name, count in uses.items() if count >= _SHARE_OF_COMMONEST * most)
    return likely if most else likely[:1]


@cache
def _spelt(languages: tuple[str, ...]) -> re.Pattern[str]:
    lists = _lists()
    words = " ".join([lists["words"], *(lists["languages"][name]["strong"] for name in languages)])
    whole = f"(?<!{_LETTER})(?:{_any_of(words)})(?!{_LETTER})"
    return re.compile(f"{whole}|{_any_of(lists['within'])}", re.IGNORECASE)


def _any_of(entries: str) -> str:
    return "|".join(entries.split()).replace("_", "[ -]").replace("~", f"{_LETTER}*")


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(_WORD_LISTS.read_text(encoding="utf-8"))
