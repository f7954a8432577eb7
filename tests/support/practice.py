"""Open a page at a chosen position, by playing on from a record."""

import json

from playwright.sync_api import expect

from tests.support.doudizhu import LETTERS, cards, state_after


def make_doudizhu_record(setup, *moves):
    """Return an unfinished record. A play is written as ranks alone."""
    written = []
    for ply, move in enumerate(moves):
        state = state_after(setup, *moves[:ply])
        written.append(cards(move, state.hands[state.turn]) if set(move) <= set(LETTERS) else move)
    return {"format": 1, "game": "doudizhu", "setup": setup, "moves": written}


def open_practice(page, server, record, seat):
    page.request.get(f"{server.url}/accounts/login/")
    token = next(c["value"] for c in page.context.cookies() if c["name"] == "csrftoken")
    form = {"record": json.dumps(record), "seat": seat, "level": "normal"}
    answer = page.request.post(
        f"{server.url}/replay/play", form=form, headers={"X-CSRFToken": token}
    )
    assert answer.ok, answer.text()
    page.goto(answer.url)
    expect(page.locator("card-hand button").first).to_be_visible()
