import msgspec

from game.records.deal_proof import sha256
from game.records.verifier import Legal, verify_record
from game.tables import events, gameplay, move_check
from game.tables.reducer import replay_events
from tests.support.table_driver import TableDriver


def test_a_match_starts_when_every_seat_is_filled_and_ready():
    driver = TableDriver().connect(1, 2, 3)
    for user, ready in [(1, True), (2, True), (1, False), (3, True)]:
        driver.send(user, "ready", ready=ready)
    assert driver.table.phase == "waiting"
    driver.send(1, "ready", ready=True)
    assert driver.table.phase == "playing"


def test_the_deal_is_bound_to_the_commitment_shown_before_the_nonces():
    driver = TableDriver().connect(1, 2, 3)
    commitment = driver.state_frame()["commitment"]
    for user, nonce in [(1, "abc"), (2, None), (3, "9")]:
        driver.send(user, "ready", ready=True, nonce=nonce)
    driver.play_to_end()
    match = driver.table.match
    assert (sha256(match.proof.secret), match.proof.nonces) == (commitment, ("abc", "", "9"))
    assert driver.state_frame()["commitment"] != commitment
    record = msgspec.json.decode(msgspec.json.encode(match.build_record(driver.table.terms)))
    assert verify_record(record) == Legal(match.scores)


def test_a_void_deal_is_dealt_again_from_the_same_secret():
    driver = TableDriver().start()
    void = driver.table.match
    driver.move("pass", "pass", "pass")
    again = driver.table.running_match
    assert (again.proof.secret, again.proof.redeal, again.ply) == (void.proof.secret, 1, 0)
    assert again.id != void.id
    assert again.setup != void.setup


def test_a_repeated_move_changes_nothing_and_other_wrong_moves_are_refused():
    driver = TableDriver().start()
    first, played = driver.mover, driver.position
    driver.move("bid 1")
    assert driver.send(first, "move", **played, move="bid 1") == []
    now = {**driver.position, "move": "pass"}
    assert driver.send_expecting_error(first, "move", **now) == "not_your_turn"
    assert driver.send_expecting_error(driver.mover, "move", **{**now, "ply": 2}) == "wrong_ply"
    assert driver.send_expecting_error(driver.mover, "move", **{**now, "epoch": 1}) == "wrong_ply"
    assert (
        driver.send_expecting_error(driver.mover, "move", **{**now, "match": "other"})
        == "wrong_match"
    )
    assert (
        driver.send_expecting_error(driver.mover, "move", **{**now, "move": "bid 1"})
        == "bid_too_low"
    )
    assert driver.send_expecting_error(driver.mover, "resign") == "cannot_resign"
    assert driver.send_expecting_error(driver.mover, "ready", ready=True) == "match_running"


def test_a_rematch_keeps_the_seats_and_adds_to_the_running_score():
    driver = TableDriver()
    for _ in range(2):
        driver.start().play_to_end()
    first, second = (ended.scores for ended in driver.get_events(events.MatchEnded))
    totals = [seat["total"] for seat in driver.state_frame()["seats"]]
    assert totals == [a + b for a, b in zip(first, second, strict=True)]
    assert not any(seat["ready"] for seat in driver.state_frame()["seats"])


def test_the_computers_move_is_dropped_if_the_owner_came_back_meanwhile():
    driver = TableDriver().start()
    driver.send(driver.mover, "auto", on=True)
    driver.send(driver.mover, "auto", on=False)
    match = driver.table.match
    assert (
        driver.apply(lambda change: gameplay.play_computer_move(change, match.position_key, "pass"))
        == []
    )


def test_a_check_out_of_turn_does_not_tell_what_the_seat_on_turn_holds():
    driver = TableDriver().start().connect(4)
    driver.move("bid 3")
    hands, turn = driver.table.match.state.hands, driver.table.turn
    for asker in (4, driver.mover % 3 + 1):
        for card in (hands[turn][0], hands[turn - 1][0]):
            verdict = move_check.check_move(
                driver.table, driver.table.connections[str(asker)], card
            )
            assert verdict.refusal.code in ("not_seated", "not_your_turn")
            assert verdict.named.kind == "single"


def test_the_stored_log_rebuilds_the_table():
    driver = TableDriver().start()
    driver.send(1, "chat", text="你好")
    driver.send(2, "leave")
    driver.disconnect(2, 3)
    driver.advance_clock(3000)
    stored = msgspec.json.encode(driver.log)
    assert replay_events(msgspec.json.decode(stored, type=list[events.LoggedEvent])) == driver.table


def test_under_winner_leads_the_last_winner_leads_and_the_proof_still_holds():
    driver = TableDriver("bigtwo", {"players": 3, "winner_leads": True}).start()
    assert "leader" not in driver.table.match.setup
    driver.play_to_end()
    winner = driver.table.match.scores.index(max(driver.table.match.scores))
    match = driver.start().table.match
    assert (driver.table.turn, match.setup["leader"]) == (winner, winner)
    assert verify_record(
        msgspec.json.decode(msgspec.json.encode(match.build_record(driver.table.terms)))
    ) == Legal(None)
