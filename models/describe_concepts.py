"""Rebuild the vectors of the descriptions in cliffhanger_otio/analysis/picture/concepts.py."""

import numpy as np
from safetensors.numpy import save_file

from cliffhanger_otio.analysis.picture.concepts import QUESTIONS, VECTORS
from cliffhanger_otio.encoders.siglip import describe


def vectors(answers):
    return describe([text for texts in answers.values() for text in texts]).astype(np.float16)


if __name__ == "__main__":
    save_file({name: vectors(answers) for name, answers in QUESTIONS.items()}, VECTORS)
