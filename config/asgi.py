"""The ASGI application: static files, pages and the tables' websockets."""

import asyncio
import os
import sys
from typing import Any
from wsgiref.headers import Headers

from django.conf import settings
from django.core.asgi import get_asgi_application
from django.urls import resolve
from servestatic import ServeStaticASGI

from config.server import assets, garbage

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
pages = get_asgi_application()
assets.collect(settings.STATICFILES_DIRS[0], settings.STATIC_ROOT)

from config.server.limits import Receive, Send, limited  # noqa: E402
from tables import templating  # noqa: E402
from tables.notices import outbox  # noqa: E402
from tables.play.live import rooms, routing  # noqa: E402

# While a thread does long work, such as a book or an import, a move waits this long for the interpreter's lock each
# of the dozens of times that it needs it. Python's default is ten times longer.
SWITCH_SECONDS = 0.000_5


def add_policy_headers(headers: Headers, path: str, url: str) -> None:
    for name, value in settings.POLICY_HEADERS.items():
        headers[name] = value


def public_scheme(scope: Any) -> str:
    """With an https public URL, assume https unless the proxy says http. Many proxies send no such header."""
    forwarded = dict(scope["headers"]).get(b"x-forwarded-proto", b"")
    return "http" if forwarded.split(b",")[0].strip() == b"http" else "https"


async def lifespan(receive: Receive, send: Send) -> None:
    await receive()
    resolve("/")  # Imports every view now, and not during the first visit.
    templating.compile_those_pushed()
    collector = asyncio.create_task(garbage.collect_for_ever())
    sys.setswitchinterval(SWITCH_SECONDS)
    outbox.start()
    await send({"type": "lifespan.startup.complete"})
    await receive()
    collector.cancel()
    outbox.stop()
    await rooms.shut_down()
    await send({"type": "lifespan.shutdown.complete"})


sockets = limited(routing.application)
files_and_pages = ServeStaticASGI(
    limited(pages),
    root=settings.STATIC_ROOT,
    prefix=settings.STATIC_URL,
    allow_all_origins=False,
    add_headers_function=add_policy_headers,
)


async def application(scope: Any, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await sockets(scope, receive, send)
    elif scope["type"] == "http":
        if settings.SECURE_SSL_REDIRECT:
            scope["scheme"] = public_scheme(scope)
        await files_and_pages(scope, receive, send)
    else:
        await lifespan(receive, send)
