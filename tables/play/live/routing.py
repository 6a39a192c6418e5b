"""The way in for sockets."""

from typing import Any

from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from channels.sessions import CookieMiddleware
from django.conf import settings
from django.urls import path, re_path

from tables.play.live.consumer import TableSocket


class Denier(WebsocketDenier):
    channel_layer_alias = "none"


_denier: Any = Denier.as_asgi()
_table: Any = TableSocket.as_asgi()
_routes: Any = [path("t/<slug:slug>/socket", _table), re_path("", _denier)]
_sockets: Any = CookieMiddleware(URLRouter(_routes))


async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """Only this site's own pages may open a socket, since a browser sends its cookies whoever asks."""
    headers = dict(scope["headers"])
    scheme = "https" if scope["scheme"] == "wss" else "http"
    own = f"{scheme}://{headers.get(b'host', b'').decode('latin-1')}"
    origin = headers.get(b"origin", b"").decode("latin-1")
    if origin and origin in (own, settings.PUBLIC_URL):
        await _sockets(scope | {"public_origin": settings.PUBLIC_URL or own}, receive, send)
    else:
        await _denier(scope, receive, send)
