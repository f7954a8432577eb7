"""Argument types for argparse, which quotes their names in its errors: “invalid count value”."""

from argparse import ArgumentTypeError

MAX_SECONDS = 3600


def seconds(text: str) -> float:
    if not 0 < (number := float(text)) <= MAX_SECONDS:
        raise ArgumentTypeError(f"must be more than 0 and at most {MAX_SECONDS}")
    return number


def count(text: str) -> int:
    if (number := int(text)) < 1:
        raise ArgumentTypeError("must be 1 or more")
    return number
