"""Times the leaderboard, a profile and the admin's lists on a large site, and at a tenth of it.

    python -m benchmarks.community_pages [--players N] [--database-url URL]

Each size gets a new database, and a process that renders whole pages through Django's test client.
The two take turns, so that changes in the machine's load affect both.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from typing import IO

from benchmarks.load.servers import scratch_database

RESULTS_PER_PLAYER = 10
ROUNDS = 15
MAX_MILLISECONDS, MAX_GROWTH = 100, 2

PAGES = {
    "leaderboard, with my place near the bottom": "/leaderboard/",
    "leaderboard, last full page": "/leaderboard/?page={last_page}",
    "leaderboard by rating, this week": "/leaderboard/?by=rating&game=gomoku&period={week}",
    "a profile": "/players/{player}/",
    "the busiest profile": "/players/{busiest}/",
    "admin: front page": "/admin/",
    "admin: players": "/admin/accounts/user/",
    "admin: players by points": "/admin/accounts/user/?o=-2",
    "admin: banned players": "/admin/accounts/user/?kind=banned",
    "admin: search for a name": "/admin/accounts/user/?q=player-000777",
    "admin: search inside names": "/admin/accounts/user/?q=*000777",
    "admin: ledger": "/admin/accounts/ledgerentry/",
    "admin: one player's ledger": "/admin/accounts/ledgerentry/?user__id__exact={player}",
    "admin: matches": "/admin/game/match/",
    "admin: one player's matches": "/admin/game/match/?q=player-000777",
    "admin: results": "/admin/game/result/",
    "admin: live tables": "/admin/game/table/",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--players", type=int, default=100_000)
    parser.add_argument("--database-url", help="a PostgreSQL on which to make scratch databases")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        _time_pages_on_new_site(options.players)
        return
    sizes = [options.players // 10, options.players]
    with ExitStack() as stack:
        sites = [_start_site(stack, players, options.database_url) for players in sizes]
        for _stdin, stdout in sites:
            stdout.readline()
        print(f"| Page | {sizes[0]:,} players | {sizes[1]:,} players | Growth | |")
        print("|---|--:|--:|--:|---|")
        for name, path in PAGES.items():
            rounds = [[_time_page(site, path) for site in sites] for _ in range(ROUNDS)]
            small, large = map(statistics.median, zip(*rounds, strict=True))
            verdict = "met" if large <= min(MAX_MILLISECONDS, MAX_GROWTH * small) else "missed"
            growth = large / small
            print(f"| {name} | {small:.0f} ms | {large:.0f} ms | {growth:.1f}× | {verdict} |")


def _start_site(stack: ExitStack, players: int, server: str | None) -> tuple[IO[str], IO[str]]:
    variables = {
        "TEAHOUSE_DATA": stack.enter_context(tempfile.TemporaryDirectory()),
        "DATABASE_URL": stack.enter_context(scratch_database(server))[0] if server else "",
        "DJANGO_SETTINGS_MODULE": "config.settings",
    }
    command = [sys.executable, "-m", __spec__.name, "--serve", f"--players={players}"]
    site = subprocess.Popen(
        command,
        env=os.environ | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    stack.enter_context(site)
    assert site.stdin
    assert site.stdout
    return site.stdin, site.stdout


def _time_page(site: tuple[IO[str], IO[str]], path: str) -> float:
    print(path, file=site[0], flush=True)
    return float(site[1].readline())


def _time_pages_on_new_site(players: int) -> None:
    from config.server.database import prepare_database

    prepare_database()

    from django.test import Client

    from benchmarks.fake_data import populate

    reader, url_values = populate(players, players * RESULTS_PER_PLAYER)
    client = Client()
    client.force_login(reader)
    print("ready", flush=True)
    for line in sys.stdin:
        started = time.perf_counter()
        page = client.get(line.strip().format(**url_values))
        assert page.status_code == 200, (line, page.status_code)
        print((time.perf_counter() - started) * 1000, flush=True)


if __name__ == "__main__":
    main()
