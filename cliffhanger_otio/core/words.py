"""Dialogue as words, in scripts with spaces and without."""

import re
import unicodedata

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
"""Thai, Lao, Japanese and Chinese. Models are trained on `count_words`, so this stays as it is."""
_JOINING = re.compile(f"[{_UNSPACED}\u0f00-\u109f\u1780-\u17ff\uac00-\ud7af]")
"""Also Tibetan, Burmese and Khmer, and Korean, which joins particles to its words."""
_VOICING_MARKS = "\u3099\u309a"


def split_words(text: str, *, characters: int = 1) -> list[str]:
    """As written. In a script without spaces, that many `characters` count as a word."""
    return re.findall(f"[{_UNSPACED}]{{1,{characters}}}|[^\\s{_UNSPACED}]+", text)


def count_words(text: str) -> int:
    return len(split_words(text, characters=2))


def plain_words(text: str) -> list[str]:
    """Without case, accents or punctuation, for comparing."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_PLAIN)
    return split_words(unicodedata.normalize("NFC", letters))


def holds_quotation(text: str, quotation: str) -> bool:
    gap = "" if _JOINING.search(quotation) else " "
    whole, part = (gap + gap.join(plain_words(each)) + gap for each in (text, quotation))
    return part in whole


class _PlainCharacters(dict[int, str]):
    """A table for `str.translate`, filled in as characters are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in "'’" or (
            unicodedata.combining(character) and character not in _VOICING_MARKS
        ):
            self[code] = ""
        else:
            self[code] = character if unicodedata.category(character)[0] in "LMN" else " "
        return self[code]


_PLAIN = _PlainCharacters()
