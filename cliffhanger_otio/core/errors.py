"""The failures that a user can put right."""


class CliffhangerError(Exception):
    """An expected failure. Its one line names the file, the cause and the remedy."""


class InputError(CliffhangerError):
    """An input file or a setting cannot be used."""


class OutputError(CliffhangerError):
    """An output cannot be written."""


class ModelError(CliffhangerError):
    """A model or an encoder cannot be fetched or loaded."""


class UnreadableError(ValueError):
    """What is wrong with some text, for the caller to put after where it came from."""


class ReaderError(CliffhangerError):
    """The language model that was asked to read an episode did not."""
