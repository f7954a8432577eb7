"""Sending a table's changes to its sockets on this worker."""

from collections.abc import Sequence
from typing import Protocol

from game.rules.interface import Seat
from game.rules.refusal import Refusal
from game.sockets.frames import encode
from game.tables import frames, guards
from game.tables.events import ChatPosted, HintGiven, LoggedEvent, Removed
from game.tables.state import ChatMessage, Identity, TableState


class Subscriber(Protocol):
    def send_soon(self, text: str) -> None: ...

    def send_error(self, error: Refusal) -> None: ...

    def reject(self, error: Refusal) -> None: ...

    def accepts_chat_from(self, sender: Identity) -> bool: ...


class Broadcaster:
    def __init__(self) -> None:
        # Both are keyed by connection id.
        self.subscribers: dict[str, Subscriber] = {}
        self._user_ids: dict[str, int] = {}

    def subscribe(
        self, connection_id: str, subscriber: Subscriber, table: TableState, now: float
    ) -> None:
        """Add a socket, and send it the table's state and recent chat."""
        self.subscribers[connection_id] = subscriber
        self._user_ids[connection_id] = table.connections[connection_id].identity.user
        seat, is_creator = _get_viewpoint(table, connection_id)
        subscriber.send_soon(encode(frames.build_state_frame(table, seat, is_creator, now)))
        for message in table.chat:
            if subscriber.accepts_chat_from(message.identity):
                subscriber.send_soon(encode(frames.build_chat_frame(message, earlier=True)))

    def unsubscribe(self, connection_id: str) -> None:
        self.subscribers.pop(connection_id, None)
        self._user_ids.pop(connection_id, None)

    def send_to_all(self, frame: str) -> None:
        for subscriber in self.subscribers.values():
            subscriber.send_soon(frame)

    def send_changes(self, table: TableState, events: Sequence[LoggedEvent], now: float) -> None:
        """Tell every socket about new events. `table` is the state after them."""
        removed_users = {each.event.user for each in events if isinstance(each.event, Removed)}
        # Close the sockets that the table no longer lists.
        for connection_id in self.subscribers.keys() - table.connections.keys():
            if self._user_ids[connection_id] in removed_users:
                self.subscribers[connection_id].reject(guards.build_removed_error())
            else:
                self.subscribers[connection_id].reject(guards.build_disconnected_error(table))
            self.unsubscribe(connection_id)
        state_changed = False
        for logged in events:
            if isinstance(event := logged.event, ChatPosted):
                self._send_chat(ChatMessage(logged.seq, logged.at, event.identity, event.text))
            elif not isinstance(event, HintGiven):
                state_changed = True
        if state_changed:
            self._send_states(table, now)
        if removed_users:
            for connection_id, user_id in self._user_ids.items():
                if user_id in removed_users:
                    self.subscribers[connection_id].send_error(guards.build_removed_error())

    def _send_chat(self, message: ChatMessage) -> None:
        frame = encode(frames.build_chat_frame(message))
        for subscriber in self.subscribers.values():
            if subscriber.accepts_chat_from(message.identity):
                subscriber.send_soon(frame)

    def _send_states(self, table: TableState, now: float) -> None:
        """Send each socket its state, which is encoded once for all who share a viewpoint."""
        encoded: dict[tuple[Seat | None, bool], str] = {}
        build_state = frames.make_state_frame_builder(table, now)
        for connection_id, subscriber in self.subscribers.items():
            viewpoint = _get_viewpoint(table, connection_id)
            if viewpoint not in encoded:
                encoded[viewpoint] = encode(build_state(*viewpoint))
            subscriber.send_soon(encoded[viewpoint])


def _get_viewpoint(table: TableState, connection_id: str) -> tuple[Seat | None, bool]:
    """Return the socket's seat (None for a watcher), and whether its user is the creator."""
    connection = table.connections[connection_id]
    return table.get_connection_seat(connection), connection.identity.user == table.creator
