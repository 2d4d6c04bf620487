"""What a line's wording says of where it can stand in a promo."""

import re

from ...core.words import count_words

_CLOSING_MARKS = "\"'”’»」』) "
_CARRIES_ON = re.compile(
    r"\W*(?:(?:and|but|so|because|cause|or|then|yes|yeah|no|well|oh|okay|which|that|besides"
    r"|anyway|plus|also|not|like|unless|right|i mean|neither|exactly)\b"
    r"|그래서|근데|그런데|그리고|그러니까|하지만|그럼|그게|그건|그래도|아니"
    r"|でも|だから|それ|そして|そう|じゃあ|はい|いや|しかし|だって|けど)",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\b(?:he|she|they|him|her|them|it|that|those|there)\b", re.IGNORECASE)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]\w*")
_FEWEST_WORDS = 4


def asks(text: str) -> bool:
    return text.rstrip(_CLOSING_MARKS).endswith(("?", "？", "؟"))


def trails_off(text: str) -> bool:
    return text.rstrip(_CLOSING_MARKS).endswith(("..", "…", "-"))


def is_unfinished(text: str) -> bool:
    return trails_off(text) or text.rstrip(_CLOSING_MARKS).endswith((",", "、", "，", "→", "➡"))


def is_fragment(text: str) -> bool:
    return count_words(text) < _FEWEST_WORDS and len(text) < 4 * _FEWEST_WORDS


def names_in(text: str) -> list[str]:
    """The words that have a capital in mid-sentence."""
    return _NAME.findall(text)


def need_of_context(text: str) -> float:
    """From 0, for a line that stands alone. It knows English, Korean and Japanese openings."""
    first = text.lstrip("-–\"“'¿¡ ")[:1]
    return (
        1.0 * (first.islower() or first in (".", "…"))
        + 0.7 * bool(_CARRIES_ON.match(text))
        + 0.5 * bool(_POINTS_BACK.search(text) and not names_in(text))
        + 0.7 * is_fragment(text)
    )
