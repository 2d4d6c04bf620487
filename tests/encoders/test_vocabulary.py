import pytest
from support import made_up
from tokenizers import Tokenizer

from cliffhanger_otio.encoders.siglip import ENCODER
from cliffhanger_otio.encoders.vocabulary import tokenizer_for

AWKWARD = (
    "  two  spaces\n\n\tand a tab ",
    "<eos><b> <0x41>",
    "あなたを許さない。",
    "😱 \U00013000\0▁",
)


@pytest.fixture(scope="module")
def whole():
    return Tokenizer.from_file(str(ENCODER.folder() / "tokenizer.json"))


@pytest.mark.parametrize("texts", [[""], ["a woman crying"], AWKWARD, made_up.LINES])
def test_texts_are_split_as_the_whole_tokenizer_splits_them(whole, texts):
    small = tokenizer_for(texts, ENCODER.folder() / "tokenizer.json")
    assert small.get_vocab_size() < whole.get_vocab_size() / 20
    assert [small.encode(text).ids for text in texts] == [whole.encode(text).ids for text in texts]
