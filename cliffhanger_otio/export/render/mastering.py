"""The last gain and the limiter, which put a cut's sound on its target loudness."""

from collections.abc import Callable, Iterable, Iterator
from tempfile import TemporaryFile

import numpy as np

from ...core.errors import OutputError
from ...core.progress import log, task
from ...core.spans import Floats
from ...edit.cut import Cut
from ...media.loudness import programme_lufs
from ...media.seek import PLAYBACK_SAMPLE_RATE
from .limiter import gains_between, peaks_db, reduction_db
from .sound import Stems, sample_at, stems

Codec = Callable[[Iterable[Floats]], Floats]
"""Encodes blocks of sound, and gives what a player would make of them."""

_CEILING_DBTP = -2.3
"""A/85 allows -2 and R 128 -1. The room under -1 is mostly enough for AAC."""
_CODED_CEILING_DBTP, _FULL_SCALE_DB = -1.2, -0.01
_AIM_LU, _CODED_AIM_LU, _TOLERANCE_LU = 0.05, 0.25, 0.4
_MOST_MAKE_UP_DB = {40: 4, 200: 10, 1000: 36}
"""By the release, in dB a second. A slow one is the least heard, until it has much to take off."""
_TRIES, _CODED_TRIES = 10, 5
_WORTH_TELLING_DB = 0.5


def mastered(cut: Cut, codec: Codec | None = None, *, quiet: bool = False) -> Iterator[Stems]:
    """The stems under one curve of gain. With no target, it only keeps them from clipping."""
    samples = sample_at(cut.frames, cut.format.rate)
    with TemporaryFile() as file:
        held = np.memmap(file, np.float32, "w+", shape=(3, 2, samples))
        with task("Mixing"):
            for start, block in zip(_block_starts(samples), stems(cut), strict=True):
                held[..., start : start + PLAYBACK_SAMPLE_RATE] = block.mix, *block
            master = _Master(cut, held[0], peaks_db(held.reshape(6, -1), true=False))
            curve_db = master.curve_db(codec)
        if not quiet:
            _tell(curve_db)
        yield from map(Stems._make, _under(curve_db, held[1:]))


class _Master:
    def __init__(self, cut: Cut, mix: Floats, sample_peaks_db: Floats) -> None:
        """The sample peaks are of the stems too, which can be higher than their sum."""
        self._cut, self._mix = cut, mix
        self._over_full_scale_db = sample_peaks_db - _FULL_SCALE_DB

    def curve_db(self, codec: Codec | None) -> Floats:
        target = self._cut.delivery.loudness_lufs
        loudness = None if target is None else _loudness(_blocks(self._mix))
        if target is None or loudness is None:
            return -reduction_db(self._over_full_scale_db, min(_MOST_MAKE_UP_DB))
        true_peaks_db = peaks_db(self._mix, true=True)
        aim, ceiling_db = target, _CEILING_DBTP
        for _ in range(_CODED_TRIES):
            excess_db = np.maximum(true_peaks_db - ceiling_db, self._over_full_scale_db)
            curve_db, reached = self._limited(excess_db, aim, aim - loudness)
            if abs(reached - aim) > _TOLERANCE_LU:
                break
            if codec is None:
                return curve_db
            played = codec(_under(curve_db, self._mix))
            reached = _loudness(_blocks(played)) or reached
            over_db = float(peaks_db(played, true=True).max()) - _CODED_CEILING_DBTP
            if over_db <= 0 and abs(reached - target) <= _CODED_AIM_LU:
                return curve_db
            aim += target - reached
            ceiling_db -= over_db + _WORTH_TELLING_DB if over_db > 0 else 0
        raise OutputError(
            f"{self._cut.name}: its sound is too peaky for {target:g} LUFS, and reaches "
            f"{reached:.1f} with its peaks held down. Give a lower --loudness, or add --music."
        )

    def _limited(self, excess_db: Floats, aim: float, plain_db: float) -> tuple[Floats, float]:
        """The curve that comes nearest, and its loudness. Gain makes up for what is limited."""
        tried: list[tuple[Floats, float]] = []
        for release, make_up_db in _MOST_MAKE_UP_DB.items():
            gain_db, too_little, too_much = plain_db, -np.inf, np.inf
            for attempt in range(_TRIES):
                curve_db = gain_db - reduction_db(excess_db + gain_db, release)
                reached = _loudness(_under(curve_db, self._mix)) or aim
                if abs(reached - aim) <= _AIM_LU:
                    return curve_db, reached
                nearest = min([*tried, (curve_db, reached)], key=lambda pair: abs(pair[1] - aim))
                tried = [nearest]
                too_little, too_much = (
                    (gain_db, too_much) if reached < aim else (too_little, gain_db)
                )
                if too_little >= plain_db + make_up_db:
                    break
                stepped = min(gain_db + (aim - reached) * 2**attempt, plain_db + make_up_db)
                gain_db = (too_little + too_much) / 2 if too_much - too_little < np.inf else stepped
        return tried[0]


def _block_starts(samples: int) -> range:
    return range(0, samples, PLAYBACK_SAMPLE_RATE)


def _blocks(sound: Floats) -> Iterator[Floats]:
    for start in _block_starts(sound.shape[-1]):
        yield np.asarray(sound[..., start : start + PLAYBACK_SAMPLE_RATE])


def _under(curve_db: Floats, sound: Floats) -> Iterator[Floats]:
    for start, block in zip(_block_starts(sound.shape[-1]), _blocks(sound), strict=True):
        yield block * gains_between(curve_db, start, start + block.shape[-1])


def _loudness(blocks: Iterable[Floats]) -> float | None:
    return programme_lufs(blocks, PLAYBACK_SAMPLE_RATE)


def _tell(curve_db: Floats) -> None:
    gain_db, limited_db = float(curve_db.max()), float(np.ptp(curve_db))
    if max(abs(gain_db), limited_db) >= _WORTH_TELLING_DB:
        log.info(
            "The mix has %+.1f dB of master gain, and a limiter takes up to %.1f dB off its peaks. "
            "A timeline carries neither.",
            *(gain_db, limited_db),
        )
