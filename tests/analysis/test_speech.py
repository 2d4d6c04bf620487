import re
from contextlib import nullcontext
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.subtitle_files import write_talk
from support.synthetic import numbered_video

from cliffhanger_otio.analysis.episode import AnalysisOptions
from cliffhanger_otio.analysis.transcript.speech.passages import Window, pack, samples_of
from cliffhanger_otio.analysis.transcript.speech.sentence_cues import sentence_cues
from cliffhanger_otio.analysis.transcript.speech.timed_words import Word, timed_words
from cliffhanger_otio.analysis.transcript.speech.transcriber import missed_speech
from cliffhanger_otio.api.transcribe import transcribe
from cliffhanger_otio.core.progress import reporting
from cliffhanger_otio.encoders.whisper import ENCODER, STEPS, Token, Whisper
from cliffhanger_otio.media.subtitles import read_subtitles

PAL = Fraction(25)


def test_sentences_are_saved_with_the_times_of_the_voice(cli, tmp_path, monkeypatch):
    lines = [
        (2, "Why did you never tell me the truth?"),
        (4.8, "I want you to leave my house."),
        (41, "We are getting married tomorrow."),
    ]
    said = write_talk(tmp_path / "ep.mp4", lines, length_s=45)
    assert cli("transcribe", tmp_path / "ep.mp4", "-o", tmp_path / "ep.srt").code == 0
    cues = read_subtitles(tmp_path / "ep.srt")
    assert [cue.text for cue in cues] == [text for _, text in lines]
    for cue, (start_s, end_s, _) in zip(cues, said, strict=True):
        assert start_s - 0.3 < cue.start_s < start_s + 0.05
        assert end_s - 0.05 < cue.end_s < end_s + 0.4

    monkeypatch.setenv("CLIFFHANGER_ENCODERS", str(tmp_path))  # None are there: only the cache.
    assert cli("transcribe", tmp_path / "ep.mp4", "-o", tmp_path / "ep.vtt").code == 0
    assert read_subtitles(tmp_path / "ep.vtt") == cues


def test_the_language_is_found_or_given_and_the_cost_is_stated(tmp_path):
    line = "Ik wil dat je nu mijn huis verlaat, en ik wil dat je nooit meer terug komt."
    write_talk(tmp_path / "ep.mp4", [(1, line)], length_s=9, voice="nl")
    tasks = []
    with reporting(lambda description, _: tasks.append(description) or nullcontext(lambda _: None)):
        cues = transcribe(tmp_path / "ep.mp4")
    assert cues[0].text.startswith("Ik wil dat je nu mijn huis")
    assert re.match(r"Transcribing 0:0\d of speech .*--no-transcribe", tasks[-1])
    cues = transcribe(tmp_path / "ep.mp4", options=AnalysisOptions(language="German"))
    assert cues[0].text.startswith("Ich will")


@pytest.mark.parametrize(
    ("channels", "output", "cause"),
    [
        ((), "ep.srt", "no sound"),
        ((2,), "ep.srt", "no speech was heard"),
        ((2,), "ep.txt", ".srt or .vtt"),
        ((2,), "old.srt", "--force"),
    ],
)
def test_refusals_write_nothing(cli, tmp_path, channels, output, cause):
    (tmp_path / "old.srt").write_text("kept")
    video = numbered_video(tmp_path / "ep.mp4", 50, channels=channels)
    result = cli("transcribe", video, "-o", tmp_path / output)
    assert result.code == 1 and cause in result.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ep.mp4", "old.srt"]
    assert (tmp_path / "old.srt").read_text() == "kept"


