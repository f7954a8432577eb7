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


class MatchLedger:
    """Locks the users' balances and collects their entries. Nothing is written before `save`."""

    def __init__(self, users: Iterable[int]) -> None:
        self._rules = SiteRules.current()
        self._balances = ledger.lock_balances(users)
        self.win_rewards = rewards.get_win_rewards(self._rules, site_date())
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
        if self._rules.timeouts_penalty and not LedgerEntry.objects.filter(cause=cause).exists():
            self._add_entry(match, seat, Reason.TIMEOUTS, -self._rules.timeouts_penalty)

    def charge_loss_on_time(self, match: MatchState) -> None:
        """Record a loss on time, and penalise it if it is a repeat."""
        seat = match.ending.seat if match.ending else None
        if seat is not None and self._add_incident(match, seat, Incident.Kind.LOSS_ON_TIME):
            self.charge_timeouts(match, seat)

    def save(self) -> None:
        ledger.post_entries(self._entries, self._balances)
        sql.insert_objects(self._incidents)

    def _add_incident(self, match: MatchState, seat: Seat, kind: str) -> bool:
        """Record an incident, and tell whether it is a repeat."""
        balance = self._get_balance(match, seat)
        incident = Incident(user_id=balance.pk, match=match.id, kind=kind, at=timezone.now())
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
