"""The gains that level a cut's clips against each other, and bring its mix to a loudness.

They are worked out from cached measurements, so a revision decodes only the clips that it changed.
"""

from dataclasses import replace

import numpy as np

from ...analysis.music.tune import Tune
from ...core.progress import log
from ...core.spans import Floats
from ...core.timecode import Span, to_seconds
from ...media.loudness import LOUDNESS_STEP_S, SILENT_LUFS, integrated_lufs
from ..cut import MAX_GAIN_DB, Clip, Cut, Level, Music
from .dialogue import loudness_of, talk_in
from .levels import SILENT_DB, USUAL_DIALOGUE_LUFS, loudness_of_talk

_MOST_LIFT_DB = 12
"""Against the other clips. More would bring up a whisper's noise, and make it no whisper."""
_WORTH_TELLING_DB = 0.5


def without_gains(cut: Cut) -> Cut:
    return _with_gains(cut, [0] * len(_sounding(cut)))


def levelled(cut: Cut) -> Cut:
    """Speech is brought to one level. A clip with none is only turned down to it, never up."""
    cut = without_gains(cut)
    talk = talk_in(cut)
    spoken = [
        loudness_of_talk([each for each in talk if each.record.overlap(placed.record)])
        for placed in cut.track
    ]
    whole = [integrated_lufs(loudness_of(clip)) for clip in _sounding(cut)]
    spoken += whole[len(spoken) :]  # A board's sound is meant to be heard.
    heard = list(filter(None, spoken[: len(cut.clips)])) or list(filter(None, whole))
    if not heard:
        return cut
    usual = float(np.median(heard))
    gains = [
        min(usual - speech, _MOST_LIFT_DB) if speech else min(usual - (sound or usual), 0)
        for speech, sound in zip(spoken, whole, strict=True)
    ]
    shared = min(USUAL_DIALOGUE_LUFS - usual, MAX_GAIN_DB - max(gains))
    return _with_gains(cut, [gain + shared for gain in gains])


def brought_to(target_lufs: float, cut: Cut, tune: Tune | None) -> Cut:
    """Every gain moves alike, as far as a timeline can hold."""
    loudness = integrated_lufs(_momentary(cut, tune))
    if loudness is None:
        log.warning("%s is silent, so --loudness leaves it as it is.", cut.name)
        return cut
    gains = [clip.gain_db for clip in _sounding(cut)]
    in_use = [clip.gain_db for clip in _sounding(cut) if integrated_lufs(loudness_of(clip))]
    in_use += [level.gain_db for piece in cut.music for level in piece.levels]
    wanted_db = target_lufs - loudness
    shift_db = min(wanted_db, MAX_GAIN_DB - max(in_use, default=0))
    if wanted_db - shift_db > _WORTH_TELLING_DB:
        log.warning(
            "A timeline holds no gain over %d dB, so one of %s plays %.1f dB under %g LUFS. "
            "A .wav or an .mp4 is raised the rest of the way.",
            *(MAX_GAIN_DB, cut.name, wanted_db - shift_db, target_lufs),
        )
    music = tuple(_shifted(piece, shift_db) for piece in cut.music)
    return _with_gains(replace(cut, music=music), [gain + shift_db for gain in gains])


def _sounding(cut: Cut) -> list[Clip]:
    return [*cut.clips, *(card.clip for card in cut.cards if card.clip)]


def _with_gains(cut: Cut, gains_db: list[float]) -> Cut:
    """One for each of the `_sounding` clips."""
    gains = (round(min(gain, MAX_GAIN_DB), 1) for gain in gains_db)
    clips = tuple(replace(clip, gain_db=next(gains)) for clip in cut.clips)
    cards = tuple(
        replace(card, clip=replace(card.clip, gain_db=next(gains))) if card.clip else card
        for card in cut.cards
    )
    return replace(cut, clips=clips, cards=cards)


def _shifted(piece: Music, shift_db: float) -> Music:
    """A fade still ends in silence."""
    levels = (
        Level(frame, round(gain_db + (min(shift_db, 0) if gain_db <= SILENT_DB else shift_db), 1))
        for frame, gain_db in piece.levels
    )
    return replace(piece, levels=tuple(levels))


def _momentary(cut: Cut, tune: Tune | None) -> Floats:
    """The mix's loudness at each step, as the sum of its parts' powers."""
    rate = cut.format.rate

    def steps(record: Span) -> Span:
        return Span(*(round(to_seconds(frame, rate) / LOUDNESS_STEP_S) for frame in record))

    power = np.full(steps(Span(0, cut.frames)).end, 1e-12)

    def add(record: Span, loudness: Floats, levels: tuple[Level, ...]) -> None:
        under = power[steps(record).slice][: len(loudness)]
        loudness = loudness[: len(under)]
        frames = np.arange(len(under)) * LOUDNESS_STEP_S * float(rate)
        keys, gains_db = zip(*levels, strict=True)
        gain_db = np.interp(frames, keys, gains_db)
        under += np.where(loudness > SILENT_LUFS, 10 ** ((loudness + gain_db) / 10), 0)

    for placed in (*cut.track, *cut.card_clips):
        add(placed.record, loudness_of(placed.clip), (Level(0, placed.clip.gain_db),))
    for piece in cut.music:
        assert tune
        edges = piece.start_frame, piece.start_frame + piece.record.frames
        played = tune.loudness_between(*(to_seconds(frame, rate) for frame in edges))
        add(piece.record, played, piece.levels)
    return np.asarray(10 * np.log10(power), np.float32)
