import msgspec

from game.records.judging import Legal, judge
from game.records.proof import sha256
from game.tables import checking, events, playing
from game.tables.applying import replay
from tests.support.room import Room


def test_a_match_starts_when_every_seat_is_filled_and_ready():
    room = Room().connect(1, 2, 3)
    for user, ready in [(1, True), (2, True), (1, False), (3, True)]:
        room.send(user, "ready", ready=ready)
    assert room.table.phase == "waiting"
    room.send(1, "ready", ready=True)
    assert room.table.phase == "playing"


def test_the_deal_is_bound_to_the_commitment_shown_before_the_nonces():
    room = Room().connect(1, 2, 3)
    commitment = room.state()["commitment"]
    for user, nonce in [(1, "abc"), (2, None), (3, "9")]:
        room.send(user, "ready", ready=True, nonce=nonce)
    room.finish()
    match = room.table.match
    assert (sha256(match.proof.secret), match.proof.nonces) == (commitment, ("abc", "", "9"))
    assert room.state()["commitment"] != commitment
    record = msgspec.json.decode(msgspec.json.encode(match.record(room.table.terms)))
    assert judge(record) == Legal(match.scores)


def test_a_void_deal_is_dealt_again_from_the_same_secret():
    room = Room().start()
    void = room.table.match
    room.move("pass", "pass", "pass")
    again = room.table.running
    assert (again.proof.secret, again.proof.redeal, again.ply) == (void.proof.secret, 1, 0)
    assert again.id != void.id
    assert again.setup != void.setup


def test_a_repeated_move_changes_nothing_and_other_wrong_moves_are_refused():
    room = Room().start()
    first, played = room.mover, room.position
    room.move("bid 1")
    assert room.send(first, "move", **played, move="bid 1") == []
    now = {**room.position, "move": "pass"}
    assert room.refusal(first, "move", **now) == "not_your_turn"
    assert room.refusal(room.mover, "move", **{**now, "ply": 2}) == "wrong_ply"
    assert room.refusal(room.mover, "move", **{**now, "epoch": 1}) == "wrong_ply"
    assert room.refusal(room.mover, "move", **{**now, "match": "other"}) == "wrong_match"
    assert room.refusal(room.mover, "move", **{**now, "move": "bid 1"}) == "bid_too_low"
    assert room.refusal(room.mover, "resign") == "cannot_resign"
    assert room.refusal(room.mover, "ready", ready=True) == "match_running"


def test_a_rematch_keeps_the_seats_and_adds_to_the_running_score():
    room = Room()
    for _ in range(2):
        room.start().finish()
    first, second = (ended.scores for ended in room.happened(events.MatchEnded))
    totals = [seat["total"] for seat in room.state()["seats"]]
    assert totals == [a + b for a, b in zip(first, second, strict=True)]
    assert not any(seat["ready"] for seat in room.state()["seats"])


def test_the_computers_move_is_dropped_if_the_owner_came_back_meanwhile():
    room = Room().start()
    room.send(room.mover, "auto", on=True)
    room.send(room.mover, "auto", on=False)
    match = room.table.match
    assert room.do(lambda draft: playing.computer_move(draft, match.moment, "pass")) == []


def test_a_check_out_of_turn_does_not_tell_what_the_seat_on_turn_holds():
    room = Room().start().connect(4)
    room.move("bid 3")
    hands, turn = room.table.match.state.hands, room.table.turn
    for asker in (4, room.mover % 3 + 1):
        for card in (hands[turn][0], hands[turn - 1][0]):
            verdict = checking.check(room.table, room.table.visits[str(asker)], card)
            assert verdict.refusal.code in ("not_seated", "not_your_turn")
            assert verdict.named.kind == "single"


def test_the_stored_log_rebuilds_the_table():
    room = Room().start()
    room.send(1, "chat", text="你好")
    room.send(2, "leave")
    room.disconnect(2, 3)
    room.wait(3000)
    stored = msgspec.json.encode(room.log)
    assert replay(msgspec.json.decode(stored, type=list[events.Entry])) == room.table


def test_under_winner_leads_the_last_winner_leads_and_the_proof_still_holds():
    room = Room("bigtwo", {"players": 3, "winner_leads": True}).start()
    assert "leader" not in room.table.match.setup
    room.finish()
    winner = room.table.match.scores.index(max(room.table.match.scores))
    match = room.start().table.match
    assert (room.table.turn, match.setup["leader"]) == (winner, winner)
    assert judge(msgspec.json.decode(msgspec.json.encode(match.record(room.table.terms)))) == Legal(
        None
    )
