"""From a client's command to the action that carries it out."""

from typing import assert_never

from game.tables import chat, commands, guards, playing, seating
from game.tables.draft import Draft


def decide(draft: Draft, visit_id: str, command: commands.Change) -> None:
    visit = guards.present(draft.table, visit_id)
    match command:
        case commands.Move():
            playing.move(draft, visit, command)
        case commands.Ready(ready, nonce):
            playing.ready(draft, visit, ready, nonce or "")
        case commands.Auto(on):
            playing.set_auto(draft, visit, on)
        case commands.Resign():
            playing.resign(draft, visit)
        case commands.Chat(text):
            chat.say(draft, visit, text)
        case commands.Sit():
            seating.sit(draft, visit)
        case commands.Stand():
            seating.stand(draft, visit)
        case commands.Leave():
            seating.leave(draft, visit)
        case commands.AddBot(level):
            seating.add_bot(draft, visit, level)
            playing.start_if_ready(draft)
        case commands.Remove(seat):
            seating.remove(draft, visit, seat)
        case _:
            assert_never(command)
