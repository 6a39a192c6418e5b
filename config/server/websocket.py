"""Disconnect a websocket client that floods the server or never reads.

This subclasses uvicorn's internals, because ASGI shows no ping or fragment, and no uvicorn setting limits them.
"""

from typing import Any

from django.conf import settings
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame

# The limit on unread messages, plus the pings, pongs and fragments since the last keepalive.
BACKLOG = 1_000
# One read can hold 40,000 tiny frames. They are parsed a few hundred at a time, so that a flood is cut off early.
BYTES_AT_A_TIME = 4_096
# Bytes a second. The page allows the same for a long frame.
SLOWEST_LINE = 3_000


class BoundedWebSocket(WebSocketsSansIOProtocol):
    _unqueued_frames = 0
    _sent_since_ping = 0

    async def send(self, message: Any) -> None:
        await super().send(message)
        self._sent_since_ping += len((message.get("text") or "").encode())

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), BYTES_AT_A_TIME):
            super().data_received(data[start : start + BYTES_AT_A_TIME])
            if self.queue.qsize() + self._unqueued_frames > BACKLOG * settings.LIMIT_SCALE:
                self.transport.abort()
            if self.transport.is_closing():
                break

    def handle_ping(self) -> None:
        self._unqueued_frames += 1
        super().handle_ping()

    def handle_pong(self, event: Frame) -> None:
        self._unqueued_frames += 1
        super().handle_pong(event)

    def handle_cont(self, event: Frame) -> None:
        self._unqueued_frames += 1
        super().handle_cont(event)

    def send_keepalive_ping(self) -> None:
        # The ping arrives only after all that was sent before it.
        self.ping_timeout = (self.config.ws_ping_timeout or 0) + self._sent_since_ping / SLOWEST_LINE
        self._unqueued_frames = self._sent_since_ping = 0
        super().send_keepalive_ping()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        # A normal close waits for the send buffer to drain, and this client is not reading.
        self.transport.abort()
