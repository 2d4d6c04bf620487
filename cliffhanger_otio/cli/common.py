"""Options and output that several commands share."""

import functools
import json
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.text import Text

Command = Callable[..., Any]

PATH = click.Path(path_type=Path, readable=False)

force_option = click.option("--force", is_flag=True, help="Replace outputs that exist.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
model_option = click.option(
    "--model", type=PATH, metavar="FILE", help="A model from `learn`, in place of the built-in one."
)
genres_option = click.option(
    "--genres", type=PATH, metavar="FILE", help="Genre classifiers from `learn-genres`."
)

model_output_option = click.option(
    "-o", "--output", type=PATH, required=True, metavar="MODEL", help="The file to write."
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Makes it repeatable."
)
allow_truncated_option = click.option(
    "--allow-truncated", is_flag=True, help="Use the part of a cut-off file that is there."
)

_ANALYSIS_OPTIONS = {
    "subtitles": click.option(
        "--subtitles", type=PATH, metavar="FILE", help="Use these subtitles for the episode."
    ),
    "language": click.option(
        "--language", metavar="CODE", help="Which subtitles and sound to use, such as nl."
    ),
    "subtitle_offset_s": click.option(
        "--subtitle-offset",
        "subtitle_offset_s",
        type=float,
        metavar="SECONDS",
        help="Move the subtitles later by this much, in place of automatic alignment.",
    ),
    "audio_track": click.option(
        "--audio-track",
        type=click.IntRange(min=1),
        metavar="N",
        help="The sound track that holds the dialogue, counted from 1.",
    ),
    "transcribe": click.option(
        "--transcribe/--no-transcribe",
        default=True,
        help="Recognise speech where there are no subtitles.  [default: on]",
    ),
    "allow_truncated": allow_truncated_option,
    "device": click.option(
        "--device",
        type=click.Choice(["auto", "cpu", "cuda", "mps"]),
        default="auto",
        show_default=True,
        help="Where the encoders run.",
    ),
}


def grouped(
    argument: str,
    build: Callable[..., Any],
    options: Mapping[str, Callable[[Command], Command]],
    without: tuple[str, ...] = (),
) -> Callable[[Command], Command]:
    """Add some options to a command, and pass them on built into one argument."""
    names = [name for name in options if name not in without]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_options(**arguments: Any) -> Any:
            value = build(**{name: arguments.pop(name) for name in names})
            return command(**{argument: value}, **arguments)

        for name in reversed(names):
            options[name](with_options)
        return with_options

    return decorate


def analysis_options(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    def build(**settings: Any) -> Any:
        from ..analysis.episode import AnalysisOptions

        return AnalysisOptions(**settings)

    return grouped("options", build, _ANALYSIS_OPTIONS, without)


def results() -> Console:
    """Standard output. Nothing printed to it is read as markup."""
    return Console(markup=False, emoji=False, highlight=False)


def plain(text: object, style: str = "") -> Text:
    """Users' text on one line, with nothing in it that a terminal would obey."""
    characters = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in str(text))
    return Text("".join(characters), style=style)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, allow_nan=False))
