"""The socket that keeps a tournament's page up to date."""

import pytest

from game.live_pages.chat import ChatRenderer, list_latest_lines
from game.live_pages.reader import Reader
from tests.support.client import SocketClient
from tests.tournaments.client import TournamentClient
from tests.tournaments.driver import TournamentDriver
from tournaments import services
from tournaments.web.sections import SectionRenderer


def wait_for_section(socket, name, text):
    while text not in (sections := socket.wait_for_frame("sections")["sections"]).get(name, ""):
        pass
    return sections


def test_each_reader_gets_their_own_sections_and_then_only_what_changes(shared_server):
    event = TournamentClient(shared_server, 2, game="gomoku", format="swiss")
    path, player = f"/ws/tournaments/{event.code}", event.guests[0]
    organiser = SocketClient(shared_server, path, event.organiser.headers)
    chinese = SocketClient(shared_server, path, player.headers | {"Accept-Language": "zh-CN"})
    visitor = SocketClient(shared_server, path)
    television = SocketClient(shared_server, f"{path}?television=1")
    wait_for_section(organiser, "controls", "Start round 1")
    wait_for_section(chinese, "summary", "五子棋")
    assert wait_for_section(visitor, "entry", "Enter the tournament")["controls"] == ""

    chat = f"/tournaments/{event.code}/chat"
    assert shared_server.request(chat, {"text": "<b>hi"}, player.headers)[0] == 201
    assert list(wait_for_section(visitor, "chat", "&lt;b&gt;hi")) == ["chat"]

    event.start_round(1)
    wait_for_section(chinese, "entry", f"/t/{event.read()['tables'][0]['code']}")
    assert list(wait_for_section(television, "screen", "Who sits where")) == ["screen"]
    unknown = SocketClient(shared_server, "/ws/tournaments/0")
    assert unknown.wait_for_disconnect() == ("no_such_tournament", 4404)


@pytest.mark.django_db
def test_more_readers_cost_no_more_queries(django_assert_num_queries):
    event = TournamentDriver(4)
    event.start_round()
    speaker, blocker, *_ = event.users
    services.post_chat_line(event.row, speaker, "Good luck")
    sections = SectionRenderer(event.overview)
    chat = ChatRenderer(event.row, list_latest_lines(event.row.chat.all()))
    with django_assert_num_queries(0):
        for user in event.users:
            assert "Go to your table" in sections.render(Reader(user.pk, can_manage=True))["entry"]
        assert "Who sits where" in sections.render(Reader(is_television=True))["screen"]
        assert "Good luck" in chat.render(Reader())["chat"]
        blocking = Reader(blocker.pk, blocked_ids=frozenset({speaker.pk}))
        assert "Good luck" not in chat.render(blocking)["chat"]
