"""Accuracy on episodes that a model has not seen."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ..analysis.genre import GenreModel
from ..core.progress import task
from ..core.spans import Floats
from ..scoring.fusion import Frames, fuse, mean_fusion, readable
from ..scoring.model import Model
from ..scoring.scorer import Scorer
from ..scoring.streams import STREAMS, Recipe
from ..scoring.streams.interest import INTEREST
from ..scoring.svm import PICKED_SHARE, fit_svm, kernel_of
from ..scoring.units import Units, clip_spans
from . import paper_recipe
from .default_recipe import ScoredExample, genres_and_shares, learn_default
from .examples import Example, split
from .metrics import average_precision, average_precision_at_ten

Row = tuple[str, str]
"""A kind of result, and its name."""
Result = tuple[Row, Mapping[str, float]]


class Figure(NamedTuple):
    """Over the seeds, of each seed's mean over its test episodes."""

    mean: float
    deviation: float


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    recipe: str
    episodes: int
    seeds: tuple[int, ...]
    results: Mapping[str, Mapping[str, Mapping[str, Figure]]]
    """By kind (models, streams, fusions, baselines, interestingness), name and measure."""

    def to_json(self) -> dict[str, Any]:
        results = {
            kind: {name: {m: f._asdict() for m, f in row.items()} for name, row in rows.items()}
            for kind, rows in self.results.items()
        }
        return {"recipe": self.recipe, "episodes": self.episodes, "seeds": self.seeds, **results}


@dataclass(frozen=True, kw_only=True)
class DefaultRecipe:
    """What the default recipe is evaluated with."""

    examples: Sequence[Example]
    start: Model
    genres: GenreModel | None = None
    kernel: str | None = None


def evaluate_season(
    published: Sequence[Example],
    default: DefaultRecipe | None = None,
    *,
    seeds: int,
    epochs: int,
    baselines: bool = True,
) -> Evaluation:
    """Evaluate `default`, or else the paper's recipe. `published` holds the paper's inputs.

    Each seed turns the 60/20/20 split further round the season, so five test every episode.
    """
    examples = default.examples if default else published
    season = [ScoredExample.of(each, default.start, seed=0) for each in examples] if default else []
    by_seed: dict[Row, list[dict[str, float]]] = defaultdict(list)
    numbers = tuple(range(10, 10 * seeds + 1, 10))
    with task("Evaluating", seeds) as advance:
        for index, seed in enumerate(numbers):
            turn = index / seeds
            if default:
                results = [*_default_results(default, split(season, turn), seed)]
            else:
                results = [*_paper_results(split(published, turn), epochs, seed)]
            results += _random_results(split(examples, turn)[2], seed)
            if baselines:
                results += _trained_baselines(split(published, turn), epochs, seed)
            for row, figures in _means(results).items():
                by_seed[row].append(figures)
            advance(1)
    table: dict[str, dict[str, dict[str, Figure]]] = defaultdict(dict)
    for (kind, name), runs in by_seed.items():
        columns = {measure: [run[measure] for run in runs] for measure in runs[0]}
        table[kind][name] = {
            measure: Figure(float(np.mean(values)), float(np.std(values)))
            for measure, values in columns.items()
        }
    recipe = "default" if default else "paper"
    return Evaluation(recipe=recipe, episodes=len(examples), seeds=numbers, results=dict(table))


