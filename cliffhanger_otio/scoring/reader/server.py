"""Which server an editor named as their reader."""

import ipaddress
import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from ...core.errors import InputError

URL_VARIABLE, MODEL_VARIABLE = "CLIFFHANGER_READER", "CLIFFHANGER_READER_MODEL"
KEY_VARIABLE, TIMEOUT_VARIABLE = "CLIFFHANGER_READER_KEY", "CLIFFHANGER_READER_TIMEOUT"

_EXAMPLE = "http://localhost:11434/v1"
_DEFAULT_TIMEOUT_S, _LONGEST_TIMEOUT_S = 600, 86400


@dataclass(frozen=True)
class Server:
    """It holds no key, so that none can reach a file, a log or a worker."""

    url: str
    model: str

    @classmethod
    def named(cls, url: str | None, model: str | None) -> "Server | None":
        """From the options, or else the environment. None where neither names one."""
        url = url if url is not None else os.environ.get(URL_VARIABLE) or None
        if url is None:
            if model is not None:
                raise InputError(f"--reader-model needs its server. Add --reader {_EXAMPLE}.")
            return None
        model = model or os.environ.get(MODEL_VARIABLE)
        if not model:
            raise InputError(f"The reader needs a model. Give --reader-model, or {MODEL_VARIABLE}.")
        return cls(_base_url(url), model)

    @property
    def is_local(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"


def api_key() -> str:
    found = os.environ.get(KEY_VARIABLE, "").strip()
    if not (found.isascii() and found.isprintable()):
        raise InputError(f"{KEY_VARIABLE} holds characters that no key has. Copy the key again.")
    return found


def timeout_s() -> float:
    setting = os.environ.get(TIMEOUT_VARIABLE) or _DEFAULT_TIMEOUT_S
    try:
        if 0 < (seconds := float(setting)) <= _LONGEST_TIMEOUT_S:
            return seconds
    except ValueError:
        pass
    raise InputError(f"{TIMEOUT_VARIABLE} is {setting!r}. Set it to seconds, up to a day.")


def _base_url(typed: str) -> str:
    """A bare host means its /v1. The address is not repeated in errors, lest it hold a key."""
    wrong = InputError(f"--reader takes a server's address, such as {_EXAMPLE}.")
    try:
        parts = urlsplit(typed.strip())
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        raise wrong from None
    if not is_whole or not typed.strip().isprintable() or " " in typed.strip():
        raise wrong
    if parts.username or parts.password or parts.query:
        raise InputError(
            f"--reader takes no password and nothing after a ?. Put the key in {KEY_VARIABLE}."
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}"
