"""What a text's letters say about how to set it."""

from unicodedata import bidirectional, name

_LANGUAGES = {
    **{"HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko"},
    **{"THAI": "th", "CJK": "zh", "ARABIC": "ar"},
}
"""By script, the most telling first: kanji alone could be Chinese."""


def script_of(letter: str) -> str:
    return name(letter, "").partition(" ")[0]


def language_of(text: str) -> str | None:
    """Only those that change where lines break, or which shapes letters take."""
    scripts = set(map(script_of, set(text)))
    return next((language for script, language in _LANGUAGES.items() if script in scripts), None)


def is_right_to_left(text: str) -> bool:
    """By most of its words, since an Arabic line may well begin with a name in Latin letters."""
    strong = (
        [b for b in map(bidirectional, word) if b in ("L", "R", "AL")] for word in text.split()
    )
    ways = [kinds[0] != "L" for kinds in strong if kinds]
    return any(ways) and 2 * sum(ways) >= len(ways)
