"""The constant frame rate at which an NLE would count a file's frames."""

from fractions import Fraction

MAX_RATE = 240

_WHOLE = [Fraction(rate) for rate in (24, 25, 30, 48, 50, 60, 100, 120)]
_STANDARD = _WHOLE + [Fraction(rate * 1000, 1001) for rate in (24, 30, 48, 60, 120)]
_SAME = 0.0004  # Under half the distance from 24 to 23.976.


def edit_rate(average: Fraction | None, base: Fraction | None) -> Fraction:
    """Choose from a stream's average rate, and the base rate that its timestamps fall on."""
    average = average or base or Fraction(25)
    base = base or average
    standard_base = _standard(base)
    counts_fields = _near(base, 2 * average)
    if standard_base and standard_base <= 60 and base > average * 1.002 and not counts_fields:
        return standard_base  # A standard rate with frames left out.
    if standard := _standard(average):
        return standard
    if standard_base and abs(base / average - 1) < 0.02:
        return standard_base
    if (_near(base, average) or counts_fields) and _near(average, Fraction(round(average))):
        return Fraction(round(average))  # Constant, at an unusual rate.
    return next((rate for rate in _WHOLE if rate >= average * 0.98), _WHOLE[-1])


def _standard(rate: Fraction) -> Fraction | None:
    return next((standard for standard in _STANDARD if _near(rate, standard)), None)


def _near(rate: Fraction, other: Fraction) -> bool:
    return abs(rate - other) <= other * _SAME
