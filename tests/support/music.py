"""Made-up music whose beats, bars and phrases are known."""

import wave

import numpy as np

SAMPLE_RATE = 22050
_ROOTS_HZ = (220, 294, 247, 330, 196)


def write_wav(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return path


def seconds(length_s):
    return np.arange(round(length_s * SAMPLE_RATE)) / SAMPLE_RATE


def click_track(path, bpm=120, beats=64, *, silence_s=0, gain=0.5, chords=True, ring_s=0):
    """A click on each beat, over a note that changes each bar and an octave that does each phrase.

    With `ring_s`, it ends on one more hit, which dies away. Returns the times of the beats.
    """
    period = 60 / bpm
    time = seconds(beats * period + ring_s)
    beat = np.minimum(time // period, beats if ring_s else beats - 1).astype(int)
    since = time - beat * period
    noise = np.random.default_rng(0).uniform(-1, 1, len(time))
    pitch = np.take(_ROOTS_HZ, beat // 4 % 2 + beat // 16 % 2 * 2) * (1 + beat // 16 % 2)
    note = 0.25 * chords * np.sin(2 * np.pi * pitch * time)
    fall = np.where(beat == beats, np.exp(-5 * since / (ring_s or 1)), 1)
    sound = gain * (0.7 * noise * np.exp(-since / 0.015) + note * fall)
    write_wav(path, np.concatenate([seconds(silence_s) * 0, sound]))
    return silence_s + np.arange(beat[-1] + 1) * period


def f_measure(found_s, true_s, within_s=0.07):
    hits = sum(np.any(abs(found_s - time) <= within_s) for time in true_s)
    return 2 * hits / (len(found_s) + len(true_s))
