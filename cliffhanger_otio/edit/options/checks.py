"""Refusing the value of an option, by its name on the command line."""

from numbers import Integral

from ...core.errors import InputError

LONGEST_CLIP_S = 120


def make_tuples(options: object, *names: str) -> None:
    """A lone string is one item, and not its characters."""
    for name in names:
        value = getattr(options, name)
        object.__setattr__(
            options, name, (value,) if isinstance(value, str | int) else tuple(value)
        )


def check_count(name: str, value: int | None, lowest: int, highest: int) -> None:
    check_range(name, value, lowest, highest)
    if value is not None and not isinstance(value, Integral):
        raise InputError(f"{name} is {value}. Give a whole number.")


def check_range(name: str, value: float | None, lowest: float, highest: float) -> None:
    if value is not None and not lowest <= value <= highest:
        shown = f"{value:g}" if isinstance(value, float) else value
        raise InputError(f"{name} is {shown}. Give a number from {lowest} to {highest}.")


def check_choice(name: str, value: str | None, choices: tuple[str | None, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} is {value!r}. Choose from {', '.join(filter(None, choices))}.")
