"""A loopback proxy that can be made to fail as networks do."""

import socket
import threading
from contextlib import suppress


class _Link:
    def __init__(self, client, server):
        self.client, self.server = client, server
        self.swallowing = set()  # the ends whose bytes go nowhere

    def cut(self):
        for end in (self.client, self.server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


class Wire:
    """Given several ports, it sends each connection to the next that answers, as a load balancer does."""

    def __init__(self, *ports):
        self.ports = list(ports)
        self.drops_upgrades = False  # like a proxy that was not told about websockets
        self.down = False  # new connections are cut at once
        self.last_words = None  # the next request to hold these bytes is delivered, but its answer is not
        self._links = set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        for link in list(self._links):
            link.cut()

    def black_hole(self, requests_too=True):
        """The connections that are open now fall silent, and neither end is told."""
        for link in list(self._links):
            link.swallowing = {link.server, link.client} if requests_too else {link.server}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=[self._listener.accept()[0]], daemon=True).start()

    def _dial(self):
        ports = self.ports
        self.ports = ports[1:] + ports[:1]
        for port in [] if self.down else ports:
            with suppress(OSError):
                return socket.create_connection(("127.0.0.1", port))
        return None

    def _carry(self, client):
        with client:
            if server := self._dial():
                with server:
                    link = _Link(client, server)
                    self._links.add(link)
                    answers = threading.Thread(target=self._pump, args=[link, server, client], daemon=True)
                    answers.start()
                    self._pump(link, client, server)
                    answers.join()
                    self._links.discard(link)

    def _pump(self, link, source, sink):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                if source is link.client and self.drops_upgrades:
                    data = data.replace(b"Upgrade: websocket\r\n", b"").replace(b"Connection: Upgrade\r\n", b"")
                if source is link.client and (words := self.last_words) and words in data:
                    self.last_words = None
                    link.swallowing = {link.server}
                    threading.Timer(0.2, link.cut).start()
                if source not in link.swallowing:
                    sink.sendall(data)
        if source not in link.swallowing:
            link.cut()
