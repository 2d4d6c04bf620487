"""What a file's name says: its kind, its episode, its version, and the tags that follow."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from ...core.files import natural_order
from ...core.languages import is_language_tag

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mxf", ".mkv", ".webm", ".avi", ".wmv", ".flv", ".ogv", ".dv"}
    | {".ts", ".m2ts", ".mts", ".mpg", ".mpeg", ".m2v", ".vob"}
)
SUBTITLE_SUFFIXES = frozenset(
    {".srt", ".vtt", ".ass", ".ssa", ".stl", ".scc", ".ttml", ".dfxp", ".itt"}
)
_PICTURE_SUBTITLE_SUFFIXES = frozenset({".sup", ".idx"})
_PICK_TAGS = frozenset({"promo", "picks"})
_ARTICLES = frozenset({"the", "a", "an", "het", "die", "la", "le", "el"})
_FORCED_TAGS = frozenset({"forced", "foreign", "signs"})
_NEGATIONS = frozenset({"non", "not", "full", "dialogue"})
_ROLE_TAGS = _FORCED_TAGS | {"sdh", "cc", "hoh", "full", "default"}

_DAYS = (
    "mon|monday|montag|maandag|lundi|lunes",
    "tue|tues|tuesday|dienstag|dinsdag|mardi|martes",
    "wed|weds|wednesday|mittwoch|woensdag|mercredi|miércoles",
    "thu|thur|thurs|thursday|donnerstag|donderdag|jeudi|jueves",
    "fri|friday|freitag|vrijdag|vendredi|viernes",
    "sat|saturday|samstag|zaterdag|samedi|sábado",
    "sun|sunday|sonntag|zondag|dimanche|domingo",
)
_MONTHS = (
    *("jan|january", "feb|february", "mar|march", "apr|april", "may", "jun|june", "jul|july"),
    *("aug|august", "sep|sept|september", "oct|october", "nov|november", "dec|december"),
)
_CALENDAR = {
    word: number
    for series in (_DAYS, _MONTHS)
    for number, words in enumerate(series, 1)
    for word in words.split("|")
}
_COUNTING_WORDS = {*_CALENDAR, "am", "ii", "mo", "mi", "sa", "so", "za"}
"""Words that tell episodes apart, though many are language codes too."""
_CAPITALISED_CODES = frozenset(
    {"En", "Eng", "De", "Ger", "Deu", "Nl", "Dut", "Nld", "Fr", "Fre", "Fra", "Es", "Spa", "Ita"}
    | {"Pt", "Por", "Rus", "Jpn", "Kor", "Swe"}
)
"""Any other short word with a capital is part of a title, as in Dr.No and Let.It.Be."""
_LONGEST_CODE = 3
_VERSION = re.compile(
    r"(?:[ ._-]+|(?<=\d)|(?=[(\[]))[(\[]?"
    r"(?:(?:v|ver|version|rev|revision)[ _-]?\d+(?:\.\d+)?[a-z]?"
    r"|(?:final|proxy|master|mezzanine|mezz|screener|offline|online|locked|lock|graded|mixed|tx"
    r"|textless|texted|clean|copy|new|old|fixed|fix|revised|recut|conform|bitc|draft|approved"
    r"|(?:rough|fine|final)[ _-]?cut|(?:low?|hi|high)[ _-]?res|dnxh[dr]|hevc)\d*"
    r"|copy \d+|prores[ _-]?(?:422|4444)?[ _-]?(?:hq|lt|xq)?|xdcam(?:[ _-]?hd)?\d*"
    r"|sd|hd|uhd|[24]k|[hx]26[45]|(?:360|480|540|576|720|1080|2160)[pi][\d.]*)[)\]]?$"
)
_NUMBERING = re.compile(
    r"(?:part|pt|episode|ep|e|s\d+e|cd|disc|reel|act|day|week|wk|w|deel|teil)[ _-]?\d+[a-z]?"
    r"|part|episode"
)
_DECIMAL_POINT = re.compile(r".*\d\.\d{1,2}")  # ep1.5 is an episode, and no version of ep1.
_ADVERTISEMENT = re.compile(r"(?<=\d)[ ._-]+(?:promo|trailer|teaser|recap|preview)[ _-]?\d*s?$")


def is_subtitle(path: Path) -> bool:
    return path.suffix.lower() in SUBTITLE_SUFFIXES


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def is_picture_subtitle(path: Path) -> bool:
    return path.suffix.lower() in _PICTURE_SUBTITLE_SUFFIXES


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def episode_name(episode: Path) -> str:
    """The name that an episode's files share: ep01 for ep01.mp4, and for ep01.nl.sdh.srt."""
    count = len(subtitle_tags(episode)) if is_subtitle(episode) else 0
    return episode.stem.rsplit(".", count)[0]


