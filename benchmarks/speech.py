"""Speech recognition against subtitles: python benchmarks/speech.py MEDIA_FOLDER [RECOGNISER]

Needs `jiwer`, and `faster-whisper` to compare with that. Every recogniser gets the same windows
of speech, and its words become cues in the same way. PyTorch is held to one thread.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from itertools import islice
from pathlib import Path

import jiwer
import numpy as np
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from cliffhanger_otio.analysis.footage import load_sound
from cliffhanger_otio.analysis.sound.dialogue_tracks import with_dialogue
from cliffhanger_otio.analysis.transcript.speech import transcriber
from cliffhanger_otio.analysis.transcript.speech.timed_words import Word
from cliffhanger_otio.core.cache import file_identity
from cliffhanger_otio.core.words import plain_words
from cliffhanger_otio.encoders import whisper
from cliffhanger_otio.media.decode import SAMPLE_RATE
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.subtitles import read_subtitles

VIDEOS = {"reality.mp4": "reality.srt", "sintel-trailer.mp4": "sintel-trailer.vtt", "bunny.mp4": ""}
PROMPT_TOKENS, MOST_TOKENS = 4, 300
HALF_WORD_S = 0.15
BATCH = 6


class Library:
    """Stands in for `Whisper`. A window gives rows of text, start, end and log probability."""

    def decode(self, windows, _advance):
        while batch := list(islice(windows, BATCH)):
            yield from self.decode_batch(batch)

    def spell(self, _rows):
        return None

    @staticmethod
    def timed_words(rows, _spellings, window):
        words = []
        for text, start_s, end_s, log_probability in rows:
            if not words or text.startswith(" "):
                at_s = max(end_s - HALF_WORD_S, (start_s + end_s) / 2)
                words.append(Word("", window.episode_time_s(at_s), []))
            words[-1].text += text
            words[-1].log_probabilities.append(log_probability)
        return words


class Generate(Library):
    """`transformers`' own decoding and token times."""

    def __init__(self, _converted):
        cpu = torch.device("cpu")
        self.dtype = whisper.pick_dtype(cpu)
        self.network = whisper.ENCODER.load(WhisperForConditionalGeneration, cpu, self.dtype)
        self.processor = WhisperProcessor.from_pretrained(whisper.ENCODER.folder())

    @torch.inference_mode()
    def decode_batch(self, windows):
        mel = self.processor.feature_extractor(
            windows, sampling_rate=SAMPLE_RATE, return_attention_mask=True
        ).convert_to_tensors("pt")
        # Encoded apart, or `generate` would also keep the encoder's attention.
        self.network.set_attn_implementation("eager")
        encoded = [self.network.model.encoder(x[None].to(self.dtype)) for x in mel.input_features]
        output = self.network.generate(
            encoder_outputs=type(encoded[0])(torch.cat([each[0] for each in encoded])),
            attention_mask=mel.attention_mask,
            task="transcribe",
            max_new_tokens=MOST_TOKENS,
            return_token_timestamps=True,
            return_dict_in_generate=True,
            output_scores=True,
            force_unique_generate_call=True,
        )
        scores = torch.stack([step.log_softmax(-1).amax(-1) for step in output["scores"]], 1)
        tokenizer = self.processor.tokenizer
        columns = (output["sequences"], output["token_timestamps"], scores)
        return [
            [
                (tokenizer.decode(ids[at]), times_s[at - 1], times_s[at], score)
                for at, score in enumerate(row_scores, PROMPT_TOKENS)
                if ids[at] < tokenizer.eos_token_id
            ]
            for ids, times_s, row_scores in zip(*(each.tolist() for each in columns), strict=True)
        ]


class FasterWhisper(Library):
    def __init__(self, converted):
        from faster_whisper import BatchedInferencePipeline, WhisperModel

        model = WhisperModel(converted, device="cpu", compute_type="int8", cpu_threads=1)
        self.pipeline = BatchedInferencePipeline(model)

    def decode_batch(self, windows):
        length_s = whisper.WINDOW_S
        size = length_s * SAMPLE_RATE
        sound = np.concatenate([np.pad(x, (0, size))[:size] for x in windows])
        clips = [
            {"start": row * length_s, "end": row * length_s + len(samples) / SAMPLE_RATE}
            for row, samples in enumerate(windows)
        ]
        segments, _ = self.pipeline.transcribe(
            sound,
            clip_timestamps=clips,
            language="en",  # Spares a pass. `multilingual` still detects each window's.
            multilingual=True,
            beam_size=1,
            suppress_tokens=[],
            word_timestamps=True,
        )
        rows = [[] for _ in windows]
        for segment in segments:
            row = round(segment.seek / 100 / length_s)
            rows[row] += [
                (w.word, w.start - row * length_s, w.end - row * length_s, np.log(w.probability))
                for w in segment.words
            ]
        return rows


def with_edges(cues):
    """Each word, with its cue's start if it is the first and its cue's end if it is the last."""
    words, edges_s = [], []
    for cue in cues:
        own = plain_words(cue.text)
        words += own
        edges_s.append(np.full((len(own), 2), np.nan))
        edges_s[-1][:1, 0], edges_s[-1][-1:, 1] = cue.start_s, cue.end_s
    return " ".join(words), np.concatenate(edges_s)


def accuracy(cues, subtitles):
    (right, right_s), (heard, heard_s) = with_edges(subtitles), with_edges(cues)
    result = jiwer.process_words(right, heard)
    errors_s = [
        heard_s[run.hyp_start_idx : run.hyp_end_idx] - right_s[run.ref_start_idx : run.ref_end_idx]
        for run in result.alignments[0]
        if run.type == "equal"
    ]
    return (
        f"word errors {result.wer:.1%} ({result.substitutions} wrong, {result.deletions} missed, "
        f"{result.insertions} added), edges {np.nanmedian(np.abs(np.concatenate(errors_s))):.2f} s"
    )


def main():
    libraries = {"generate": Generate, "faster-whisper": FasterWhisper}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("media", type=Path)
    parser.add_argument("recogniser", nargs="?", choices=libraries)
    parser.add_argument("--float32", action="store_true", help="as without bfloat16")
    arguments = parser.parse_args()
    library = libraries.get(arguments.recogniser)
    torch.set_num_threads(1)
    if arguments.float32:
        whisper.pick_dtype = lambda _device: torch.float32
    if library:
        transcriber.timed_words = library.timed_words
    with tempfile.TemporaryDirectory() as converted:
        if library is FasterWhisper:
            command = ["ct2-transformers-converter", "--model", whisper.ENCODER.folder(), "--force"]
            options = ["--quantization", "int8", "--copy_files", "tokenizer.json"]
            subprocess.run([*command, *options, "--output_dir", converted], check=True)
        recogniser = library(converted) if library else whisper.Whisper("cpu")
    for video, subtitles in VIDEOS.items():
        source = with_dialogue(probe(arguments.media / video))
        sound = load_sound(source, file_identity(source.path))
        began_s = time.process_time()
        cues = transcriber.transcribe_speech(source, sound, recogniser)
        print(f"{video}: {time.process_time() - began_s:.1f} s, {len(cues)} cues")
        if subtitles:
            print(" ", accuracy(cues, read_subtitles(arguments.media / subtitles)))
    print(f"Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")


if __name__ == "__main__":
    main()
