"""This process's sockets at one table, and what each is shown."""

from collections.abc import Sequence
from typing import Protocol

from game.rules.interface import Seat
from game.rules.refusal import Refusal
from game.sockets.frames import encode
from game.tables import events, frames, guards
from game.tables.state import ChatMessage, Identity, TableState


class Listener(Protocol):
    def show(self, frame: str) -> None: ...

    def hears(self, speaker: Identity) -> bool: ...

    def warn(self, why: Refusal) -> None: ...

    def dismiss(self, why: Refusal) -> None: ...


class Audience:
    def __init__(self) -> None:
        self._listeners: dict[str, Listener] = {}
        self._users: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._listeners)

    def add(self, connection_id: str, listener: Listener, table: TableState, now: float) -> None:
        self._listeners[connection_id] = listener
        self._users[connection_id] = table.connections[connection_id].identity.user
        listener.show(
            encode(frames.build_state_frame(table, *_standpoint(table, connection_id), now))
        )
        for line in table.chat:
            if listener.hears(line.identity):
                listener.show(encode(frames.build_chat_frame(line, earlier=True)))

    def remove(self, connection_id: str) -> None:
        self._listeners.pop(connection_id, None)
        self._users.pop(connection_id, None)

    def tell(
        self, table: TableState, logged_events: Sequence[events.LoggedEvent], now: float
    ) -> None:
        removed = {e.event.user for e in logged_events if isinstance(e.event, events.Removed)}
        for connection_id in self._listeners.keys() - table.connections.keys():
            why = (
                guards.build_removed_error()
                if self._users[connection_id] in removed
                else guards.build_disconnected_error(table)
            )
            self._listeners[connection_id].dismiss(why)
            self.remove(connection_id)
        changed = False
        for logged in logged_events:
            if isinstance(logged.event, events.ChatPosted):
                self._show_line(
                    ChatMessage(logged.seq, logged.at, logged.event.identity, logged.event.text)
                )
            else:
                changed = True
        if changed:
            self._show_states(table, now)
        if removed:
            for connection_id, user in self._users.items():
                if user in removed:
                    self._listeners[connection_id].warn(guards.build_removed_error())

    def show_all(self, frame: str) -> None:
        for listener in self._listeners.values():
            listener.show(frame)

    def _show_line(self, line: ChatMessage) -> None:
        frame = encode(frames.build_chat_frame(line))
        for listener in self._listeners.values():
            if listener.hears(line.identity):
                listener.show(frame)

    def _show_states(self, table: TableState, now: float) -> None:
        encoded: dict[tuple[Seat | None, bool], str] = {}
        state_for = frames.make_state_frame_builder(table, now)
        for connection_id, listener in self._listeners.items():
            standpoint = _standpoint(table, connection_id)
            if standpoint not in encoded:
                encoded[standpoint] = encode(state_for(*standpoint))
            listener.show(encoded[standpoint])


def _standpoint(table: TableState, connection_id: str) -> tuple[Seat | None, bool]:
    connection = table.connections[connection_id]
    return table.get_connection_seat(connection), connection.identity.user == table.creator