def lineage(episode: Path) -> list[str]:
    """An episode's own name, then each that it is a version of: ep01_v2_proxy, ep01_v2, ep01."""
    names = [folded(episode_name(episode))]
    while (version := _VERSION.search(names[-1])) and version.start():
        names.append(names[-1][: version.start()])
    return names


def programme_name(episode: Path) -> str:
    """The name that all versions of an episode have in common."""
    return lineage(episode)[-1]


def on_each_side(episode: Path, others: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The other episodes before one and after it, nearest first. Versions and trailers are none."""
    name, place = programme_name(episode), episode_order(episode)
    names = {name, _ADVERTISEMENT.sub("", name)}
    ordered = sorted(
        (episode_order(path), path)
        for path in others
        if programme_name(path) not in names and not _ADVERTISEMENT.search(programme_name(path))
    )
    earlier = [path for order, path in ordered if order < place]
    return earlier[::-1], [path for _, path in ordered[len(earlier) :]]


def episode_order(episode: Path) -> list[int | str]:
    """A sort key under which ep2 comes before ep10, and Thu before Fri."""
    numbered = re.sub(
        r"[^\W\d_]+",
        lambda word: f" {_CALENDAR[word[0]]} " if word[0] in _CALENDAR else word[0],
        folded(episode.name),
    )
    return natural_order(Path(numbered))


def namesakes(path: Path) -> dict[str, list[str]]:
    """Each name that a file could be named after, longest first, with the tags that follow it."""
    written = path.stem.split(".")
    parts = list(map(folded, written))
    found: dict[str, list[str]] = {".".join(parts): []}
    for count in range(len(parts) - 1, 0, -1):
        is_promo = not _PICK_TAGS.isdisjoint(parts[:count])
        if _is_numbering(written[count]) and not is_promo:
            break
        if not _DECIMAL_POINT.fullmatch(".".join(parts[count - 1 : count + 1])):
            found[".".join(parts[:count])] = parts[count:]
    return found


def tags(path: Path, episode: Path) -> list[str] | None:
    """What stands between an episode's name and the extension: ['nl'] for ep01.nl.srt.

    None if the file is named neither after the episode nor after what that is a version of.
    """
    found = namesakes(path)
    names = (folded(episode.stem), *lineage(episode))
    return next((found[name] for name in names if name in found), None)


def subtitle_tags(path: Path) -> list[str]:
    """The language and roles that end a subtitle file's name."""
    found: list[str] = []
    for written in reversed(path.stem.split(".")[1:]):
        is_first_language = tagged_language(found) in (None, "hi") and _is_language(written)
        if folded(written) not in _ROLE_TAGS and not is_first_language:
            break
        found.insert(0, folded(written))
    return found


def tagged_language(labels: list[str]) -> str | None:
    """The tag that names a language. In ep01.en.hi.srt, `hi` is for the hard of hearing."""
    return next((tag for tag in labels if tag not in _ROLE_TAGS and is_language_tag(tag)), None)


def is_forced(labels: list[str]) -> bool:
    """Whether these tags or title words mark subtitles for signs and foreign speech alone."""
    return not _FORCED_TAGS.isdisjoint(labels) and _NEGATIONS.isdisjoint(labels)


def promoted_name(path: Path) -> tuple[str, bool] | None:
    """What stands before `.promo` or `.picks`, and whether that word is plainly a tag.

    It is in ep01.promo.mp4. In Staff.Picks.mov it may be part of the title.
    """
    parts = path.stem.split(".")
    for index in range(len(parts) - 1, 0, -1):
        if folded(parts[index]) in _PICK_TAGS:
            before = folded(parts[index - 1])
            is_tag = before[-1:].isdigit() or (parts[index].islower() and before not in _ARTICLES)
            return folded(".".join(parts[:index])), is_tag
    return None


def _is_language(written: str) -> bool:
    is_word = written.istitle() and len(written) <= _LONGEST_CODE
    if folded(written) in _COUNTING_WORDS or (is_word and written not in _CAPITALISED_CODES):
        return False
    return is_language_tag(folded(written))


def _is_numbering(written: str) -> bool:
    """Whether a part of a name makes it another episode's. ep01.may.srt is in Malay."""
    if folded(written) in _CALENDAR:
        return not (written.islower() and is_language_tag(written))
    return bool(_NUMBERING.fullmatch(folded(written)))
