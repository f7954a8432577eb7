import subprocess

import psycopg
import pytest

from game.storage.audit import CHECKS
from tests.game.storage.race_worker import PLAYERS, TABLES, VOIDED
from tests.support.server import MANAGE, build_environment, run_command


def build_shell_command(code):
    return [
        *MANAGE,
        "shell",
        "--no-imports",
        "-c",
        f"from tests.game.storage.race_worker import *; {code}",
    ]


@pytest.mark.slow
def test_racing_settlements_claims_and_voidings_pay_exactly_once(postgres, tmp_path):
    variables = {"DATABASE_URL": postgres.create_database(), "TEAHOUSE_RATE_LIMITS": "off"}
    assert run_command(build_shell_command("create_tables()"), tmp_path, **variables).stderr == ""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = [
        subprocess.Popen(
            build_shell_command(f"race({seed})"),
            env=build_environment(tmp_path, **variables),
            **pipes,
        )
        for seed in range(4)
    ]
    assert [worker.stdout.readline() for worker in workers] == ["ready\n"] * 4
    for worker in workers:
        print(file=worker.stdin, flush=True)
    assert sum(int(worker.communicate(timeout=120)[0]) for worker in workers) == TABLES
    with psycopg.connect(variables["DATABASE_URL"]) as database:
        counts = dict(
            database.execute("SELECT reason, count(*) FROM accounts_ledgerentry GROUP BY 1")
        )
        (winners, voided) = database.execute(
            "SELECT count(DISTINCT user_id) FILTER (WHERE NOT voided),"
            " count(*) FILTER (WHERE voided) FROM game_result WHERE score > 0"
        ).fetchone()
        (first_wins,) = database.execute(
            "SELECT sum(sign(amount)) FROM accounts_ledgerentry WHERE reason = 'first_win'"
            " AND match NOT IN (SELECT match_id FROM game_result WHERE voided)"
        ).fetchone()
    assert (counts["match"], counts["daily"]) == (2 * TABLES, PLAYERS)
    assert (first_wins, voided) == (winners, VOIDED)
    audit = run_command([*MANAGE, "audit"], tmp_path, **variables)
    assert (audit.returncode, audit.stdout.count("ok: ")) == (0, len(CHECKS)), (
        audit.stdout + audit.stderr
    )
    assert "Left out" not in audit.stdout
    assert "Queued" not in audit.stdout
