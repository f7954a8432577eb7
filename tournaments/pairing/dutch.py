"""Describes the players to py4swiss, and reads its pairing. Its White is our first mover."""

from collections.abc import Mapping, Sequence

from py4swiss.engines import DutchEngine
from py4swiss.engines.common import PairingError
from py4swiss.trf import ParsedTrf
from py4swiss.trf.codes import PlayerCode
from py4swiss.trf.results import ColorToken, ResultToken, RoundResult
from py4swiss.trf.sections import PlayerSection, XSection

from tournaments.history import PlayerId, Seating
from tournaments.scoring.score_card import Outcome, RoundScore, ScoreCard

MAX_PLAYERS = 160
ENDLESS = 99
"""The number of rounds that the engine is told. In a last round it would bend the colour rules."""
RESULTS: Mapping[Outcome, ResultToken] = {
    "win": ResultToken.WIN,
    "draw": ResultToken.DRAW,
    "loss": ResultToken.LOSS,
    "void": ResultToken.LOSS,
    "forfeit_win": ResultToken.FORFEIT_WIN,
    "absent": ResultToken.FORFEIT_LOSS,
    "bye": ResultToken.PAIRING_ALLOCATED_BYE,
    "missed": ResultToken.ZERO_POINT_BYE,
}


class DutchPairer:
    def __init__(self, cards: Sequence[ScoreCard]) -> None:
        """Take every player's card, in the order of their pairing numbers."""
        self._ids = dict(enumerate((card.player for card in cards), 1))
        self._numbers = {player: number for number, player in self._ids.items()}
        self._sections = [self._describe_player(card) for card in cards]

    def pair(self, cards: Sequence[ScoreCard]) -> list[Seating] | None:
        """Pair these players among themselves, or return None if the rules do not allow it."""
        left_out = self._ids.keys() - {self._numbers[card.player] for card in cards}
        # FIDE lets two meet again after a forfeit, and we do not.
        forfeits = {
            (self._numbers[card.player], self._get_number(score.opponent))
            for card in cards
            for score in card.rounds
            if score.outcome == "absent"
        }
        rules = XSection(number_of_rounds=ENDLESS, zeroed_ids=left_out, forbidden_pairs=forfeits)
        report = ParsedTrf(player_sections=self._sections, x_section=rules)
        try:
            pairings = DutchEngine.generate_pairings(report)
        except PairingError:
            return None
        return [tuple(self._ids[n] for n in (each.white, each.black) if n) for each in pairings]

    def _describe_player(self, card: ScoreCard) -> PlayerSection:
        return PlayerSection(
            code=PlayerCode.PLAYER,
            starting_number=self._numbers[card.player],
            rank=self._numbers[card.player],
            points_times_ten=round(10 * card.points),
            results=[self._describe_round(score) for score in card.rounds],
        )

    def _describe_round(self, score: RoundScore) -> RoundResult:
        color = ColorToken.BLACK if score.seat else ColorToken.WHITE
        if not (opponent := self._get_number(score.opponent)):
            color = ColorToken.BYE_OR_NOT_PAIRED
        return RoundResult(id=opponent, color=color, result=RESULTS[score.outcome])

    def _get_number(self, player: PlayerId | None) -> int:
        return 0 if player is None else self._numbers[player]
