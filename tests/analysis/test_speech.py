import json
import re
from contextlib import nullcontext
from fractions import Fraction

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support.subtitle_files import spoken, write_talk
from support.synthetic import numbered_video

from cliffhanger_otio.analysis.transcript.speech.passages import pack, samples_of
from cliffhanger_otio.analysis.transcript.speech.recognise import SPEECH_ENCODER, whisper_language
from cliffhanger_otio.analysis.transcript.speech.timed_words import Word
from cliffhanger_otio.analysis.transcript.speech.transcriber import missed_speech
from cliffhanger_otio.api.transcribe import transcribe
from cliffhanger_otio.core.progress import reporting
from cliffhanger_otio.encoders import whisper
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


def test_the_language_is_found_and_the_cost_is_stated(tmp_path):
    line = "Ik wil dat je nu mijn huis verlaat, en ik wil dat je nooit meer terug komt."
    write_talk(tmp_path / "ep.mp4", [(1, line)], length_s=9, voice="nl")
    tasks = []
    with reporting(lambda description, _: tasks.append(description) or nullcontext(lambda _: None)):
        cues = transcribe(tmp_path / "ep.mp4")
    assert cues[0].text.startswith("Ik wil dat je nu mijn huis")
    assert re.match(r"Transcribing 0:0\d of speech .*--no-transcribe", tasks[-1])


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
    (tmp_path / SPEECH_ENCODER.name).mkdir(parents=True)
    for name in SPEECH_ENCODER.files:
        (tmp_path / SPEECH_ENCODER.name / name).write_text("cut off")
    monkeypatch.setenv("CLIFFHANGER_ENCODERS", str(tmp_path))
    result = cli("transcribe", tmp_path / "ep.mp4", "-o", tmp_path / "ep.srt")
    assert result.code == 1 and "speech encoder is damaged" in result.err


def test_a_batch_decodes_as_the_reference_implementation_does(monkeypatch):
    from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

    sounds = [spoken("Get out."), spoken("Nobody leaves this room until I know who did it.")]
    monkeypatch.setattr(whisper, "pick_dtype", lambda _device: torch.float32)
    folder = SPEECH_ENCODER.folder()
    with torch.inference_mode():
        ours = whisper.Whisper(folder, torch.device("cpu"))
        encoded = torch.cat([ours.encode(samples) for samples in sounds])
        hearing = dict(ours.decode(encoded, lambda _odds: ["en", "en"]))[1]
        prompt = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]
        tokens = [*map(ours.tokenizer.token_to_id, prompt), *hearing.tokens]
        end = ours.tokenizer.token_to_id("<|endoftext|>")
        mel = WhisperFeatureExtractor()(sounds[1], sampling_rate=16000, return_tensors="pt")
        reference = WhisperForConditionalGeneration.from_pretrained(folder)
        logits = reference(**mel, decoder_input_ids=torch.tensor([tokens])).logits
    best = logits[0, 3:, : end + 1].log_softmax(-1).max(-1)
    assert best.indices.tolist() == [*hearing.tokens, end]
    assert best.values[:-1].numpy() == pytest.approx(hearing.log_probabilities, abs=0.01)


@given(st.lists(st.tuples(st.floats(0.3, 20), st.floats(0.2, 70)), min_size=1, max_size=6))
def test_windows_hold_all_the_speech_and_know_where_it_came_from(pauses_and_lengths):
    talk = np.cumsum(pauses_and_lengths).reshape(-1, 2)
    length_s = int(talk.max()) + 2
    windows = pack(talk, np.ones(length_s * 25, np.float32), PAL, longest_s=30)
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
    words = [Word(" Go", 1.2, 0, 1), Word(" away.", 2.4, 0, 1)]
    assert missed_speech(words, speech, PAL) == pytest.approx(np.array([[8, 12]]), abs=0.1)


def test_languages_are_named_as_whisper_names_them():
    known = json.loads((SPEECH_ENCODER.folder() / "generation_config.json").read_bytes())
    codes = [token.strip("<|>") for token in known["lang_to_id"]]
    assert [whisper_language(code) for code in codes] == codes
    names = {
        "no": ("nb", "nob", "nor", "nb-NO", "Norwegian", "norsk"),
        "nn": ("nno", "nn_NO", "Norwegian Nynorsk"),
        "jw": ("jv", "jav", "Javanese"),
        "zh": ("yue", "Cantonese", "cmn", "zh-Hant", "chi"),
        "tl": ("fil", "tgl", "Filipino", "Tagalog"),
        "he": ("iw", "heb"),
        "id": ("in", "ind"),
        "fa": ("prs", "per"),
        "pt": ("pt-BR",),
    }
    for code, others in names.items():
        assert {name: whisper_language(name) for name in others} == dict.fromkeys(others, code)


def test_speech_that_gives_no_words_is_named_on_every_run(cli, tmp_path, monkeypatch):
    write_talk(tmp_path / "ep.mp4", [(2, "Ingen kommer til å høre dette.")], length_s=6, voice="nb")
    told = []

    def hear_nothing(_whisper, encoded, choose_languages):
        told.extend(choose_languages(np.zeros((len(encoded), 1))))
        yield 0, whisper.Hearing([], np.zeros(0), np.zeros((0, 0)), 1)

    monkeypatch.setattr(whisper.Whisper, "encode", lambda *_: torch.zeros(1, 1, 1))
    monkeypatch.setattr(whisper.Whisper, "decode", hear_nothing)
    for _ in range(2):
        result = cli(
            "transcribe", tmp_path / "ep.mp4", "--language", "nb", "-o", tmp_path / "a.srt"
        )
        assert re.search(r"no words were recognised .* from 00:00:0[12]", result.err)
    assert set(told) == {"no"}


def test_real_speech_over_music(shared):
    cues = transcribe(shared / "media/sintel-trailer.mp4")
    right = read_subtitles(shared / "media/sintel-trailer.vtt")
    assert [cue.text for cue in cues] == [cue.text for cue in right]
    for cue, wanted in zip(cues, right, strict=True):
        assert (cue.start_s, cue.end_s) == pytest.approx((wanted.start_s, wanted.end_s), abs=0.6)


def test_no_lines_are_invented_for_a_film_without_dialogue(shared):
    assert transcribe(shared / "media/bunny.mp4") == ()
