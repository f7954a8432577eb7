"""A database from before there were ratings."""

import pytest

from tests.support.server import MANAGE, run_command

FILL_OLD_DATABASE = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from uuid import uuid4
earlier = [("accounts", "0002_cache_table"), ("game", "0002_chat_reports")]
apps = MigrationExecutor(connection).migrate(earlier).apps
def make(model, **fields):
    return apps.get_model(model).objects.create(**fields)
user = make("accounts.User", username="north", name_key="north")
make("accounts.Balance", user=user, points=25)
table = make("game.Table", creator=user, public=True, terms={"stake": 25}, seq=1, seats=[])
match = make("game.Match", id=uuid4(), table=table, game="wuhu", sealed=False)
for seat, (who, score) in enumerate([(user, 1), (None, -1)]):
    make("game.Result", match=match, seat=seat, user=who, score=score)
    paid = {"amount": 25 * score, "reason": "match", "match": match.pk, "cause": seat}
    make("accounts.LedgerEntry", user=who, **paid)
"""
AUDIT_AND_SHOW_PROFILE = """
from django.core.management import call_command
from django.test import Client
call_command("audit")
print(Client().get("/players/1/").text)
"""


@pytest.mark.slow
def test_earlier_results_show_on_the_profile_and_pass_the_audit(tmp_path):
    bare = [MANAGE[0], "-m", "django", "shell", "--settings=config.settings", "--no-imports"]
    assert run_command([*bare, "-c", FILL_OLD_DATABASE], tmp_path).stderr == ""
    page = run_command([*MANAGE, "shell", "--no-imports", "-c", AUDIT_AND_SHOW_PROFILE], tmp_path)
    assert all(part in page.stdout for part in ("Wuhu Qi", "Won 1, lost 0", "+25")), page.stderr
