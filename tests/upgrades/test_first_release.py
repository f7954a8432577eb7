"""Data that the first release stored differently is converted."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from tests.support.server import MANAGE, Server, run_command
from tests.support.services import wait_until
from tests.upgrades.saved_sites import (
    FIRST_RELEASE,
    unpack,
)

# Adds what the saved site lacks: changed rules, and a player who left its Dou Dizhu deal.
ADD_RULES_AND_A_PENALTY = """
INSERT INTO accounts_siterules (id, registration_open, guests_allowed, guest_days, signup_reward,
  daily_reward, top_up_reward, first_win_reward, streak_reward, streak_length, leaving_penalty,
  timeouts_penalty, first_wait_seconds, wins_a_week, filtered_words)
VALUES (1, 1, 1, 30, 1000, 50, 300, 30, 30, 3, 20, 10, 3600, 20, '');
INSERT INTO accounts_ledgerentry (user_id, amount, reason, match, note, cause, created_at)
SELECT 3, -20, 'leave', match_id, '', 'left', datetime() FROM game_result WHERE id = 8;
UPDATE accounts_balance SET points = points - 20, offences = 1, offended_at = datetime()
WHERE user_id = 3;
"""
VOID_THE_DEAL = """
import json
import re
from django.core.management import call_command
from accounts.models import SiteRules, Skill, User
from accounts.points.penalties import get_quick_match_wait
from accounts.ranking.match_weights import Company, get_match_weights
from game.models import Result
from game.storage.voiding.services import void_matches
facts = {"whole": SiteRules.current().full_weight_matches}
SiteRules.objects.update(full_weight_matches=1)
leaver = User.objects.get(pk=3)
for moment in ("before", "after"):
    ratings = {f"{s.game} {s.user_id}": s.rating for s in Skill.objects.all()}
    (weight,) = get_match_weights([Company({2, 3})])
    facts[moment] = [ratings, weight, get_quick_match_wait(leaver) > 0]
    void_matches([Result.objects.get(pk=8).match], "", leaver)
    call_command("audit")
print(json.dumps(facts))
"""


@pytest.mark.slow
def test_old_ratings_carry_over_and_old_matches_can_be_voided(tmp_path):
    """Matches had no weights in the first release."""
    unpack(FIRST_RELEASE, tmp_path)
    with closing(sqlite3.connect(tmp_path / "teahouse.sqlite3")) as database:
        database.executescript(ADD_RULES_AND_A_PENALTY)
        with Server(tmp_path, TEAHOUSE_COMPUTER_SECONDS="0"):
            unfilled = "SELECT 1 FROM game_result WHERE rating IS NOT NULL AND mu IS NULL"
            wait_until(lambda: not database.execute(unfilled).fetchall())
    shell = run_command([*MANAGE, "shell", "--no-imports", "-c", VOID_THE_DEAL], tmp_path)
    assert shell.returncode == 0, shell.stdout + shell.stderr
    deal = {"doudizhu 2": 1559, "doudizhu 3": 1382, "doudizhu 4": 1559}
    # The saved site has 1378, 1525 and 1610, as its void did not rate later matches again.
    gomoku = {"gomoku 2": 1395, "gomoku 3": 1495, "gomoku 4": 1618}
    assert json.loads(shell.stdout.splitlines()[-1]) == {
        "whole": 240,
        "before": [deal | gomoku, 33, True],
        "after": [gomoku, 50, False],
    }


@pytest.mark.slow
def test_an_account_deleted_before_the_upgrade_loses_its_name(tmp_path):
    """The first release left a deleted player's name in the tables' events."""

    def rows_with_the_name():
        with closing(sqlite3.connect(tmp_path / "teahouse.sqlite3")) as database:
            return [row for row in database.iterdump() if re.search(r"\bwest\b", row)]

    unpack(FIRST_RELEASE, tmp_path)
    assert rows_with_the_name()
    with Server(tmp_path):
        wait_until(lambda: not rows_with_the_name())