def _default_results(
    recipe: DefaultRecipe, parts: tuple[list[ScoredExample], ...], seed: int
) -> Iterator[Result]:
    known = [*parts[0], *parts[1]]
    model = learn_default(
        known, recipe.start, genres=recipe.genres, kernel=recipe.kernel, seed=seed
    )
    key_frame_model = _key_frame_scorer([scored.example for scored in known], model, seed)
    for scored in parts[2]:
        example = scored.example
        streams = example.run_streams(model)
        fused, chances = fuse(model, streams)
        built_in, _ = fuse(recipe.start, scored.start)
        yield ("models", "learnt"), example.measure(fused, model.threshold)
        yield ("models", "built-in"), example.measure(built_in, recipe.start.threshold)
        # A threshold belongs to one fusion, so the others call as many frames as that one did.
        called = float(np.mean(fused[example.body] >= model.threshold))
        raw = {name: np.nan_to_num(scores, nan=-2) for name, scores in streams.items()}
        fusions = {name: readable(mean) for name, mean in _fusions(raw, "default").items()}
        for kind, group in (("streams", chances), ("fusions", fusions)):
            for name, scores in group.items():
                level = float(np.quantile(scores[example.body], 1 - called))
                yield (kind, name), example.measure(scores, level)
        if INTEREST.name in chances and example.key_frames:
            shots, keys = example.units[INTEREST.name], example.key_frames
            yield from _retrieval(
                "shots, by genre", example, shots, shots.means(chances[INTEREST.name])
            )
            yield from _retrieval("key frames, by genre", example, keys, key_frame_model(keys))
            yield from _retrieval("shots, by the whole model", example, shots, shots.means(fused))
            guesses = np.random.default_rng(seed).random(len(shots.spans), dtype=np.float32)
            yield from _retrieval("shots, at random", example, shots, guesses)


def _key_frame_scorer(known: Sequence[Example], model: Model, seed: int) -> Scorer:
    """The interestingness classifier again, on key frames, with the kernel chosen for shots."""
    parts = [genres_and_shares(each, each.key_frames) for each in known if each.key_frames]
    if INTEREST.name not in model.streams:
        return Scorer()
    genres, shares = (np.concatenate(column) for column in zip(*parts, strict=True))
    return Scorer(
        svm=fit_svm(genres, shares, kernel_of(model.streams[INTEREST.name].svm), seed=seed)
    )


def _retrieval(name: str, example: Example, units: Units, scores: Floats) -> Iterator[Result]:
    in_body = units.means(example.body) > 0.5
    scores, picked = scores[in_body], units.means(example.picked)[in_body] >= PICKED_SHARE
    if picked.any():
        whole, top = average_precision(scores, picked), average_precision_at_ten(scores, picked)
        yield ("interestingness", name), {"map": whole, "map_at_10": top}


def _paper_results(parts: tuple[list[Example], ...], epochs: int, seed: int) -> Iterator[Result]:
    model = paper_recipe.learn_paper(parts[0], parts[1], epochs=epochs, seed=seed)
    for example in parts[2]:
        if streams := example.run_streams(model):
            fused, chances = fuse(model, streams)
            fusions = _fusions(chances, "paper")
            groups = {"models": {"learnt": fused}, "streams": chances, "fusions": fusions}
            for kind, group in groups.items():
                for name, scores in group.items():
                    yield (kind, name), example.measure(scores, model.threshold)


def _fusions(streams: Frames, recipe: Recipe) -> Frames:
    """The mean of every two or more of the main streams: eleven, if all four are there."""
    present = [name for name, each in STREAMS[recipe].items() if each.is_main and name in streams]
    return {
        " + ".join(members): mean_fusion({name: streams[name] for name in members})
        for size in range(2, len(present) + 1)
        for members in combinations(present, size)
    }


def _random_results(test: Sequence[Example], seed: int) -> Iterator[Result]:
    random = np.random.default_rng(seed)
    for example in test:
        lengths = np.diff(clip_spans(example.frames))[:, 0]
        scores = np.repeat(random.random(len(lengths), dtype=np.float32), lengths)
        yield ("baselines", "random"), example.measure(scores, paper_recipe.THRESHOLD)


def _trained_baselines(
    parts: tuple[list[Example], ...], epochs: int, seed: int
) -> Iterator[Result]:
    for name, method in (("MLP", paper_recipe.MLP), ("VASNet", paper_recipe.VASNET)):
        scores = paper_recipe.baseline_scores(method, parts, epochs=epochs, seed=seed)
        for example, chances in zip(parts[2], scores, strict=True):
            yield ("baselines", name), example.measure(chances, paper_recipe.THRESHOLD)


def _means(results: Sequence[Result]) -> dict[Row, dict[str, float]]:
    grouped = defaultdict(list)
    for row, figures in results:
        grouped[row].append(figures)
    return {
        row: {measure: float(np.mean([each[measure] for each in group])) for measure in group[0]}
        for row, group in grouped.items()
    }
