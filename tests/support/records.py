"""Read record files as `verify` does, and forge the deals in records."""

from game.records.deal_proof import sha256
from game.records.parsed_game import ParsedGame, UnreadableFile
from game.records.parser import decode_file, read_games
from game.records.text_input import TextWindow, open_bytes
from game.records.verifier import Legal


def _change_proof(record, **changes):
    return {**record, "proof": {**record["proof"], **changes}}


def _swap_a_card(record):
    first, second, *others = (hand.split() for hand in record["setup"]["hands"])
    first[0], second[0] = second[0], first[0]
    hands = [" ".join(hand) for hand in (first, second, *others)]
    return {**record, "setup": {**record["setup"], "hands": hands}}


def _change_nonce(record, seat):
    nonces = list(record["proof"]["nonces"])
    nonces[seat] = "forged"
    return _change_proof(record, nonces=nonces)


# Each falsifies a dealt record, but leaves a whole deck and a well-formed proof.
DEAL_FORGERIES = {
    "card": _swap_a_card,
    "secret": lambda record: _change_proof(record, secret="forged"),
    "secret and commitment": lambda r: _change_proof(
        r, secret="forged", commitment=sha256("forged")
    ),
    "first nonce": lambda record: _change_nonce(record, 0),
    "last nonce": lambda record: _change_nonce(record, -1),
}


def read_all_games(content, max_bytes=2**20):
    data = content.encode() if isinstance(content, str) else content
    try:
        return list(read_games(TextWindow(decode_file(open_bytes(data)), max_bytes)))
    except UnreadableFile as error:
        return [error]


def judge_all_games(content, **limits):
    """Return each game's scores if legal, (move, reason) if illegal, or message if unreadable."""
    return [_summarise(game) for game in read_all_games(content, **limits)]


def _summarise(game):
    if not isinstance(game, ParsedGame):
        return str(game)
    verdict = game.verdict
    return verdict.scores if isinstance(verdict, Legal) else (verdict.move, verdict.reason)
