"""The games, as pure functions behind one interface. Standard library only."""

from game.rules.doudizhu.rules import DouDizhu
from game.rules.interface import AnyRules
from game.rules.refusal import Refusal, gettext_noop

GAMES: dict[str, AnyRules] = {rules.name: rules for rules in [DouDizhu()]}


def rules_for(game: str) -> AnyRules:
    if game not in GAMES:
        raise Refusal(
            "unknown_game",
            gettext_noop("there is no game called “%(game)s”; choose from: %(games)s"),
            game=game[:40],
            games=", ".join(GAMES),
        )
    return GAMES[game]
