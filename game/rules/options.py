"""House rules: what a game declares, and the check of what a table or record asks for."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from game.rules.refusal import BadSetup, gettext_noop

Value: TypeAlias = str | int | bool | None
Options: TypeAlias = Mapping[str, Value]


@dataclass(frozen=True, slots=True)
class Option:
    """The first value is the default. Records rely on it, so it never changes."""

    name: str
    values: tuple[Value, ...]

    def accept(self, wanted: object) -> Value:
        for value in self.values:
            # The type matters, because 0 == False.
            if type(value) is type(wanted) and value == wanted:
                return value
        raise BadSetup(
            "unknown_value",
            gettext_noop("the option “%(option)s” cannot be %(value)s; choose from: %(values)s"),
            option=self.name,
            value=json.dumps(wanted, ensure_ascii=False)[:40],
            values=", ".join(json.dumps(value) for value in self.values),
        )


def complete(declared: Sequence[Option], wanted: Mapping[str, object]) -> dict[str, Value]:
    """Return a value for every declared option, or raise BadSetup."""
    if unknown := wanted.keys() - {option.name for option in declared}:
        raise BadSetup(
            "unknown_option",
            gettext_noop("this game has no option called “%(option)s”"),
            option=min(unknown)[:40],
        )
    return {
        option.name: option.accept(wanted.get(option.name, option.values[0])) for option in declared
    }
