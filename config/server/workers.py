"""Run uvicorn's worker processes on a socket that is already listening."""

import socket
import sys
from contextlib import suppress

import uvicorn
from uvicorn.supervisors import Multiprocess

from config.server.websocket import BoundedWebSocket

LARGEST_SOCKET_MESSAGE = 256 * 1024


def configuration(workers: int) -> uvicorn.Config:
    windows = sys.platform == "win32"
    return uvicorn.Config(
        "config.asgi:application",
        workers=workers,
        lifespan="on",
        # Windows's default loop stops accepting for good after one aborted connection.
        # The selector loop fails past 512 sockets, so pages get a 503 well before that.
        loop="asyncio:SelectorEventLoop" if windows else "auto",
        limit_concurrency=400 if windows else None,
        ws=BoundedWebSocket,
        ws_max_size=LARGEST_SOCKET_MESSAGE,
        ws_ping_timeout=60,  # A phone can lose its signal for this long and keep its connection.
        ws_per_message_deflate=False,
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        # Longer than Caddy's two minutes. A form sent down a connection just as the server closes it gets a 502.
        timeout_keep_alive=130,
        timeout_graceful_shutdown=10,
        timeout_worker_healthcheck=30,
    )


def run(listener: socket.socket, workers: int) -> None:
    """`uvicorn.run` takes no open socket on Windows, so this calls what it calls. `Multiprocess` is undocumented."""
    if workers > 1:
        Multiprocess(configuration(workers), sockets=[listener]).run()
    else:
        with suppress(KeyboardInterrupt):  # Uvicorn raises the signal again once it has shut down.
            uvicorn.Server(configuration(workers)).run([listener])
