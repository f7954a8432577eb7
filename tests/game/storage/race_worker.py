"""What each process of `test_races` runs. All of them try to store the same changes at once."""

import random
import sys

from accounts.models import User
from accounts.moderation.bans import set_banned
from accounts.points import rewards
from accounts.ranking.tally import tally_matches
from game.models import Match, Table
from game.records.format import Ending
from game.storage import event_store
from game.storage.limits import load_table_limits
from game.storage.voiding import rating_recount, recount_queue, reward_recount, services
from game.tables import gameplay
from game.tables.pending_change import PendingChange
from tests.support.stored_table import StoredTableDriver, create_members

PLAYERS, TABLES, VOIDED = 6, 30, 5


def create_tables():
    users, rng = create_members(PLAYERS), random.Random(0)
    for _ in range(TABLES):
        StoredTableDriver(rng.sample(users, 2))


def race(seed):
    rng, users = random.Random(seed), list(User.objects.all())
    changes = [build_resignation(table) for table in Table.objects.values_list("pk", flat=True)]
    rng.shuffle(changes)
    # Recounts take several batches, and matches end between them.
    rating_recount.MATCHES_PER_BATCH, reward_recount.RESULTS_PER_BATCH = 4, 3
    rating_recount.PAUSE_SECONDS = 0
    services.RECOUNT_WAIT_SECONDS = 0
    voided = list(Match.objects.order_by("pk")[:VOIDED])
    print("ready", flush=True)
    sys.stdin.readline()
    won = 0
    for start in range(0, TABLES, 3):
        won += sum(event_store.commit_changes(changes[start : start + 3]))
        rewards.claim_rewards(rng.choice(users))
        if rng.random() < 0.5:
            tally_matches()
        for banned in (True, False):
            set_banned(User.objects.filter(pk=users[seed].pk), banned)
        services.void_matches(voided, "a race", users[0])
    for user in users:
        rewards.claim_rewards(user)
    services.void_matches(voided, "a race", users[0])
    recount_queue.finish_recounts(seconds=60)
    tally_matches()
    print(won)


def build_resignation(table_id):
    change = PendingChange(before := event_store.load_table(table_id), 0, load_table_limits())
    gameplay.end_match_early(change, Ending("resign", 1))
    return event_store.TableChange(table_id, before, change)
