"""Captions that roll up or grow word by word, reduced to each line once."""

from itertools import pairwise

from .document import Caption, cut_to_speech

_TOUCHING_S = 0.2
_ROLLING_SHARE = 0.25
_TOO_LONG_FOR_CHANCE = 20


def without_repeats(captions: list[Caption]) -> list[Caption]:
    """Takes captions in order. A line that is really said twice stays twice."""
    if not captions:
        return []
    rolled = sum(
        0 < _carried(before, after) < len(after.text) for before, after in pairwise(captions)
    )
    rolling = rolled > _ROLLING_SHARE * (len(captions) - 1)
    kept = [captions[0]]
    for before, after in pairwise(captions):
        carried = _carried(before, after)
        new = after.text[carried:]
        if not new:
            repeats = rolling or (after.text == before.text and after.start_s < before.end_s)
        else:
            repeats = rolling or carried >= _TOO_LONG_FOR_CHANCE
        if rolling and not carried:
            kept.append(_repainted(before, after))
        elif not carried or not repeats:
            kept.append(after)
        elif new.startswith("\n"):
            kept.append(after._replace(text=new[1:]))
        else:
            last = kept[-1]
            kept[-1] = Caption(last.start_s, max(last.end_s, after.end_s), last.text + new)
    return list(map(cut_to_speech, kept)) if rolling else kept


def _repainted(before: Caption, after: Caption) -> Caption:
    """Paint-on captions replace any row, and leave the others standing."""
    standing = set(before.text.split("\n")) if after.start_s - before.end_s <= _TOUCHING_S else ()
    rows = [row for row in after.text.split("\n") if row not in standing]
    return after._replace(text="\n".join(rows))


def _carried(before: Caption, after: Caption) -> int:
    """How many characters at the start of `after` were the last rows of `before`."""
    if after.start_s - before.end_s > _TOUCHING_S:
        return 0
    rows = before.text
    while rows:
        if after.text.startswith(rows):
            following = after.text[len(rows) : len(rows) + 1]
            if following in ("", "\n") or rows[-1] not in ".!?…":
                return len(rows)
        rows = rows.partition("\n")[2]
    return 0
