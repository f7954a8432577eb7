"""Copying tables' results, and what follows: the end of a round, the places and the rewards.

Results are copied from the tables and never added up, so doing it twice changes nothing.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts import sql
from accounts.models import LedgerEntry
from accounts.points import ledger
from game import selectors, services
from tournaments.models import Pairing, Participant, Tournament
from tournaments.overview import load_history
from tournaments.scoring.standings import compute_standings
from tournaments.services import notifications
from tournaments.services.guards import lock_tournament, save_change

MISSED_ROUNDS_TO_WITHDRAW = 2

Phase = Tournament.Phase


def collect_results(pairings: QuerySet[Pairing]) -> None:
    """Bring these pairings up to date with their tables. It takes a lock only if one is behind."""
    behind = _read_tables(pairings)
    for tournament_id in {pairing.tournament_id for pairing in behind}:
        with lock_tournament(tournament_id) as locked:
            if store_results(locked, [pairing.pk for pairing in behind]):
                save_change(locked)


def store_results(locked: Tournament, pairing_ids: Collection[int]) -> bool:
    """Copy the tables' results, and go on from there. Return whether anything changed."""
    changed = _read_tables(locked.pairings.filter(pk__in=pairing_ids))
    for pairing in changed:
        pairing.save()
    if changed and locked.is_finished:
        award_places(locked)
    elif changed:
        end_round_if_done(locked)
    return bool(changed)


def end_round_if_done(locked: Tournament) -> None:
    if locked.phase != Phase.PLAYING or locked.pairings.filter(done=False).exists():
        return
    played = locked.pairings.exclude(table=None)
    if locked.is_duplicate:
        tables = played.filter(round=locked.round).values_list("table", flat=True)
        services.release_records(list(tables))
    notifications.end_call_to_tables(locked)
    if locked.ending or locked.round >= locked.rounds:
        finish(locked)
        return
    _withdraw_absentees(locked, played.filter(round__gt=locked.round - MISSED_ROUNDS_TO_WITHDRAW))
    locked.phase = Phase.BREAK
    schedule_next_round(locked)
    if locked.next_round_at is None:
        notifications.remind_organiser(locked)


def schedule_next_round(locked: Tournament) -> None:
    """Set or clear the time at which the next round starts by itself."""
    locked.next_round_at = None
    if locked.phase == Phase.BREAK and locked.break_seconds is not None and not locked.paused:
        locked.next_round_at = timezone.now() + timedelta(seconds=locked.break_seconds)


def finish(locked: Tournament) -> None:
    locked.phase, locked.finished_at, locked.next_round_at = Phase.FINISHED, timezone.now(), None
    award_places(locked)
    notifications.announce_end(locked)


def award_places(locked: Tournament) -> None:
    """Store a finished tournament's places, and pay or take back what each is owed.

    Each player's `reward` holds what they have been paid, so a corrected result moves only the
    difference. Players who share a place each get its reward. A deleted account keeps its place,
    but is paid nothing more.
    """
    if locked.is_cancelled or not locked.round:
        return
    standings = compute_standings(load_history(locked))
    # Someone who never came has no place, however few the others were.
    places = {each.card.player: each.place for each in standings if each.card.has_taken_part}
    changed, entries = [], []
    for participant in locked.participants.select_related("user"):
        place = None if participant.is_removed else places.get(participant.pk)
        reward = locked.rewards.get(place or 0, 0)
        if participant.user.is_deleted:
            reward = min(reward, participant.reward)
        if reward != participant.reward:
            entries.append(_build_entry(locked, participant, reward - participant.reward))
        if (place, reward) != (participant.place, participant.reward):
            participant.place, participant.reward = place, reward
            changed.append(participant)
    sql.update_objects(changed, "place", "reward")
    if entries:
        ledger.post_entries(entries, ledger.lock_balances(e.user_id for e in entries if e.user_id))


def _read_tables(pairings: QuerySet[Pairing]) -> list[Pairing]:
    """Return the pairings that differ from their tables, updated but not saved."""
    by_table = {pairing.table_id: pairing for pairing in pairings if pairing.table_id}
    changed = []
    for table_id, progress in (selectors.get_table_progress(by_table) if by_table else {}).items():
        pairing = by_table[table_id]
        before = pairing.done, pairing.matches, pairing.deal_scores, pairing.absent
        _drop_voided_corrections(pairing, progress)
        pairing.done = progress.is_over
        pairing.matches = [match.id for match in progress.matches]
        pairing.deal_scores = [None if m.is_void else list(m.scores) for m in progress.matches]
        pairing.absent = list(progress.absent)
        if before != (pairing.done, pairing.matches, pairing.deal_scores, pairing.absent):
            changed.append(pairing)
    return changed


def _drop_voided_corrections(pairing: Pairing, progress: selectors.TableProgress) -> None:
    """Drop the corrections that would hide a match's void. The organiser may correct it again."""
    for deal, scores in enumerate(pairing.deal_scores):
        if scores and progress.matches[deal].is_void:
            pairing.corrected_scores = None
            pairing.corrected_deals.pop(str(deal), None)


def _withdraw_absentees(locked: Tournament, last_rounds: Iterable[Pairing]) -> None:
    results = (pairing.to_result() for pairing in last_rounds)
    missed = Counter(p for each in results for seat, p in each.list_people() if seat in each.absent)
    gone = [player for player, count in missed.items() if count >= MISSED_ROUNDS_TO_WITHDRAW]
    active = locked.participants.filter(pk__in=gone, status=Participant.Status.ACTIVE)
    active.update(status=Participant.Status.ABSENT)


def _build_entry(locked: Tournament, participant: Participant, amount: int) -> LedgerEntry:
    return LedgerEntry(
        user_id=participant.user_id,
        amount=amount,
        reason=LedgerEntry.Reason.TOURNAMENT,
        cause=f"tournament:{participant.pk}:{locked.version}",
    )
