"""Run in several processes at once, by `test_races`. All try to do the same things."""

import random
import sys

from accounts.models import User
from accounts.moderation.bans import set_banned
from accounts.points import rewards
from game.models import Match, Table
from game.records.format import Ending
from game.storage import event_store
from game.storage.limits import load_table_limits
from game.storage.results import matches
from game.storage.voiding import rating_recount, recounts, reward_recount
from game.storage.voiding.services import void_matches
from game.tables import gameplay
from game.tables.change import PendingChange
from tests.support.stored_table import StoredTableDriver, create_members

PLAYERS, TABLES, VOIDED = 6, 30, 5


def prepare():
    users, dice = create_members(PLAYERS), random.Random(0)
    for _ in range(TABLES):
        StoredTableDriver(dice.sample(users, 2))


def race(seed):
    dice, users = random.Random(seed), list(User.objects.all())
    changes = [resignation(table) for table in Table.objects.values_list("pk", flat=True)]
    dice.shuffle(changes)
    # Recounts take several batches, and matches end between them.
    rating_recount.BATCH_RESULTS, rating_recount.PAUSE_SECONDS, reward_recount.BATCH_RESULTS = (
        10,
        0,
        3,
    )
    matches.RECOUNT_SECONDS = 0
    voided = list(Match.objects.order_by("pk")[:VOIDED])
    print("ready", flush=True)
    sys.stdin.readline()
    won = 0
    for start in range(0, TABLES, 3):
        won += sum(event_store.commit_changes(changes[start : start + 3]))
        rewards.claim_rewards(dice.choice(users))
        for banned in (True, False):
            set_banned(User.objects.filter(pk=users[seed].pk), banned)
        void_matches(voided, "a race", users[0])
    for user in users:
        rewards.claim_rewards(user)
    void_matches(voided, "a race", users[0])
    recounts.finish_recounts(seconds=60)
    print(won)


def resignation(table_id):
    pending = PendingChange(before := event_store.load_table(table_id), 0, load_table_limits())
    gameplay.end_match_early(pending, Ending("resign", 1))
    return event_store.TableChange(table_id, before, pending)
