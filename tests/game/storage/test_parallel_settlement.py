"""On PostgreSQL, settlements wait only for their own players, and the tally loses nothing."""

import pytest

from tests.support.server import MANAGE, run_command
from tests.support.services import wait_until

pytestmark = pytest.mark.slow


def run_in_worker(code, data, **variables):
    code = f"from tests.game.storage.parallel_worker import *; {code}"
    return run_command([*MANAGE, "shell", "--no-imports", "-c", code], data, **variables)


@pytest.mark.parametrize(
    "scene",
    [
        "settle_during_a_tally",
        "settle_during_another_settlement",
        "tally_twice_at_once",
        "recount_during_a_settlement",
    ],
)
def test_every_match_counts_once(postgres, tmp_path, scene):
    # A wait that should not happen then fails the test, and does not hang it.
    url = f"{postgres.create_database()}?options=-clock_timeout%3D20s"
    result = run_in_worker(f"{scene}(); check_books()", tmp_path, DATABASE_URL=url)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_weights_fall_as_on_sqlite(postgres, tmp_path):
    url = postgres.create_database()
    result = run_in_worker("weigh_people_and_bots()", tmp_path, DATABASE_URL=url)
    assert result.returncode == 0, result.stderr


def test_a_worker_tallies_what_a_crash_left_and_so_does_a_restored_backup(
    postgres, start_server, tmp_path
):
    url, backup, restored = postgres.create_database(), tmp_path / "b.jsonl.gz", tmp_path / "new"
    assert (
        run_in_worker("die_in_the_middle_of_a_tally()", tmp_path, DATABASE_URL=url).returncode == 9
    )
    assert run_command([*MANAGE, "backup", backup], tmp_path, DATABASE_URL=url).returncode == 0
    server = start_server(DATABASE_URL=url)
    wait_until(lambda: "+37" in server.request("/leaderboard/")[1])
    assert "Queued" not in server.run("audit")
    assert run_command([*MANAGE, "restore", backup], restored).returncode == 0
    result = run_in_worker("print(UntalliedMatch.objects.count()); check_books()", restored)
    assert (result.returncode, result.stdout[0]) == (0, "2"), result.stderr
