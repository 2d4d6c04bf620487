"""One exchange with an OpenAI-compatible server."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import openai

from ...core.errors import ReaderError
from .server import KEY_VARIABLE, TIMEOUT_VARIABLE, Server, api_key, timeout_s

_RETRIES = 4
_CONNECT_TIMEOUT_S = 10
_SENT_HEADERS = frozenset(
    {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
)
_TOO_LONG = re.compile(
    r"context.{0,20}(?:length|size|window|limit)|too (?:long|large|many tokens)|n_ctx"
    r"|maximum.{0,30}tokens|token.{0,20}exceed|exceed.{0,40}(?:context|tokens)",
    re.IGNORECASE,
)
_PADDING_WORDS = 64
_LONGEST_QUOTE, _SHORTEST_SECRET = 200, 8


class TooLongError(Exception):
    """The brief and its reply do not fit the model's context."""


class Completion(NamedTuple):
    text: str
    prompt_tokens: int | None
    ran_out_of_room: bool


class _StalledError(openai.OpenAIError):
    """Unlike the client's own timeout, this is not tried again."""


class _Connection(openai.DefaultHttpxClient):
    def send(self, request: Any, **options: Any) -> Any:
        """The client adds credentials from OPENAI_ variables, which are not for this server."""
        for name in set(request.headers) - _SENT_HEADERS:
            del request.headers[name]
        if api_key():
            request.headers["authorization"] = f"Bearer {api_key()}"
        try:
            return super().send(request, **options)
        except Exception as error:
            if type(error).__name__ == "ReadTimeout":
                raise _StalledError from error
            raise


class Chat:
    """Sends no temperature, seed or token limit: some server or other refuses each of them."""

    def __init__(self, server: Server, client: openai.OpenAI) -> None:
        self._server, self._client = server, client
        self._takes_schemas = True

    def ask(self, prompt: str, schema: dict[str, Any]) -> Completion:
        form = {"name": "reading", "strict": True, "schema": schema}
        with self._naming_failures():
            if self._takes_schemas:
                try:
                    return self._complete(
                        prompt, response_format={"type": "json_schema", "json_schema": form}
                    )
                except (openai.BadRequestError, openai.UnprocessableEntityError):
                    self._takes_schemas = False
            return self._complete(prompt)

    def has_room_after(self, prompt: str, prompt_tokens: int) -> bool:
        """Whether a longer prompt counts more tokens. On a server that cuts them, it does not."""
        with self._naming_failures():
            try:
                longer = self._complete(prompt + " end" * _PADDING_WORDS, max_tokens=1)
            except openai.BadRequestError:
                return False
        return (longer.prompt_tokens or 0) - prompt_tokens >= _PADDING_WORDS * 3 // 4

    def _complete(self, prompt: str, **options: Any) -> Completion:
        try:
            response = self._client.chat.completions.create(
                model=self._server.model, messages=[{"role": "user", "content": prompt}], **options
            )
            if refusal := getattr(response, "error", None):
                raise ReaderError(f"{self._server.url}: gave an error{_quoted(refusal)}. Check it.")
            choice, usage = response.choices[0], response.usage
            if choice.finish_reason == "content_filter":
                raise ReaderError(
                    f"{self._server.url}: its content filter stopped the reply. Use another."
                )
            text = _without_key(choice.message.content or "")
            tokens = int(usage.prompt_tokens or 0) if usage else None
            return Completion(text, tokens, choice.finish_reason == "length")
        except openai.APIStatusError as error:
            is_busy = error.status_code == 429 or "memory" in error.message.lower()
            if error.status_code == 413 or (_TOO_LONG.search(error.message) and not is_busy):
                raise TooLongError from None
            raise
        except (AttributeError, IndexError, TypeError, ValueError):
            raise ReaderError(
                f"{self._server.url}: does not answer as an OpenAI-compatible server. "
                "Check the address, which often ends in /v1."
            ) from None

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except openai.OpenAIError as error:
            raise ReaderError(f"{self._server.url}: {self._explain(error)}") from None

    def _explain(self, error: openai.OpenAIError) -> str:
        if isinstance(error, _StalledError):
            return (
                f"gave no answer in {timeout_s():g} s. Raise {TIMEOUT_VARIABLE} for a slow model."
            )
        if not isinstance(error, openai.APIStatusError):
            return "cannot be reached. Check the address, and that the server is running."
        remedies = {
            3: "Redirects are not followed: give --reader the final address.",
            401: f"Check {KEY_VARIABLE}.",
            403: f"Check {KEY_VARIABLE}.",
            404: f"Check the address, and that it has the model {self._server.model}.",
            429: "Wait, or check the account's quota.",
        }
        status = error.status_code
        remedy = remedies.get(status) or remedies.get(status // 100, "Check the server's log.")
        return f"answered {status}{_quoted(error.body)}. {remedy}"


@contextmanager
def connect(server: Server) -> Iterator[Chat]:
    """Nothing goes anywhere else: no redirect is followed, and no proxy serves this machine."""
    api_key()
    with openai.OpenAI(
        base_url=server.url,
        api_key="set for each request",
        max_retries=_RETRIES,
        timeout=openai.Timeout(timeout_s(), connect=_CONNECT_TIMEOUT_S),
        http_client=_Connection(follow_redirects=False, trust_env=not server.is_local),
    ) as client:
        yield Chat(server, client)


def _quoted(body: object) -> str:
    """What a server said of its failure, to follow the failure's name."""
    said = body.get("message", "") if isinstance(body, dict) else body or ""
    quote = " ".join(_without_key(str(said)).split())[:_LONGEST_QUOTE]
    return f" ({quote})" if quote else ""


def _without_key(text: str) -> str:
    """Some servers repeat what they were sent. A short key is a dummy, and may be any word."""
    return text.replace(api_key(), "[key]") if len(api_key()) >= _SHORTEST_SECRET else text