def test_a_damaged_encoder_is_named(cli, tmp_path, monkeypatch):
    write_talk(tmp_path / "ep.mp4", [(1, "Nobody will hear this line.")], length_s=5)
    (tmp_path / ENCODER.name).mkdir(parents=True)
    for name in ENCODER.files:
        (tmp_path / ENCODER.name / name).write_text("cut off")
    monkeypatch.setenv("CLIFFHANGER_ENCODERS", str(tmp_path))
    result = cli("transcribe", tmp_path / "ep.mp4", "-o", tmp_path / "ep.srt")
    assert result.code == 1 and "speech encoder is damaged" in result.err


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        (" I| don|'t| know|,| Sint|el|.", {" I": 0, " don't": 1, " know,": 3, " Sintel.": 5}),
        ("今日|は||嘘|。|OK|?", {"今日": 0, "は": 1, "嘘。": 2, "OK?": 5}),
        ("| 왜|요|?| 가|", {" 왜요?": 0, " 가": 4}),
    ],
)
def test_a_word_is_timed_by_its_first_token(spellings, expected):
    """A token is heard each second of a window that begins 100 s into the episode."""
    pieces = spellings.split("|")
    tokens = [Token(0, -1, np.eye(1, STEPS, 25 + 50 * place)[0]) for place in range(len(pieces))]
    words = timed_words(tokens, pieces, Window(np.array([[100, 120]])))
    assert {word.text: int(word.at_s - 100) for word in words} == expected


def test_cues_part_where_sentences_end_and_leave_out_descriptions_and_cries():
    text = "[door slams] Ask Mr. Grey. Aaah! I was... afraid. Why?"
    words = [Word(f" {word}", 1 + place / 2, [-0.1]) for place, word in enumerate(text.split())]
    sound = SimpleNamespace(speech=np.ones(200, np.float32), loudness_db=np.zeros(200, np.float32))
    cues = sentence_cues(words, sound, PAL)
    assert [cue.text for cue in cues] == ["Ask Mr. Grey.", "I was... afraid.", "Why?"]
    assert words[1].at_s < cues[0].start_s < words[2].at_s


@given(st.lists(st.tuples(st.floats(0.3, 20), st.floats(0.2, 70)), min_size=1, max_size=6))
def test_windows_hold_all_the_speech_and_know_where_it_came_from(pauses_and_lengths):
    talk = np.cumsum(pauses_and_lengths).reshape(-1, 2)
    length_s = int(talk.max()) + 2
    windows = pack(talk, np.ones(length_s * 25, np.float32), PAL, longest_s=30)
    assert all(window.length_s > 20.9 for window in windows[:-1])
    passages = np.concatenate([window.passages for window in windows])
    for moment_s in np.linspace(talk[:, 0], talk[:, 1], 9).ravel():
        assert np.sum((passages[:, 0] <= moment_s) & (moment_s < passages[:, 1])) == 1
    clock = np.arange(length_s * 16000, dtype=np.float32) / 16000
    heard = samples_of(windows, iter(np.array_split(clock, 7)))
    for window, samples in zip(windows, heard, strict=True):
        assert len(samples) <= 30 * 16000 + len(window.passages)
        for index in (100, len(samples) - 100):
            assert window.episode_time_s(index / 16000) == pytest.approx(samples[index], abs=0.01)


def test_speech_that_got_no_words_is_heard_again():
    speech = np.zeros(500, np.float32)
    speech[25:75] = speech[200:300] = speech[400:410] = 1
    words = [Word(" Go", 1.2, [0]), Word(" away.", 2.4, [0])]
    assert missed_speech(words, speech, PAL) == pytest.approx(np.array([[8, 12]]), abs=0.1)


def test_speech_that_gives_no_words_is_named_on_every_run(cli, tmp_path, monkeypatch):
    write_talk(tmp_path / "ep.mp4", [(2, "Ingen kommer til å høre dette.")], length_s=6, voice="nb")
    monkeypatch.setattr(Whisper, "decode", lambda _self, windows, _: [[] for _ in windows])
    for _ in range(2):
        result = cli(
            "transcribe", tmp_path / "ep.mp4", "--language", "nb", "-o", tmp_path / "a.srt"
        )
        assert re.search(r"no words were recognised .* from 00:00:0[12]", result.err)


def test_real_speech_over_music(shared):
    cues = transcribe(shared / "media/sintel-trailer.mp4")
    right = read_subtitles(shared / "media/sintel-trailer.vtt")
    assert [cue.text for cue in cues] == [cue.text for cue in right]
    for cue, wanted in zip(cues, right, strict=True):
        assert (cue.start_s, cue.end_s) == pytest.approx((wanted.start_s, wanted.end_s), abs=0.6)


def test_no_lines_are_invented_for_a_film_without_dialogue(shared):
    assert transcribe(shared / "media/bunny.mp4") == ()
