"""Blocking a player blocks their bots."""

import pytest

from accounts.bots.services import create_bot
from accounts.moderation.blocking import get_blocked_or_blocking_ids, set_blocked
from tests.support.client import ApiClient
from tests.support.stored_table import create_members

MAKE_A_BOT = """
from accounts.bots.services import create_bot, create_token
from accounts.models import User
# The block is then old, and nothing makes an open socket read its list again.
User.objects.update(access_changed_at=None)
print(create_token(create_bot(User.objects.named("pest").get(), "Kettle"), "home"))
"""


@pytest.mark.slow
def test_a_bot_made_after_the_block_is_neither_heard_nor_let_in(start_server):
    server = start_server()
    player, host, _pest = (server.create_guest(name) for name in ("player", "host", "pest"))
    assert server.request("/api/me/blocks", {"name": "pest"}, player.headers)[0] == 200
    code = host.open_table()
    hosts, players = host.join(code), player.join(code)
    bot = ApiClient(server, server.shell(MAKE_A_BOT).strip(), "Kettle")
    assert bot.connect(player.open_table()).wait_for_disconnect() == ("blocked", 4403)
    bot.join(code).send("chat", text="pester")
    assert hosts.wait_for_frame("chat")["text"] == "pester"
    hosts.send("chat", text="peace")
    assert [socket.wait_for_frame("chat")["text"] for socket in (players, player.join(code))] == [
        "peace"
    ] * 2


def test_a_block_keeps_apart_from_the_owners_bots_but_not_from_a_bots_owner(db):
    player, pest, other = create_members(3)
    pests, others = create_bot(pest, "Kettle"), create_bot(other, "Ladle")
    for blocked in (pest, others):
        set_blocked(player, blocked, True)
    assert get_blocked_or_blocking_ids(player) == {pest.pk, pests.pk, others.pk}
    assert [get_blocked_or_blocking_ids(user) for user in (pests, other)] == [{player.pk}, set()]
