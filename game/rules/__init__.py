"""The rules of each game, as pure functions behind one interface. Standard library only."""

from game.rules.bigtwo.rules import BigTwo
from game.rules.doudizhu.rules import DouDizhu
from game.rules.gomoku.rules import Gomoku
from game.rules.interface import AnyRules
from game.rules.refusal import Refusal, gettext_noop
from game.rules.wuhu.rules import Wuhu

_ALL: list[AnyRules] = [DouDizhu(), BigTwo(), Gomoku(), Wuhu()]
GAMES = {rules.name: rules for rules in _ALL}


def get_rules(game: str) -> AnyRules:
    if game not in GAMES:
        raise Refusal(
            "unknown_game",
            gettext_noop("there is no game called “%(game)s”; choose from: %(games)s"),
            game=game[:40],
            games=", ".join(GAMES),
        )
    return GAMES[game]
