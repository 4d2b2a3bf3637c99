"""Checks of the numbers that users give."""

import operator

from treefind.errors import ParameterError


def whole_number(flag: str, value: object, least: int, most: int) -> int:
    """`value`, if it is an integer in this range."""
    if not hasattr(value, "__index__") or not least <= operator.index(value) <= most:
        raise ParameterError(f"{flag} must be a whole number from {least} to {most}, not {value!r}")
    return operator.index(value)


def check_seed(seed: int) -> int:
    return whole_number("--seed", seed, 0, 2**64 - 1)


def check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise ParameterError(f"--alpha must be above 0 and below 1, not {alpha}")
