"""The site's time zone. TZ stands in for the machine's own setting."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from config import environment
from tests.support.server import MANAGE, Server, run_command
from tests.upgrades.test_migrating import FIRST_RELEASE
from tests.upgrades.test_old_sites import unpack


def get_site_zone(data, **variables):
    code = "from django.utils import timezone; print(timezone.localtime().tzinfo)"
    result = run_command([*MANAGE, "shell", "--no-imports", "-c", code], data, **variables)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_a_new_site_takes_its_machines_zone_and_keeps_it(tmp_path, empty_database):
    shutil.copy(empty_database, tmp_path)
    assert get_site_zone(tmp_path, TZ="Asia/Shanghai") == "Asia/Shanghai"
    assert get_site_zone(tmp_path, TEAHOUSE_TIME_ZONE="Asia/Tokyo") == "Asia/Tokyo"
    assert get_site_zone(tmp_path, TZ="Europe/Paris") == "Asia/Shanghai"


@pytest.mark.slow
def test_the_zone_goes_with_a_backup_and_every_machine_has_it(tmp_path, postgres, empty_database):
    shared = {"DATABASE_URL": postgres.create_database(), "TZ": "Europe/Paris"}
    shutil.copy(empty_database, tmp_path)
    get_site_zone(tmp_path, TZ="Asia/Shanghai")
    run_command([*MANAGE, "backup", tmp_path / "site.gz"], tmp_path)
    assert (
        run_command([*MANAGE, "restore", tmp_path / "site.gz"], tmp_path, **shared).returncode == 0
    )
    assert get_site_zone(tmp_path / "another", **shared) == "Asia/Shanghai"


@pytest.mark.slow
def test_an_existing_site_stays_on_utc_until_a_server_is_given_another_zone(tmp_path):
    unpack(FIRST_RELEASE, tmp_path)
    assert get_site_zone(tmp_path, TZ="Asia/Shanghai") == "UTC"
    with Server(tmp_path, TEAHOUSE_TIME_ZONE="Asia/Taipei") as server:
        assert "midnight in Asia/Taipei" in server.output
    assert get_site_zone(tmp_path, TZ="Asia/Shanghai") == "Asia/Taipei"


@pytest.mark.slow
def test_restoring_an_older_backup_runs_data_migrations_on_its_rows(tmp_path):
    run_command([*MANAGE, "restore", FIRST_RELEASE / "backup.jsonl.gz"], tmp_path)
    assert get_site_zone(tmp_path, TZ="Asia/Shanghai") == "UTC"


@pytest.mark.slow
@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_servers_day_is_the_sites(start_server, redis, tmp_path, workers):
    # 26 hours apart, so that their dates always differ.
    site_zone, machine_zone = "Pacific/Kiritimati", "Etc/GMT+12"
    get_site_zone(tmp_path / "data", TZ=site_zone)
    server = start_server("--workers", workers, TZ=machine_zone, REDIS_URL=redis.url)
    server.create_guest()
    with closing(sqlite3.connect(server.data / "teahouse.sqlite3")) as database:
        [(day, at)] = database.execute("SELECT last_seen_on, date_joined FROM accounts_user")
    assert day == str(datetime.fromisoformat(at + "Z").astimezone(ZoneInfo(site_zone)).date())


@pytest.mark.parametrize("found", [None, "Nowhere/Special", LookupError("conflicting settings")])
def test_a_machine_without_a_usable_zone_gets_utc(monkeypatch, found):
    def find():
        if isinstance(found, Exception):
            raise found
        return found

    monkeypatch.setattr("tzlocal.get_localzone_name", find)
    assert environment.get_time_zone() == "UTC"
