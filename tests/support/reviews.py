"""Records to review, and a stand-in for the worker that needs no engine."""

import json

from game.tables import seating
from review import jobs
from review.analysis import reasons
from review.analysis.marks import MoveReview
from review.selectors import load_match
from tests.support.stored_table import StoredTableDriver

LEFT_A_THREE = {
    "game": "gomoku",
    "moves": ["h8", "i9", "h9", "i8", "h10", "a1", "h11", "h12", "h7"],
}
"""White's third stone ignores an open three."""


def play_stored_match(black, white, **terms):
    """Store `LEFT_A_THREE` as a match between two users, and return its row."""
    driver = StoredTableDriver([black, white], **terms)
    for move in LEFT_A_THREE["moves"]:
        match = driver.table.match
        mover = (black, white)[match.ply % 2]
        driver.send(mover.pk, "move", match=match.id, ply=match.ply, move=move)
    driver.apply(seating.close_table)
    return driver.match


def upload_for_review(client, record=LEFT_A_THREE, names=(), **request):
    return client.post("/reviews/", {"record": json.dumps(record), "name": names}, **request)


def make_move_reviews(review, blunder=5, better=("h11", "h7")):
    """Return made-up reviews of the moves, which are all perfect but one."""
    moves = [
        MoveReview(seat, move, move, 0.5, 0, None, 0.5) for seat, move in load_match(review).history
    ]
    seat, move, reason = moves[blunder].seat, moves[blunder].move, reasons.LEFT_THREE.text
    moves[blunder] = MoveReview(
        seat, move, better[0], 0.5, 0.4, "blunder", 0.1, reason, good_moves=better
    )
    return moves


def finish_next_review(**blunder):
    review = jobs.claim_review()
    jobs.store_moves(review, make_move_reviews(review, **blunder))
    return review
