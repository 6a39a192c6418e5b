"""What is refused before Django sees it. Django would first store a request's whole body, however long."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.template.loader import render_to_string

from config.server.middleware import POLICY_HEADERS
from tables.limits.addresses import household
from tables.limits.pace import REQUESTS
from tables.transfers.campaign_file import MEGABYTE, SIZE_LIMIT

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]
Application = Callable[[Any, Receive, Send], Awaitable[None]]

FORM_LIMIT = MEGABYTE
UPLOAD_PATH = "/import/"


class TooLong(Exception):
    """A body that gave no length has passed its limit."""


def guarded(application: Application) -> Application:
    async def gate(scope: Any, receive: Receive, send: Send) -> None:
        if not REQUESTS.allows(household((scope.get("client") or [""])[0])):
            await _refuse(scope, send, 429)
        elif scope["type"] == "websocket":
            await application(scope, receive, send)
        else:
            stated = SIZE_LIMIT if scope["path"] == UPLOAD_PATH else FORM_LIMIT
            try:
                # A file at the limit comes wrapped in a form.
                await application(scope, _no_longer_than(stated + 10_000, scope, receive), send)
            except TooLong:
                await _refuse(scope, send, 413, megabytes=stated // MEGABYTE)

    return gate


def _no_longer_than(limit: int, scope: Message, receive: Receive) -> Receive:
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


async def _refuse(scope: Message, send: Send, status: int, **details: int) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})
        return
    headers = POLICY_HEADERS | {"Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store"}
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    await send({"type": "http.response.body", "body": render_to_string(f"{status}.html", details).encode()})
