"""House rules: what a game declares, and the check of what a table or record asks for."""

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
    """The first choice is the default. Records rely on it, so it never changes."""

    name: str
    label: str
    choices: Mapping[Value, str]
    """Each value with its label."""
    takes_any_number: bool = False

    def accept(self, wanted: object) -> Value:
        if self.takes_any_number and type(wanted) is int and 0 < wanted <= MAX_OPTION_NUMBER:
            return wanted
        for value in self.choices:
            # The type matters, because 0 == False.
            if type(value) is type(wanted) and value == wanted:
                return value
        allowed = [json.dumps(value) for value in self.choices]
        if self.takes_any_number:
            allowed[1:] = [f"1…{MAX_OPTION_NUMBER}"]
        raise BadSetup(
            "unknown_value",
            gettext_noop("the option “%(option)s” cannot be %(value)s; choose from: %(values)s"),
            option=self.name,
            value="[…]"
            if isinstance(wanted, list | dict)
            else json.dumps(wanted, ensure_ascii=False)[:40],
            values=", ".join(allowed),
        )

    @property
    def default(self) -> Value:
        return next(iter(self.choices))


@dataclass(frozen=True, slots=True)
class Preset:
    """A way in which people really play. A game's first preset is its defaults."""

    label: str
    options: Options


def boolean_option(name: str, label: str, default: bool = False) -> Option:
    labels = {False: gettext_noop("No"), True: gettext_noop("Yes")}
    return Option(name, label, {value: labels[value] for value in (default, not default)})


def resolve_options(declared: Sequence[Option], wanted: Mapping[str, object]) -> dict[str, Value]:
    """Return a value for every declared option, or raise BadSetup."""
    if unknown := wanted.keys() - {option.name for option in declared}:
        raise BadSetup(
            "unknown_option",
            gettext_noop("this game has no option called “%(option)s”"),
            option=min(unknown)[:40],
        )
    return {
        option.name: option.accept(wanted.get(option.name, option.default)) for option in declared
    }
