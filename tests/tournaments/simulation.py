"""Plays seeded tournaments without a database, with entries, withdrawals and absences."""

import random
from dataclasses import replace

from tournaments.history import History, Player, TableResult
from tournaments.pairing.next_round import pair_next_round


def build_history(format_name, players, *rounds, seats=2, is_board_game=True):
    """Players are numbered from 1. A round is a list of `table(...)`."""
    numbered = tuple(
        tuple(replace(each, round=r, number=n) for n, each in enumerate(tables, 1))
        for r, tables in enumerate(rounds, 1)
    )
    field = tuple(Player(number) for number in range(1, players + 1))
    return History(format_name, is_board_game, seats, field, numbered)


def table(players, *deals, absent=(), done=True):
    totals = tuple(map(sum, zip(*filter(None, deals), strict=True))) if done else ()
    return TableResult(0, 0, tuple(players), done, totals or None, deals, frozenset(absent))


def simulate(history, rounds, seed, churn=0.1):
    """Yield the history before each round, and that round's tables. None ends the event."""
    rng = random.Random(seed)
    for number in range(1, rounds + 1):
        seatings = pair_next_round(history) if len(history.active_ids) > 1 else None
        yield history, seatings
        if seatings is None:
            return
        played = [_play(history, players, rng, churn) for players in seatings]
        tables = tuple(replace(t, round=number, number=n) for n, t in enumerate(played, 1))
        players = [
            replace(player, active=not player.active) if rng.random() < churn else player
            for player in history.players
        ]
        if history.format != "round_robin" and rng.random() < 3 * churn:
            players.insert(rng.randrange(len(players)), Player(len(players) + 1))
        history = replace(history, players=tuple(players), rounds=(*history.rounds, tables))


def _play(history, players, rng, churn):
    if len(players) == 1:
        return table(players)
    people = [(seat, player) for seat, player in enumerate(players) if player]
    absent = [s for s, p in people if p not in history.active_ids or rng.random() < churn]
    if history.is_board_game:
        result = None if rng.random() < churn / 3 else rng.choice([(1, -1), (-1, 1), (0, 0)])
        return table(players, absent=absent) if absent else table(players, result)
    deals = []
    for _ in range(3):
        scores = [rng.randint(-2, 2) for _ in players[1:]]
        deals.append(None if rng.random() < churn / 3 else (-sum(scores), *scores))
    return table(players, *deals, absent=absent)
