"""The task and the numbered dialogue, as one text for any chat model."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

from .excerpt import Excerpt, write_numbers
from .reading import KINDS

_COVERED_SHARE, _MOST_COVERED = 0.18, 300
_LINES_EACH_BITE = 2
_MOST_BEST = 20
_SCENE_PAUSE_S = 3.0
_MOST_TOPICS, _LONGEST_TEXT = 6, 80


class _Quota(NamedTuple):
    """How much a brief asks for."""

    lines: int
    best: int
    more: int

    @classmethod
    def of(cls, excerpt: Excerpt) -> "_Quota":
        lines = min(_MOST_COVERED, max(round(_COVERED_SHARE * len(excerpt.lines)), 4))
        bites = lines // _LINES_EACH_BITE
        best = min(_MOST_BEST, max(bites // 3, min(bites - 1, 5)))
        return cls(lines, best, bites - best)


def write_brief(
    excerpt: Excerpt, *, part_of: Excerpt | None = None, known: Sequence[str] = ()
) -> str:
    """`part_of` is the whole, where this is one part, and `known` its storylines so far."""
    template = Template(files(__package__).joinpath("brief.txt").read_text("utf-8"))
    return template.substitute(
        part=_introduce_part(excerpt, part_of, known) if part_of else "",
        dialogue="\n".join(_numbered(excerpt)),
        code=excerpt.code,
        shown=write_numbers(excerpt.lines),
        kinds=", ".join(KINDS),
        **_Quota.of(excerpt)._asdict(),
    )


def reply_schema(excerpt: Excerpt) -> dict[str, Any]:
    """The form that the brief asks for, for servers that can hold a model to it."""

    def record(**fields: Any) -> dict[str, Any]:
        closed = {"required": list(fields), "additionalProperties": False}
        return {"type": "object", "properties": fields, **closed}

    def several(item: Any, fewest: int, most: int) -> dict[str, Any]:
        return {"type": "array", "items": item, "minItems": fewest, "maxItems": most}

    quota = _Quota.of(excerpt)
    text = {"type": "string", "maxLength": _LONGEST_TEXT}
    runs = {"type": "string", "pattern": r"^[0-9]{1,5}-[0-9]{1,5}(, [0-9]{1,5}-[0-9]{1,5}){0,15}$"}
    line = {"type": "integer", "minimum": excerpt.lines[0] + 1, "maximum": excerpt.lines[-1] + 1}
    bite = {"from": line, "to": line, "grade": {"type": "integer", "minimum": 1, "maximum": 100}}
    best = record(**bite, kind={"type": "string", "enum": KINDS}, speaker=text, why=text)
    return record(
        reading=record(
            episode={"type": "string", "enum": [excerpt.code]},
            shown={"type": "string", "enum": [write_numbers(excerpt.lines)]},
            checks={"type": "string", "maxLength": 2 * _LONGEST_TEXT},
        ),
        storylines=several(record(storyline=text, lines=runs), 0, _MOST_TOPICS),
        spoilers=several(record(spoiler=text, lines=runs), 0, _MOST_TOPICS),
        best=several(best, quota.best, quota.best),
        promo=record(opening=runs, build=runs, last=runs),
        more=several(record(**bite), quota.more, 2 * quota.more),
    )


def _introduce_part(excerpt: Excerpt, whole: Excerpt, known: Sequence[str]) -> str:
    is_last = excerpt.lines[-1] == whole.lines[-1]
    place = "the last part of the episode" if is_last else "a part of the episode, and not its end"
    names = f" Storylines so far, whose names you should keep: {'; '.join(known)}." if known else ""
    return f"This is {place}.{names}\n"


def _numbered(excerpt: Excerpt) -> Iterator[str]:
    """Each line starts with its number, so none can pass for a part of the task."""
    previous_end_s = excerpt.cues[excerpt.lines[0]].start_s
    for line in excerpt.lines:
        cue = excerpt.cues[line]
        if cue.start_s - previous_end_s >= _SCENE_PAUSE_S:
            yield ""
        if line in excerpt.checks:
            yield f"(check word: {excerpt.checks[line]})"
        yield f"{line + 1} {cue.text}".replace("<", "‹")
        previous_end_s = cue.end_s
