"""Game options (house rules): their declaration and validation."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from game.rules.refusal import BadSetup, gettext_noop

Value: TypeAlias = str | int | bool | None
Options: TypeAlias = Mapping[str, Value]

MAX_OPTION_NUMBER = 1_000_000


@dataclass(frozen=True, slots=True)
class Option:
    """One option of a game. Its first choice is the default.

    Never change a default: records that omit the option depend on it.
    """

    name: str
    label: str
    choices: Mapping[Value, str]
    """Each value with its label."""
    takes_any_number: bool = False

    def validate(self, requested: object) -> Value:
        if self.takes_any_number and type(requested) is int and 0 < requested <= MAX_OPTION_NUMBER:
            return requested
        for value in self.choices:
            # The type matters, because 0 == False.
            if type(value) is type(requested) and value == requested:
                return value
        allowed = [json.dumps(value) for value in self.choices]
        if self.takes_any_number:
            allowed[1:] = [f"1…{MAX_OPTION_NUMBER}"]
        is_nested = isinstance(requested, list | dict)
        raise BadSetup(
            "unknown_value",
            gettext_noop("the option “%(option)s” cannot be %(value)s; choose from: %(values)s"),
            option=self.name,
            value="[…]" if is_nested else json.dumps(requested, ensure_ascii=False)[:40],
            values=", ".join(allowed),
        )

    @property
    def default(self) -> Value:
        return next(iter(self.choices))


@dataclass(frozen=True, slots=True)
class Preset:
    """A named set of option values. A game's first preset is its defaults."""

    label: str
    options: Options


def boolean_option(name: str, label: str, default: bool = False) -> Option:
    labels = {False: gettext_noop("No"), True: gettext_noop("Yes")}
    return Option(name, label, {value: labels[value] for value in (default, not default)})


def resolve_options(options: Sequence[Option], requested: Mapping[str, object]) -> dict[str, Value]:
    """Validate the requested values and fill in the defaults, or raise BadSetup."""
    if unknown := requested.keys() - {option.name for option in options}:
        message = gettext_noop("this game has no option called “%(option)s”")
        raise BadSetup("unknown_option", message, option=min(unknown)[:40])
    return {
        option.name: option.validate(requested.get(option.name, option.default))
        for option in options
    }
