"""Blocking a player blocks their bots."""

import pytest

from accounts.bots.services import create_bot
from accounts.moderation.blocking import get_blocked_or_blocking_ids, set_blocked
from tests.support.client import ApiClient
from tests.support.stored_table import create_members

CREATE_BOT = """
from accounts.bots.services import create_bot, create_token
from accounts.models import User
# Make the block old, so that open sockets do not reload their lists.
User.objects.update(access_changed_at=None)
print(create_token(create_bot(User.objects.named("pest").get(), "Kettle"), "home"))
"""


@pytest.mark.slow
def test_a_bot_made_after_the_block_cannot_join_and_its_chat_is_not_sent(start_server):
    server = start_server()
    player, creator, _pest = (server.create_guest(name) for name in ("player", "creator", "pest"))
    assert server.request("/api/me/blocks", {"name": "pest"}, player.headers)[0] == 200
    code = creator.open_table()
    creator_socket, player_socket = creator.join(code), player.join(code)
    bot = ApiClient(server, server.shell(CREATE_BOT).strip(), "Kettle")
    assert bot.connect(player.open_table()).wait_for_disconnect() == ("blocked", 4403)
    bot.join(code).send("chat", text="pester")
    assert creator_socket.wait_for_frame("chat")["text"] == "pester"
    creator_socket.send("chat", text="peace")
    assert [
        socket.wait_for_frame("chat")["text"] for socket in (player_socket, player.join(code))
    ] == ["peace"] * 2


def test_blocking_an_owner_blocks_their_bots_but_blocking_a_bot_spares_its_owner(db):
    player, pest, other = create_members(3)
    pests_bot, others_bot = create_bot(pest, "Kettle"), create_bot(other, "Ladle")
    for blocked in (pest, others_bot):
        set_blocked(player, blocked, True)
    assert get_blocked_or_blocking_ids(player) == {pest.pk, pests_bot.pk, others_bot.pk}
    assert [get_blocked_or_blocking_ids(user) for user in (pests_bot, other)] == [
        {player.pk},
        set(),
    ]
