"""How pages, the API and the admin change tournaments. Whatever is refused raises `Denied`.

Each function is one transaction under the tournament's lock, and is safe to repeat. The tournament
that is passed in is not updated, so read it again afterwards.
"""

from tournaments.services.chat import delete_chat_line, post_chat_line, report_chat_line
from tournaments.services.creation import create_tournament, hand_over, run_again
from tournaments.services.decisions import (
    cancel_tournament,
    correct_result,
    end_table,
    end_tournament,
    remove_player,
    set_paused,
    set_rewards,
    set_rounds,
)
from tournaments.services.entries import enter, withdraw
from tournaments.services.rounds import start_round

__all__ = [
    "cancel_tournament",
    "correct_result",
    "create_tournament",
    "delete_chat_line",
    "end_table",
    "end_tournament",
    "enter",
    "hand_over",
    "post_chat_line",
    "remove_player",
    "report_chat_line",
    "run_again",
    "set_paused",
    "set_rewards",
    "set_rounds",
    "start_round",
    "withdraw",
]
