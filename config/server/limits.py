"""Limit the rate of requests and the size of bodies, before Django stores a whole body of any length."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string

from tables.campaigns.space import MEGABYTE
from tables.limits.addresses import household
from tables.limits.pace import REQUESTS
from tables.pictures.album import UPLOAD_LIMIT
from tables.transfers.campaign_file import SIZE_LIMIT
from tables.world.packs import pack_file

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]
Application = Callable[[Any, Receive, Send], Awaitable[None]]

FORM_LIMIT = MEGABYTE
UPLOAD_PATH = "/import/"
PACK_PATH = "/world/packs/add/"
PICTURE_PATH = "/picture/"  # how the address of any form that takes a picture ends


class TooLong(Exception):
    """A request's body is over its limit."""


def limited(application: Application) -> Application:
    async def middleware(scope: Any, receive: Receive, send: Send) -> None:
        if not REQUESTS.allows(household((scope.get("client") or [""])[0])):
            await _refuse(scope, send, 429)
        elif scope["type"] == "websocket":
            await application(scope, receive, send)
        else:
            limit = _body_limit(scope["path"])
            try:
                # A file at the limit comes wrapped in a form.
                await application(scope, _limit_body(limit + 10_000, scope, receive), send)
            except TooLong:
                await _refuse(scope, send, 413, megabytes=limit // MEGABYTE)

    return middleware


def _body_limit(path: str) -> int:
    if path.endswith(PICTURE_PATH):
        return UPLOAD_LIMIT
    if path.endswith(PACK_PATH):
        return pack_file.SIZE_LIMIT
    return SIZE_LIMIT if path == UPLOAD_PATH else FORM_LIMIT


def _limit_body(limit: int, scope: Any, receive: Receive) -> Receive:
    if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
        raise TooLong

    async def counted() -> Any:
        nonlocal limit
        message = await receive()
        limit -= len(message.get("body", b""))
        if limit < 0:
            raise TooLong
        return message

    return counted


async def _refuse(scope: Any, send: Send, status: int, **details: int) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})
        return
    headers = settings.POLICY_HEADERS | {"Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store"}
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    await send({"type": "http.response.body", "body": render_to_string(f"{status}.html", details).encode()})
