"""Format 1, field by field. It mirrors no other class, and must open in every later release.

So a field may be added, with a default, and none may be renamed, removed or given a new meaning.
A pair of frames is a start and an exclusive end. Media count from 1.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

FORMAT = 1

Frame = Annotated[int, Meta(ge=0, le=10**8)]
Count = Annotated[int, Meta(ge=1, le=10**8)]
Frames = tuple[Frame, Frame]
Run = tuple[Count, Count]
"""A first and a last line, from 1."""
Seconds = Annotated[float, Meta(ge=-(10**6), le=10**6)]
Decibels = Annotated[float, Meta(ge=-1000, le=100)]
Share = Annotated[float, Meta(ge=-1, le=2)]
Pixels = Annotated[int, Meta(ge=1, le=32768)]
Ratio = Annotated[str, Meta(pattern=r"^[1-9][0-9]{0,9}/[1-9][0-9]{0,9}\Z")]
Location = Annotated[str, Meta(pattern=r"^[^\x00]{1,4096}\Z")]


class Stored(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class StoredFile(Stored, kw_only=True):
    path: Location
    """From the cut's folder, with forward slashes."""
    was: Location
    """The full path on the machine that saved it."""
    size: Annotated[int, Meta(ge=0)]
    identity: str


class StoredMoment(Stored, array_like=True):
    first: Count
    last: Count
    grade: Annotated[float, Meta(ge=0, le=100)]
    kind: str
    speaker: str
    why: str


class StoredTopic(Stored):
    name: str
    lines: Annotated[tuple[Run, ...], Meta(min_length=1)]


class StoredAnswer(Stored, kw_only=True):
    shown: tuple[Run, ...]
    moments: tuple[StoredMoment, ...]
    storylines: tuple[StoredTopic, ...] = ()
    spoilers: tuple[StoredTopic, ...] = ()
    opening: Run | None = None
    build: tuple[Run, ...] = ()
    last: Run | None = None


class StoredReading(Stored, kw_only=True):
    """What a language model made of the dialogue. Where it was asked is not stored."""

    code: str
    """That of the brief, which changes with any word of the episode."""
    parts: Annotated[tuple[StoredAnswer, ...], Meta(min_length=1)]


class StoredMedia(Stored, kw_only=True):
    kind: Literal["episode", "script", "board"]
    """A script is subtitles alone."""
    file: StoredFile
    subtitles: StoredFile | None = None
    master: StoredFile | None = None
    fps: Ratio
    frames: Count
    """This and all below are of the master, where there is one."""
    dialogue_tracks: tuple[Frame, ...] = ()
    """From 0."""
    dialogue_channels: tuple[int, ...] = ()
    reel: str | None = None
    link: Location | None = None
    """Where the NLE will find it, if not where it is."""
    stays_on_paper: bool = False
    """A script's video was beside it already, so that alone is no call to conform."""
    reading: StoredReading | None = None


class StoredLine(Stored, array_like=True):
    start_s: Seconds
    end_s: Seconds
    text: str


class StoredCrop(Stored, kw_only=True):
    frame: Frame
    """Of the source."""
    box: tuple[Share, Share, Share, Share]
    """Left, top, width and height, as shares of the upright picture."""
    glides: bool = False


class StoredClip(Stored, kw_only=True):
    id: Annotated[str, Meta(pattern=r"^[\w:]{1,40}\Z")] | None = None
    media: Count
    frames: Frames
    text: str = ""
    role: Literal["hook", "build", "button"] | None = None
    locked: bool = False
    rank: Count | None = None
    score: Share | None = None
    reasons: tuple[str, ...] = ()
    spoiler: bool = False
    flags: tuple[str, ...] = ()
    gain_db: Decibels = 0
    handles: Frames | None = None
    reach: Frames | None = None
    lines: tuple[StoredLine, ...] = ()
    framing: tuple[StoredCrop, ...] = ()
    framed_for: Frames | None = None
    framed_by_hand: Share | None = None
    covers: tuple["StoredCover", ...] = ()


class StoredCover(Stored, kw_only=True):
    offset: Frame
    picture: StoredClip


class StoredCard(Stored, kw_only=True):
    name: str
    frames: Count
    still: StoredFile | None = None
    link: Location | None = None
    clip: StoredClip | None = None


class StoredMusic(Stored, kw_only=True):
    file: StoredFile
    link: Location | None = None
    channels: Annotated[int, Meta(ge=1, le=64)]
    sample_rate: Count
    samples: Annotated[int, Meta(ge=1, le=10**12)]
    start_frame: Frame = 0
    record: Frames
    levels: tuple[tuple[Frame, Decibels], ...] = ()
    beats_s: tuple[Seconds, ...] = ()


class StoredTimeline(Stored, kw_only=True):
    fps: Ratio
    drop_frame: bool = False
    width: Pixels
    height: Pixels
    pixel_aspect: Ratio
    field_order: Literal["progressive", "upper", "lower"] = "progressive"
    aspect: Literal["9:16", "1:1", "4:5"] | None = None


class StoredOptions(Stored, kw_only=True, rename="kebab"):
    """Each under its name on the command line."""

    duration: Annotated[float, Meta(ge=0.5, le=86400)] | None = None
    order: str | None = None
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    covers: bool = True
    model: StoredFile | None = None
    genres: StoredFile | None = None
    top: int | None = None
    threshold: float | None = None
    min_length: float | None = None
    max_length: float | None = None
    skip: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    spoiler_guard: float | None = None
    mood: str | None = None
    about: str | None = None
    avoid: tuple[str, ...] = ()
    allow_strong_language: bool = False
    use_reading: bool = True
    language: str | None = None
    subtitle_offset: float | None = None
    audio_track: int | None = None
    transcribe: bool = True
    allow_truncated: bool = False
    remap: tuple[str, ...] = ()


class StoredCut(Stored, kw_only=True):
    cliffhanger_cut: Literal[1]
    name: str
    timeline: StoredTimeline
    clips: tuple[StoredClip, ...]
    cards: tuple[StoredCard, ...] = ()
    music: tuple[StoredMusic, ...] = ()
    captions: bool = False
    caption_font: StoredFile | None = None
    burnt_in_timecode: bool = False
    full_size: bool = False
    loudness_lufs: Decibels | None = None
    dropped: tuple[StoredClip, ...] = ()
    runners_up: tuple[StoredClip, ...] = ()
    marked: tuple[StoredClip, ...] = ()
    marked_runners_up: tuple[StoredClip, ...] = ()
    media: Annotated[tuple[StoredMedia, ...], Meta(min_length=1, max_length=1000)]
    options: StoredOptions = field(default_factory=StoredOptions)
