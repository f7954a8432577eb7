import subprocess

import psycopg
import pytest

from game.storage.audit import CHECKS
from tests.game.storage.racers import PLAYERS, TABLES, VOIDED
from tests.support.server import MANAGE, build_environment, run_command


def shell(code):
    return [
        *MANAGE,
        "shell",
        "--no-imports",
        "-c",
        f"from tests.game.storage.racers import *; {code}",
    ]


@pytest.mark.slow
def test_racing_settlements_claims_and_voidings_pay_exactly_once(postgres, tmp_path):
    variables = {"DATABASE_URL": postgres.create_database(), "TEAHOUSE_RATE_LIMITS": "off"}
    assert run_command(shell("prepare()"), tmp_path, **variables).stderr == ""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [
        subprocess.Popen(
            shell(f"race({seed})"), env=build_environment(tmp_path, **variables), **pipes
        )
        for seed in range(4)
    ]
    assert [racer.stdout.readline() for racer in racers] == ["ready\n"] * 4
    for racer in racers:
        print(file=racer.stdin, flush=True)
    assert sum(int(racer.communicate(timeout=120)[0]) for racer in racers) == TABLES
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
