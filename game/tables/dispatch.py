"""Routes a client's command to the action that carries it out."""

from typing import assert_never

from game.tables import chat, commands, creator_actions, gameplay, guards, offers, seating
from game.tables.commands import ChangeCommand
from game.tables.pending_change import PendingChange


def handle_command(change: PendingChange, connection_id: str, command: ChangeCommand) -> None:
    connection = guards.require_connection(change.table, connection_id)
    match command:
        case commands.Move():
            gameplay.play_move(change, connection, command)
        case commands.Ready():
            gameplay.set_ready(change, connection, command)
        case commands.Confirm():
            gameplay.confirm_still_here(change, connection)
        case commands.Auto(on):
            gameplay.set_auto_play(change, connection, on)
        case commands.Resign():
            gameplay.resign(change, connection, command)
        case commands.Restart(match_id):
            gameplay.restart(change, connection, match_id)
        case commands.Chat(text):
            chat.post_message(change, connection, text)
        case commands.Sit():
            seating.take_seat(change, connection)
        case commands.Stand():
            seating.stand_up(change, connection)
        case commands.Leave():
            seating.leave_table(change, connection)
        case commands.AddBot(level, seat):
            creator_actions.add_computer(change, connection, level, seat)
        case commands.Remove(seat):
            creator_actions.remove_player(change, connection, seat)
        case commands.Configure():
            creator_actions.configure_table(change, connection, command)
        case commands.Offer():
            offers.make_offer(change, connection, command)
        case commands.Answer(what, accept):
            offers.answer_offer(change, connection, what, accept)
        case _:
            assert_never(command)
