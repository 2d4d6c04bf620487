"""A tokenizer for a few texts, which takes less time to build than the whole one."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from tokenizers import Tokenizer

_BYTE_TOKENS = frozenset(f"<0x{byte:02X}>" for byte in range(256))


def tokenizer_for(texts: Sequence[str], path: Path) -> Tokenizer:
    """The byte-pair tokenizer in a file, without the tokens that no part of `texts` spells.

    A merge gives a part of the text, so these texts are split exactly as by the whole tokenizer.
    """
    settings = msgspec.json.decode(path.read_bytes(), type=dict[str, msgspec.Raw])
    model = msgspec.json.decode(settings["model"], type=dict[str, msgspec.Raw])

    def with_model(vocab: dict[str, int], merges: list[tuple[str, str]]) -> Tokenizer:
        smaller = {**settings, "model": {**model, "vocab": vocab, "merges": merges}}
        return Tokenizer.from_buffer(msgspec.json.encode(smaller))

    empty = with_model({}, [])
    spelt = empty.normalizer.normalize_str("\n".join(texts))
    always = _BYTE_TOKENS | empty.get_vocab().keys()
    whole = msgspec.json.decode(model["vocab"], type=dict[str, int])
    vocab = {token: id_ for token, id_ in whole.items() if token in spelt or token in always}
    merges = [
        (left, right)
        for left, right in msgspec.json.decode(model["merges"], type=list[tuple[str, str]])
        if left in vocab and right in vocab and left + right in vocab
    ]
    return with_model(vocab, merges)
