"""Sending a table's changes to its sockets on this worker."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Protocol

from game.rules.refusal import Refusal
from game.sockets.frames import encode
from game.tables import frames, guards
from game.tables.events import (
    ChatPosted,
    Connected,
    Disconnected,
    HintGiven,
    LoggedEvent,
    Removed,
)
from game.tables.frames import StateFrameBuilder, Viewpoint
from game.tables.state import ChatMessage, Identity, TableState

CROWD_SIZE = 8
WATCHER_COUNT_SECONDS = 1
"""A crowd of sockets is told at most this often that watchers have come or gone."""


class Subscriber(Protocol):
    def send_soon(self, text: str) -> None: ...

    def send_error(self, error: Refusal) -> None: ...

    def reject(self, error: Refusal) -> None: ...

    def accepts_chat_from(self, sender: Identity) -> bool: ...


class Broadcaster:
    def __init__(self, table: TableState, get_time: Callable[[], float]) -> None:
        self.subscribers: dict[str, Subscriber] = {}
        """By connection id. The table lists every one of them."""
        self._table = table
        self._get_time = get_time
        self._builder: StateFrameBuilder | None = None
        self._readers: list[list[Subscriber]] = []
        """For each of the builder's viewpoints, the sockets that have it."""
        self._held_states: asyncio.TimerHandle | None = None

    def subscribe(self, connection_id: str, subscriber: Subscriber) -> None:
        """Add a socket, and send it the table's state and recent chat."""
        self.subscribers[connection_id], self._builder, table = subscriber, None, self._table
        viewpoint = _get_viewpoint(table, connection_id)
        subscriber.send_soon(encode(frames.build_state_frame(table, *viewpoint, self._get_time())))
        for message in table.chat:
            if subscriber.accepts_chat_from(message.identity):
                subscriber.send_soon(encode(frames.build_chat_frame(message, earlier=True)))

    def unsubscribe(self, connection_id: str) -> None:
        self.subscribers.pop(connection_id, None)
        self._builder, self._readers = None, []

    def send_to_all(self, frame: str) -> None:
        for subscriber in self.subscribers.values():
            subscriber.send_soon(frame)

    def send_changes(self, table: TableState, events: Sequence[LoggedEvent]) -> None:
        """Tell every socket about new events. `table` is the state after them."""
        before, self._table = self._table, table
        removed_users, state_changed = set(), False
        for logged in events:
            if isinstance(event := logged.event, Removed):
                removed_users.add(event.user)
            state_changed |= not isinstance(event, (ChatPosted, HintGiven))
        if table.connections is not before.connections:
            self._close_unlisted_sockets(before, removed_users)
        for logged in events:
            if isinstance(event := logged.event, ChatPosted):
                self._send_chat(ChatMessage(logged.seq, logged.at, event.identity, event.text))
        if len(self.subscribers) > CROWD_SIZE and _are_watchers_passing(before, table, events):
            self._hold_states()
        elif state_changed:
            self._send_states()
        if removed_users:
            for connection_id, subscriber in self.subscribers.items():
                if table.connections[connection_id].identity.user in removed_users:
                    subscriber.send_error(guards.build_removed_error())

    def _close_unlisted_sockets(self, before: TableState, removed_users: set[int]) -> None:
        for connection_id in self.subscribers.keys() - self._table.connections.keys():
            if before.connections[connection_id].identity.user in removed_users:
                self.subscribers[connection_id].reject(guards.build_removed_error())
            else:
                self.subscribers[connection_id].reject(guards.build_disconnected_error(self._table))
            self.unsubscribe(connection_id)

    def _send_chat(self, message: ChatMessage) -> None:
        frame = encode(frames.build_chat_frame(message))
        for subscriber in self.subscribers.values():
            if subscriber.accepts_chat_from(message.identity):
                subscriber.send_soon(frame)

    def _hold_states(self) -> None:
        if self._held_states is None:
            loop = asyncio.get_running_loop()
            self._held_states = loop.call_later(WATCHER_COUNT_SECONDS, self._send_states)

    def _send_states(self) -> None:
        """Send each socket its state, which is encoded once for all who share a viewpoint."""
        if self._held_states:
            self._held_states.cancel()
            self._held_states = None
        if not self.subscribers:
            return
        table, now = self._table, self._get_time()
        if self._builder is None or not self._builder.can_build(table):
            readers: dict[Viewpoint, list[Subscriber]] = {}
            for connection_id, subscriber in self.subscribers.items():
                readers.setdefault(_get_viewpoint(table, connection_id), []).append(subscriber)
            self._builder = StateFrameBuilder(table, readers.keys(), now)
            self._readers = list(readers.values())
        for frame, subscribers in zip(self._builder.build(table, now), self._readers, strict=True):
            text = encode(frame)
            for subscriber in subscribers:
                subscriber.send_soon(text)


def _get_viewpoint(table: TableState, connection_id: str) -> Viewpoint:
    connection = table.connections[connection_id]
    return table.get_connection_seat(connection), connection.identity.user == table.creator


def _are_watchers_passing(
    before: TableState, after: TableState, events: Sequence[LoggedEvent]
) -> bool:
    """Tell whether all that the events say is that watchers have come or gone."""
    for logged in events:
        match logged.event:
            case Connected(connection) if connection.id not in before.connections:
                seat = after.get_connection_seat(connection)
            case Disconnected(gone) if gone in before.connections:
                seat = before.get_connection_seat(before.connections[gone])
            case _:
                return False
        if seat is not None:
            return False
    return True
