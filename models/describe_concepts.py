"""Rebuild the vectors of descriptions in cliffhanger_otio/analysis/picture/concepts.py.

Name the questions that changed. The others keep their vectors bit for bit, as stored models need.
"""

import sys

import numpy as np
from safetensors.numpy import load_file, save_file

from cliffhanger_otio.analysis.picture.concepts import QUESTIONS, VECTORS
from cliffhanger_otio.encoders.siglip import describe


def vectors(answers):
    return describe([text for texts in answers.values() for text in texts]).astype(np.float16)


if __name__ == "__main__":
    stored = load_file(VECTORS) | {name: vectors(QUESTIONS[name]) for name in sys.argv[1:]}
    save_file({name: stored[name] for name in QUESTIONS}, VECTORS)
