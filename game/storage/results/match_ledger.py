"""Builds the ledger entries for a match's stakes, rewards and penalties."""

from collections.abc import Iterable
from uuid import UUID

from django.utils import timezone

from accounts import sql
from accounts.models import Balance, Incident, LedgerEntry, SiteRules
from accounts.points import ledger, penalties, rewards
from accounts.points.ledger import Reason
from accounts.site_time import site_date
from game.rules.interface import Seat
from game.tables.state import MatchState, TableState

_RULES = ("first_win_reward", "streak_reward", "streak_length", "timeouts_penalty")
_SELECT_RULES = sql.Statement(f"SELECT {', '.join(_RULES)} FROM accounts_siterules")
_SELECT_CAUSE = "SELECT 1 FROM accounts_ledgerentry WHERE cause = %s"


class MatchLedger:
    """Locks the users' balances, and collects their entries for `build_writes`."""

    def __init__(self, users: Iterable[int]) -> None:
        balances, rules = sql.run_together(sql.build_lock(Balance, users), _SELECT_RULES)
        self._balances = {each.pk: each for each in sql.build_objects(Balance, balances)}
        self._rules = SiteRules(**dict(zip(_RULES, rules[0], strict=True)) if rules else {})
        self.locked_at = timezone.now()
        """The time of these settlements. Read under the locks, it follows each player's order."""
        self.win_rewards = rewards.get_win_rewards(self._rules, site_date(self.locked_at))
        self._entries: list[LedgerEntry] = []
        self._incidents: list[Incident] = []

    def pay_scores(self, table: TableState, match: MatchState) -> None:
        for seat, score in enumerate(match.scores or ()):
            self._add_entry(match, seat, Reason.MATCH, score * table.terms.stake)
        for seat, score in enumerate(match.scores or ()):
            if not match.players[seat].is_computer:
                won = score > 0 and not table.get_player(seat).left
                balance, match_id = self._get_balance(match, seat), UUID(match.id)
                self._entries += rewards.apply_result(balance, match_id, won, self.win_rewards)

    def charge_leaving(self, match: MatchState, seat: Seat, penalty: int) -> None:
        self._add_incident(match, seat, Incident.Kind.OFFENCE)
        if penalty:
            self._add_entry(match, seat, Reason.LEAVE, -penalty)

    def charge_timeouts(self, match: MatchState, seat: Seat) -> None:
        """Record an offence. The penalty is charged at most once a match."""
        self._add_incident(match, seat, Incident.Kind.OFFENCE)
        cause = _build_cause(match, seat, Reason.TIMEOUTS)
        if self._rules.timeouts_penalty and not sql.fetch_rows(_SELECT_CAUSE, cause):
            self._add_entry(match, seat, Reason.TIMEOUTS, -self._rules.timeouts_penalty)

    def charge_loss_on_time(self, match: MatchState) -> None:
        """Record a loss on time, and penalise it if it is a repeat."""
        seat = match.ending.seat if match.ending else None
        if seat is not None and self._add_incident(match, seat, Incident.Kind.LOSS_ON_TIME):
            self.charge_timeouts(match, seat)

    def build_writes(self) -> list[sql.Statement]:
        postings = ledger.apply_entries(self._entries, self._balances)
        return postings + sql.build_insert(Incident, self._incidents)

    def _add_incident(self, match: MatchState, seat: Seat, kind: str) -> bool:
        """Record an incident, and tell whether it is a repeat."""
        balance = self._get_balance(match, seat)
        incident = Incident(user_id=balance.pk, match=match.id, kind=kind, at=self.locked_at)
        self._incidents.append(incident)
        return penalties.apply_incident(balance, incident)

    def _get_balance(self, match: MatchState, seat: Seat) -> Balance:
        return self._balances[match.players[seat].user or 0]

    def _add_entry(self, match: MatchState, seat: Seat, reason: str, amount: int) -> None:
        user, cause = match.players[seat].user, _build_cause(match, seat, reason)
        entry = LedgerEntry(user_id=user, amount=amount, reason=reason, match=match.id, cause=cause)
        self._entries.append(entry)


def _build_cause(match: MatchState, seat: Seat, reason: str) -> str:
    return f"{reason}:{match.id}:{seat}"
