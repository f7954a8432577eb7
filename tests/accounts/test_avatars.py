from xml.etree import ElementTree

import pytest

from accounts.avatars import Avatar
from tests.support.server import ROOT
from tests.support.stored_table import create_members


def test_there_are_avatars_enough_for_a_club_and_each_is_small():
    pictures = {(ROOT / f"static/img/avatars/{name}.svg").read_bytes() for name in Avatar.values}
    assert len(pictures) == len(Avatar) >= 24
    for picture in pictures:
        assert len(picture) < 1200
        assert ElementTree.fromstring(picture).get("viewBox") == "0 0 64 64"


@pytest.mark.django_db
def test_a_player_is_offered_every_avatar_and_chooses_one(client):
    (user,) = create_members(1, avatar="panda")
    client.force_login(user)
    page = client.get("/accounts/profile/").text
    assert all(f'alt="{label}"' in page for label in Avatar.labels)
    client.post("/accounts/profile/", {"username": user.username, "avatar": "dragon"})
    user.refresh_from_db()
    assert user.avatar == "dragon"
