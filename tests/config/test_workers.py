import asyncio
import socket
from contextlib import suppress
from threading import Event, Thread
from unittest.mock import Mock

import pytest
import uvicorn
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.sync.client import connect

from config.server import workers
from config.server.websocket import BoundedWebSocket
from tests.support.processes import PATIENCE


def test_windows_gets_the_loop_that_outlives_an_aborted_connection(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "win32")
        configuration = workers.configuration(1)
        assert configuration.get_loop_factory() is asyncio.SelectorEventLoop
    assert configuration.limit_concurrency < 512
    assert workers.configuration(1).limit_concurrency is None


def test_an_idle_connection_is_closed_by_the_proxy_first():
    caddys_default = 120
    assert workers.configuration(1).timeout_keep_alive > caddys_default


def test_uvicorn_still_has_every_method_that_is_overridden():
    overridden = {name for name, value in vars(BoundedWebSocket).items() if callable(value)}
    assert overridden and overridden <= set(vars(WebSocketsSansIOProtocol))


@pytest.fixture
def talker():
    """The address of a server that sends without end, and an event that is set once it has lost its client."""
    lost = Event()

    async def talk(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        with suppress(OSError):
            for _ in range(200):
                await send({"type": "websocket.send", "bytes": bytes(500_000)})
            return
        lost.set()

    pings = {"ws_ping_interval": 0.5, "ws_ping_timeout": 0.1, "ws_per_message_deflate": False}
    server = uvicorn.Server(uvicorn.Config(talk, ws=BoundedWebSocket, lifespan="off", log_config=None, **pings))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield f"ws://127.0.0.1:{listener.getsockname()[1]}", lost
        server.should_exit = server.force_exit = True
        thread.join()


def test_a_client_that_never_reads_is_dropped_when_its_ping_is_overdue(talker):
    url, lost = talker
    with connect(url, max_queue=1, close_timeout=0, ping_interval=None, proxy=None):
        assert lost.wait(PATIENCE)


def test_a_ping_is_awaited_for_as_long_as_the_slowest_line_takes_over_what_went_before(monkeypatch):
    async def send_and_ping():
        config = workers.configuration(1)
        config.app, config.log_level = lambda *_: None, None
        protocol, waits = BoundedWebSocket(config, uvicorn.server.ServerState(), {}), []
        monkeypatch.setattr(WebSocketsSansIOProtocol, "send", lambda *_: asyncio.sleep(0))
        protocol.transport = Mock(is_closing=lambda: False)
        protocol.conn = Mock(data_to_send=list)
        await protocol.send({"type": "websocket.send", "text": "é" * 150_000})
        for _ in range(2):
            protocol.send_keepalive_ping()
            waits.append(round(protocol.pong_timer.when() - protocol.loop.time(), -1))
        return waits

    assert asyncio.run(send_and_ping()) == [160, 60]
