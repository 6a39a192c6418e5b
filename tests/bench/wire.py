"""Just enough of a websocket client: the load shares its cores with the server, so it must cost little."""

import asyncio
from struct import pack, unpack_from

TEXT, CLOSE, PING, PONG = 0x81, 0x88, 0x89, 0x8A  # whole frames, which is all that the server sends
NO_MASK = bytes(4)

HANDSHAKE = (
    "GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nOrigin: http://127.0.0.1:{port}\r\nCookie: {cookie}\r\n"
    "Connection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: c21hbGwgaG91cnMgbG9hZA==\r\n\r\n"
)


class Wire(asyncio.Protocol):
    """Calls `heard(frame)` for each text frame, and `lost(reason)` if the other end hangs up."""

    def __init__(self, heard, lost):
        self.heard, self.lost = heard, lost
        self.transport = None
        self.upgraded = False
        self.rest = b""

    async def open(self, port, path, cookie):
        await asyncio.get_running_loop().create_connection(lambda: self, "127.0.0.1", port)
        self.transport.write(HANDSHAKE.format(port=port, path=path, cookie=cookie).encode())

    def send(self, payload, kind=TEXT):
        size = len(payload)
        head = pack("!BB", kind, 0x80 | size) if size < 126 else pack("!BBH", kind, 0xFE, size)
        self.transport.write(head + NO_MASK + payload)

    def close(self):
        self.lost = None
        if self.transport:
            self.transport.close()

    def connection_made(self, transport):
        self.transport = transport

    def connection_lost(self, error):
        self._give_up(f"the connection dropped ({error or 'closed'})")

    def data_received(self, data):
        data, at = self.rest + data, 0
        if not self.upgraded:
            if (at := data.find(b"\r\n\r\n") + 4) < 4:
                self.rest = data
                return
            if not data.startswith(b"HTTP/1.1 101"):
                self._give_up(f"the handshake got {data.splitlines()[0].decode()}")
                return
            self.upgraded = True
        while at + 2 <= len(data):
            kind, size = data[at], data[at + 1]
            start = at + (2 if size < 126 else 4 if size == 126 else 10)
            if start > len(data):
                break
            if size >= 126:
                (size,) = unpack_from("!H" if size == 126 else "!Q", data, at + 2)
            if start + size > len(data):
                break
            at = start + size
            if kind == TEXT:
                self.heard(data[start:at])
            elif kind == PING:
                self.send(data[start:at], PONG)
            elif kind == CLOSE:
                self._give_up(f"the socket was closed with code {int.from_bytes(data[start : start + 2])}")
            elif kind != PONG:
                self._give_up(f"a frame began with {kind:#x}, which this client cannot read")
        self.rest = data[at:]

    def _give_up(self, reason):
        if lost := self.lost:
            self.close()
            lost(reason)
