"""Rows for every list of the admin."""

from uuid import uuid4

from django.contrib.auth.models import Group
from django.utils import timezone

from accounts.models import Announcement, Season
from clubs.services import chat
from clubs.services.members import create_club, join
from friends.services import add_friend
from game.services import report_chat_line
from review.models import Review
from review.puzzles.catalogue import get_puzzles
from review.puzzles.models import Attempt, PuzzleRating, SolverRating
from tests.support.admin import confirm_admin_action
from tests.support.stored_table import StoredTableDriver, create_members, record_win
from tests.tournaments.driver import TournamentDriver
from tournaments.services import post_chat_line


def fill_every_list(client):
    """Add at least two rows to each list."""
    north, south, east = users = create_members(3)
    for number in range(2):
        Season.objects.create(name=uuid4().hex, starts_at=timezone.now())
        Announcement.objects.create(text=f"notice {number}")
        Group.objects.create(name=uuid4().hex)
        record_win(north, south), record_win(north, east), record_win(south, east, "wuhu")
        driver = StoredTableDriver(users, "doudizhu")
        driver.send(north.pk, "chat", text="hello")
        report_chat_line(south, driver.row, driver.table.seq)
        StoredTableDriver([north], "doudizhu").end((2, -1, -1))
        event = TournamentDriver(1)
        post_chat_line(event.row, event.organiser, "hello")
        record = {"game": "gomoku", "moves": ["h8"]}
        Review.objects.create(pk=uuid4(), game="gomoku", record=record)
        rating, puzzle = (
            {"game": "gomoku", "mu": 25, "sigma": 8},
            list(get_puzzles("gomoku"))[number],
        )
        PuzzleRating.objects.get_or_create(puzzle=puzzle, **rating)
        SolverRating.objects.create(user=users[number], **rating)
        Attempt.objects.create(user=north, game="gomoku", puzzle=puzzle, solved=True)
        club = create_club(north, "Friday night")
        join(club, south)
        club.nights.create(started_at=timezone.now(), last_match_at=timezone.now())
        chat.post_line(club, north, "hello")
        add_friend(north, users[number + 1])
        north.push_subscriptions.create(endpoint=f"https://push.test/{uuid4()}")
    for _ in range(3):  # Enough to be listed as frequent opponents.
        record_win(north, south)
    confirm_admin_action(client, "mute", north, south, hours=1)
