"""Small random endings, and a slow solver for them that uses nothing but the rules."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import permutations

from game.arena.openings import SeededRandom
from game.rules import GAMES
from game.rules.cards import DECK, SUITED, sort_cards
from game.rules.refusal import IllegalMove
from tests.support.matches import random_options


class Ending:
    """A deal cut down to a few cards, after a few random moves."""

    def __init__(self, game, seed, own=5, others=2):
        self.game, self.rules, rng = game, GAMES[game], SeededRandom(seed)
        options = {**random_options(game, rng), **({"cap": None} if game == "doudizhu" else {})}
        start = self.rules.start(options, self.rules.deal(options, rng))
        seats, deck = len(start.hands), DECK if game == "doudizhu" else SUITED
        self.seat = rng.randrange(seats)
        # Few ranks make pairs and bombs likely, and many make straights so.
        low = rng.randrange(1, len(deck) - 15)
        left = rng.shuffled(deck[low : low + rng.choice([16, 20, 40])])
        sizes = [
            rng.randint(2, own) if s == self.seat else rng.randint(1, others) for s in range(seats)
        ]
        hands = tuple(sort_cards(left.pop() for _ in range(size)) for size in sizes)
        self.undealt = left[:1] if seats == 2 else []
        played = tuple(card for card in deck if card not in sum(hands, tuple(self.undealt)))
        start = replace(start, hands=hands, played=played, turn=rng.randrange(seats))
        earlier = [0, *rng.choices(range(seats), k=rng.randrange(5))]
        self.history = [(seat, "3d 3c") for seat in earlier]
        if game == "doudizhu":
            kitty, shown = (played[0], played[1], rng.choice([played[2], *hands[0]])), seed % 9 == 0
            plays = tuple(map(earlier.count, range(seats)))
            wild = None if start.wild is None else (low + 6) // 4
            start = replace(start, stage="playing", bid=1, bidder=0, kitty=kitty, shown=shown)
            self.start = replace(start, plays_made=plays, wild=wild)
        else:
            self.start = replace(start, opening_card=None, has_played=frozenset(earlier))
        self.state, self.moves = self.start, []
        while self.rules.turn(self.state) not in (self.seat, None):
            move = rng.choice(list(self.rules.legal_moves(self.state)))
            self.moves.append(move)
            self.history.append((self.state.turn, str(move)))
            self.state = self.rules.play(self.state, move)

    def is_ally(self, seat):
        return seat == self.seat or (self.game == "doudizhu" and 0 not in (seat, self.seat))

    def list_deals(self):
        """Return each state that gives the same view after the same moves."""
        view, start, found = self.rules.view(self.state, self.seat), self.start, set()
        others = [seat for seat in range(len(start.hands)) if seat != self.seat]
        kept = {*start.hands[self.seat], *view.played, *getattr(start, "kitty", ())}
        hidden = [card for seat in others for card in start.hands[seat] if card not in kept]
        for order in map(list, permutations(hidden + self.undealt)):
            hands = (sort_cards(c if c in kept else order.pop() for c in h) for h in start.hands)
            found.add(tuple(hands))
        deals = []
        for hands in sorted(found):
            with suppress(IllegalMove):
                state = replace(start, hands=hands)
                for move in self.moves:
                    state = self.rules.play(state, move)
                if self.rules.view(state, self.seat) == view:
                    deals.append(state)
        return deals

    def score_sure_wins(self, is_partner_patient):
        """Return the points that each move is sure to win, if it is sure to."""

        @cache
        def solve(states):
            first = next(iter(states))
            if self.rules.turn(first) is None:
                return min(map(self.get_winnings, states))
            outcomes = defaultdict(set)
            for state in states:
                for move in self._list_moves(state, is_partner_patient):
                    outcomes[self.describe(move)].add(self.rules.play(state, move))
            scores = (solve(frozenset(after)) for after in outcomes.values())
            if first.turn == self.seat:
                return max(scores)
            worst = float("inf")
            while worst and (score := next(scores, None)) is not None:
                worst = min(worst, score)
            return worst

        deals = self.list_deals()
        scores = {
            self.describe(move): solve(frozenset(self.rules.play(deal, move) for deal in deals))
            for move in self.rules.legal_moves(self.state)
        }
        return {move: score for move, score in scores.items() if score}

    def wins_open(self, state):
        if self.rules.turn(state) is None:
            return self.get_winnings(state) > 0
        results = (self.wins_open(self.rules.play(state, m)) for m in self.rules.legal_moves(state))
        return any(results) if self.is_ally(state.turn) else all(results)

    def get_winnings(self, state):
        return self.rules.scores(state)[self.seat] if self.is_ally(state.hands.index(())) else 0

    def describe(self, move):
        """Return what the move tells the other seats. In Dou Dizhu, suits tell nothing."""
        if self.game == "bigtwo" or str(move) == "pass":
            return str(move)
        return (*(card[0] for card in move.cards), move.as_declared().ranks)

    def _list_moves(self, state, is_partner_patient):
        moves = list(self.rules.legal_moves(state))
        if state.turn == self.seat or not self.is_ally(state.turn):
            return moves
        if len(state.hands[state.turn]) == 1:
            return moves[-1:]
        return (
            moves[:1]
            if is_partner_patient and state.lead and state.lead.seat == self.seat
            else moves
        )


def list_endings(game, seeds, **sizes):
    endings = (Ending(game, seed, **sizes) for seed in seeds)
    return [ending for ending in endings if ending.rules.turn(ending.state) is not None]
