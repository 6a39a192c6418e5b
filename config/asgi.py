"""The ASGI application: static files, then pages, and the tables' sockets."""

import asyncio
import os
from typing import Any
from wsgiref.headers import Headers

import django
from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase
from django.urls import get_resolver
from servestatic import ServeStaticASGI

from config import garbage
from config.server import assets

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)
assets.collect(settings.STATICFILES_DIRS[0], settings.STATIC_ROOT)

from config.server.limits import Message, Receive, Send, guarded  # noqa: E402
from config.server.middleware import POLICY_HEADERS  # noqa: E402
from tables.play.live import rooms, routing  # noqa: E402


class Pages(ASGIHandler):
    """Runs middleware and view in one visit to a thread, where Django's handler makes two for each middleware."""

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)


def add_policy_headers(headers: Headers, path: str, url: str) -> None:
    for name, value in POLICY_HEADERS.items():
        headers[name] = value


def public_scheme(scope: Message) -> str:
    """Behind an https address a request came over https, unless the proxy says otherwise. Many say nothing."""
    forwarded = dict(scope["headers"]).get(b"x-forwarded-proto", b"")
    return "http" if forwarded.split(b",")[0].strip() == b"http" else "https"


async def lifespan(receive: Receive, send: Send) -> None:
    await receive()
    get_resolver().check()  # Imports every view now, and not during the first visit.
    collecting = asyncio.create_task(garbage.collect_for_ever())
    await send({"type": "lifespan.startup.complete"})
    await receive()
    collecting.cancel()
    await rooms.shut_down()
    await send({"type": "lifespan.shutdown.complete"})


sockets = guarded(routing.application)
files_and_pages = ServeStaticASGI(
    guarded(Pages()),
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
