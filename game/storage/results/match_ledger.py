"""What a match's events earn and cost its players."""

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
    """Holds the users' balances locked. Nothing is written before `close`."""

    def __init__(self, users: Iterable[int]) -> None:
        self.rules = SiteRules.current()
        self._balances = ledger.lock_balances(users)
        self.win_rewards = rewards.get_win_rewards(self.rules, site_date())
        self._entries: list[LedgerEntry] = []
        self._incidents: list[Incident] = []

    def pay_scores(self, table: TableState, match: MatchState) -> None:
        for seat, score in enumerate(match.scores or ()):
            self._enter(match, seat, Reason.MATCH, score * table.terms.stake)
        for seat, score in enumerate(match.scores or ()):
            if not match.players[seat].is_computer:
                won, balance = (
                    score > 0 and not table.seated_players[seat].left,
                    self._of(match, seat),
                )
                self._entries += rewards.apply_result(
                    balance, UUID(match.id), won, self.win_rewards
                )

    def charge_leaving(self, match: MatchState, seat: Seat, penalty: int) -> None:
        self._note(match, seat, Incident.Kind.OFFENCE)
        if penalty:
            self._enter(match, seat, Reason.LEAVE, -penalty)

    def charge_timeouts(self, match: MatchState, seat: Seat) -> None:
        """The points are taken once a match, however often the computer has to step in."""
        self._note(match, seat, Incident.Kind.OFFENCE)
        cause = _cause(match, seat, Reason.TIMEOUTS)
        if self.rules.timeouts_penalty and not LedgerEntry.objects.filter(cause=cause).exists():
            self._enter(match, seat, Reason.TIMEOUTS, -self.rules.timeouts_penalty)

    def charge_loss_on_time(self, match: MatchState) -> None:
        seat = match.ending.seat if match.ending else None
        if seat is not None and self._note(match, seat, Incident.Kind.LOSS_ON_TIME):
            self.charge_timeouts(match, seat)

    def close(self) -> None:
        ledger.post_entries(self._entries, self._balances)
        sql.insert_objects(self._incidents)

    def _note(self, match: MatchState, seat: Seat, kind: str) -> bool:
        """Record an incident, and tell whether it is a repeat."""
        balance = self._of(match, seat)
        incident = Incident(user_id=balance.pk, match=match.id, kind=kind, at=timezone.now())
        self._incidents.append(incident)
        return penalties.apply_incident(balance, incident)

    def _of(self, match: MatchState, seat: Seat) -> Balance:
        return self._balances[match.players[seat].user or 0]

    def _enter(self, match: MatchState, seat: Seat, reason: str, amount: int) -> None:
        self._entries.append(
            LedgerEntry(
                user_id=match.players[seat].user,
                amount=amount,
                reason=reason,
                match=match.id,
                cause=_cause(match, seat, reason),
            )
        )


def _cause(match: MatchState, seat: Seat, reason: str) -> str:
    return f"{reason}:{match.id}:{seat}"
