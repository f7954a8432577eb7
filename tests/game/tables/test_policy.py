import msgspec
import pytest

from game.models import Table
from game.tables.kind_policy import ORDINARY, SPECIAL_KINDS
from game.tables.state import Terms


def make_terms(**flags):
    return Terms("gomoku", {}, turn_seconds=30, stake=10, public=True, rated=True, **flags)


@pytest.mark.parametrize("policy", SPECIAL_KINDS, ids=lambda policy: policy.flag)
def test_a_tables_state_and_its_row_have_the_same_policy(policy):
    terms = make_terms(**{policy.flag: True})
    assert terms.policy is Table(terms=msgspec.to_builtins(terms)).policy is policy


def test_a_row_stored_before_the_flags_existed_is_ordinary():
    assert Table(terms={"stake": 25}).policy is make_terms().policy is ORDINARY


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({}, (10, True, True)),
        ({"quick": True}, (10, True, True)),
        ({"practice": True}, (0, False, False)),
        ({"one_screen": True}, (0, False, False)),
    ],
)
def test_practice_and_one_screen_have_no_stake_listing_or_rating(flags, expected):
    terms = make_terms(**flags).restrict_to_policy()
    assert (terms.stake, terms.public, terms.rated) == expected
