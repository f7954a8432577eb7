"""Ranks the players by points, and then by each tie-break."""

from dataclasses import dataclass

from tournaments.history import History
from tournaments.scoring.board_games import score_board_games
from tournaments.scoring.card_games import score_card_games
from tournaments.scoring.score_card import ScoreCard, TieBreakKind


@dataclass(frozen=True, slots=True)
class Standing:
    place: int
    card: ScoreCard
    decided_by: TieBreakKind | None = None
    """The tie-break that puts the player below the one above, who has the same points."""


def compute_standings(history: History) -> list[Standing]:
    """Return the standings, best first. Players level on everything share a place."""
    cards = score_board_games(history) if history.is_board_game else score_card_games(history)
    keys = {
        card.player: (not player.removed, card.points, *(each.value for each in card.tiebreaks))
        for player, card in zip(history.players, cards, strict=True)
    }
    standings: list[Standing] = []
    for card in sorted(cards, key=lambda card: keys[card.player], reverse=True):
        place, decided_by = len(standings) + 1, None
        if standings and keys[(above := standings[-1]).card.player][:2] == keys[card.player][:2]:
            pairs = zip(above.card.tiebreaks, card.tiebreaks, strict=True)
            decided_by = next((own.kind for other, own in pairs if other.value != own.value), None)
            place = place if decided_by else above.place
        standings.append(Standing(place, card, decided_by))
    return standings
