from concurrent.futures import ThreadPoolExecutor

import pytest

from game import bots
from game.live import thinker
from tests.support.room import Room


@pytest.mark.parametrize("fault", [lambda *_: 1 / 0, lambda *_: [], lambda *_: ["bid 9"]])
async def test_a_faulty_computer_player_moves_as_on_a_timeout(monkeypatch, fault):
    monkeypatch.setattr(thinker, "_new_pool", ThreadPoolExecutor)
    monkeypatch.setattr(bots, "suggest", fault)
    assert await thinker.Thinker().rank_moves(Room().start().table) == ["pass"]
