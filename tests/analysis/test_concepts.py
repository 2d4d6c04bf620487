import numpy as np
import pytest
from safetensors.numpy import load_file

from cliffhanger_otio.analysis.picture.concepts import QUESTIONS, VECTORS, answers
from cliffhanger_otio.encoders.siglip import describe


@pytest.mark.parametrize("question", QUESTIONS)
def test_every_stored_vector_is_that_of_its_description(question):
    groups = QUESTIONS[question].values()
    vectors = describe([text for texts in groups for text in texts])
    assert load_file(VECTORS)[question] == pytest.approx(vectors, abs=1e-3)
    own_answers = np.repeat(range(len(groups)), [len(texts) for texts in groups])
    assert answers(question, vectors).argmax(axis=1).tolist() == own_answers.tolist()
