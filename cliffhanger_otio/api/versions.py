"""A promo at several lengths: the options and the file names of each version."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..core.errors import InputError, OutputError
from ..edit.options import CutOptions
from ..edit.options.durations import Duration

_DURATION_FIELD = "{duration}"


def version_path(path: Path, duration: Duration | None) -> Path:
    if duration is None and _DURATION_FIELD in str(path):
        raise OutputError(f"{path}: there is no length for {_DURATION_FIELD}. Add --duration.")
    return Path(str(path).replace(_DURATION_FIELD, duration.label)) if duration else path


def versions_of(cut: CutOptions, durations: Iterable[float | str]) -> list[CutOptions]:
    return [replace(cut, duration_s=duration) for duration in distinct_durations(durations)] or [
        cut
    ]


def distinct_durations(durations: Iterable[float | str]) -> list[float | str]:
    typed: list[float | str] = [durations] if isinstance(durations, str) else list(durations)
    if len(set(map(Duration.of, typed))) < len(typed):
        raise InputError("--duration names one length twice. Give each once.")
    return typed


def version_paths(paths: Sequence[Path], durations: Sequence[Duration | None]) -> list[list[Path]]:
    """Each version's paths."""
    for path in paths:
        if len(durations) > 1 and _DURATION_FIELD not in str(path):
            example = path.with_stem(f"{path.stem}-{_DURATION_FIELD}").name
            raise OutputError(f"{path}: each version needs a name of its own. Write {example}.")
    return [[version_path(path, duration) for path in paths] for duration in durations]
