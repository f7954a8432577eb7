"""The errors of the rules, tables and records, which cannot use Django to translate them."""


def gettext_noop(message: str) -> str:
    """Mark a message for the catalogue; `makemessages` looks for this name."""
    return message


class Refusal(Exception):
    """A stable `code`, and a message still to be translated: a `template` and its `values`."""

    def __init__(self, code: str, template: str, /, **values: str | int) -> None:
        super().__init__(template % values)
        self.code = code
        self.template = template
        self.values = values


class IllegalMove(Refusal):
    """A move that cannot be read, or cannot be played now."""


class BadSetup(Refusal):
    """Options or a starting position that no match can have."""


def match_over() -> IllegalMove:
    return IllegalMove("match_over", gettext_noop("the match is over"))


def no_foul() -> IllegalMove:
    return IllegalMove("no_foul", gettext_noop("the “ending” is a foul, but the last move is none"))


def must_lead() -> IllegalMove:
    return IllegalMove("must_lead", gettext_noop("the leader may not pass"))
