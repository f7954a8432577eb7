"""Minimax over a card ending, with a null window and a table of bounds."""

from dataclasses import dataclass, field

from game.bots.endings.model import LOST, Model, Position

_MAX_STORED = 300_000
"""The table is emptied when it holds this many positions."""
_UNKNOWN = (LOST, 1_000_000)


@dataclass(slots=True)
class Search:
    model: Model
    choosers: frozenset[int]
    """The seats that play to win. Every other seat does its worst, even a partner."""
    is_partner_patient: bool = False
    """Whether a partner that is not a chooser at least lets the chooser's plays stand."""
    runs_only: bool = False
    """Whether to give up any line in which another seat can play, which is quick at any size."""
    reuses_pool: bool = False
    """Whether a card played from the pool stays in it. That helps only the other seats, so a win is
    still sure, and far fewer positions differ."""
    _bounds: dict[Position, tuple[int, int]] = field(default_factory=dict)

    def find_bound(self, position: Position, target: int) -> int:
        """Return a lower bound of the score if that reaches `target`, or else an upper bound."""
        model = self.model
        if 0 in position.counts:
            return model.score_win(position) if position.counts.index(0) in model.side else LOST
        low, high = self._bounds.get(position, _UNKNOWN)
        if low >= target:
            return low
        if high < target:
            return high
        model.spend(1)
        if target > LOST + 1 and (most := model.get_max_score(position)) < target:
            return most
        if position.turn in self.choosers:
            bound = self._maximise(position, target)
        else:
            bound = self._minimise(position, target)
        if len(self._bounds) >= _MAX_STORED:
            self._bounds.clear()
            model.forget()
        self._bounds[position] = (bound, high) if bound >= target else (low, bound)
        return bound

    def _maximise(self, position: Position, target: int) -> int:
        best = LOST
        for _, after in self.model.list_moves(position):
            best = max(best, self.find_bound(after, target))
            if best >= target:
                break
        return best

    def _minimise(self, position: Position, target: int) -> int:
        model, is_partner = self.model, position.turn in self.model.side
        if not is_partner or position.counts[position.turn] > 1:
            is_waiting = is_partner and self.is_partner_patient and position.leader in self.choosers
            if is_waiting and (passed := model.apply_pass(position)):
                return self.find_bound(passed, target)
            if self.runs_only:
                passed = model.apply_pass(position)
                if passed is None or model.can_play(position):
                    return LOST
                return self.find_bound(passed, target)
        worst = _UNKNOWN[1]
        for _, after in model.list_moves(position):
            if self.reuses_pool:
                after = after._replace(pool=position.pool)
            worst = min(worst, self.find_bound(after, target))
            if worst < target:
                break
        return worst
