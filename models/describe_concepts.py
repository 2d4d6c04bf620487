"""Rebuild the vectors of the descriptions in cliffhanger_otio/analysis/concepts.py."""

import numpy as np
from safetensors.numpy import save_file

from cliffhanger_otio.analysis.concepts import QUESTIONS, VECTORS
from cliffhanger_otio.analysis.picture import describe


def answer_vectors(answers):
    vectors = iter(describe([text for texts in answers.values() for text in texts]))
    means = np.array([np.mean([next(vectors) for _ in texts], 0) for texts in answers.values()])
    return (means / np.linalg.norm(means, axis=1, keepdims=True)).astype(np.float16)


if __name__ == "__main__":
    save_file({name: answer_vectors(answers) for name, answers in QUESTIONS.items()}, VECTORS)
