"""The exact release of each pretrained encoder: its commit on the hub, and its files' SHA-256."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Pin:
    role: str
    revision: str
    checksums: Mapping[str, str]


_FIRST_REVISIONS = {
    "google/siglip2-base-patch16-224": "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}


def first_identity(name: str) -> str:
    """What a model file of format 1 means by an encoder's bare name, whatever is pinned now."""
    return f"{name}@{_FIRST_REVISIONS.get(name, 'unknown')}"


PINS = {
    "google/siglip2-base-patch16-224": Pin(
        "picture",
        "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
        {
            "config.json": "fe8b5fe6d5734360678fd71c11c21e1ea3364bd8598d34295d9206335973ffd7",
            "tokenizer.json": "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
            "model.safetensors": "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
        },
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Pin(
        "dialogue",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        {
            "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        },
    ),
    "openai/whisper-small": Pin(
        "speech",
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        {
            "config.json": "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
            "generation_config.json": (
                "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53"
            ),
            "preprocessor_config.json": (
                "9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666"
            ),
            "tokenizer.json": "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
            "model.safetensors": "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
        },
    ),
}
