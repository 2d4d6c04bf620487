"""Ranking a saved cut's episodes again, with the options that it was drafted with."""

from dataclasses import replace

from ...analysis.analyse import open_input
from ...edit.revision.recipe import Recipe
from ...edit.revision.rushes import Rushes
from ..rank import Ranker


def rank_origins(recipe: Recipe) -> list[Rushes]:
    origins = recipe.origins
    inputs = [open_input(o.path, replace(recipe.options, subtitles=o.subtitles)) for o in origins]
    clocks = {origin.path: origin.source.clock for origin in origins}
    ranker = Ranker(replace(recipe.ranking, master_clocks=clocks), recipe.options)
    return list(map(Rushes, origins, ranker.rank_all(inputs)))
