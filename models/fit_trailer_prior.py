"""Fit the trailer prior to the study's curves: python models/fit_trailer_prior.py CURVES.json"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.polynomial.polynomial import polyfit
from safetensors.numpy import save_file

from cliffhanger_otio.encoders.siglip import describe
from cliffhanger_otio.scoring.streams.trailer_prior import WEIGHTS

DEGREE = 3
PERCENTILES = np.arange(0.5, 100)
LAST_SOUND_PERCENTILE_OF_CARDS = 80
"""Above it, the study's title cards were probably matching the films' credits."""


def fit(study: dict) -> dict[str, np.ndarray]:
    subjects, scales = study["concepts"], study["shot_scale_softmax_of_100x_similarity"]

    def curve(name: str, term: dict) -> np.ndarray:
        last = LAST_SOUND_PERCENTILE_OF_CARDS if name == "text_card" else 100
        odds = np.interp(PERCENTILES.clip(max=last), study["percentiles"], term["log_odds"])
        return polyfit(PERCENTILES / 100, odds, DEGREE)

    def vectors(terms: dict) -> np.ndarray:
        return describe([term["prompt"] for term in terms.values()]).astype(np.float16)

    terms = {**subjects, **scales, "change": study["visual_change"]}
    lengths = study["shot_seconds"]
    taken_s = study["other_findings"]["median_trailer_shot_s"]
    return {
        "subjects": vectors(subjects),
        "scales": vectors(scales),
        "curves": np.column_stack([curve(name, term) for name, term in terms.items()]),
        "length_curve": polyfit(np.log(lengths["x"]), lengths["log_odds"], 2),
        "shot_range_s": np.array([taken_s, max(lengths["x"])]),
    }


if __name__ == "__main__":
    save_file(fit(json.loads(Path(sys.argv[1]).read_bytes())), WEIGHTS)
