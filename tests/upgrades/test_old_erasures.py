"""The first release left a deleted player's name in the tables' logs."""

import re
import sqlite3
from contextlib import closing

import pytest

from tests.support.server import Server
from tests.support.services import wait_until
from tests.upgrades.make import RELEASES
from tests.upgrades.test_old_sites import unpack


@pytest.mark.slow
def test_an_account_deleted_before_the_upgrade_loses_its_name(tmp_path):
    def rows_with_the_name():
        with closing(sqlite3.connect(tmp_path / "teahouse.sqlite3")) as database:
            return [row for row in database.iterdump() if re.search(r"\bwest\b", row)]

    unpack(RELEASES / "0a78683", tmp_path)
    assert rows_with_the_name()
    with Server(tmp_path):
        wait_until(lambda: not rows_with_the_name())
