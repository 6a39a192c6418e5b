"""Error pages for hosting problems. Each names the cause and the fix, and needs no session or database."""

import logging

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from config.environment import origin

logger = logging.getLogger(__name__)


def _page(status: int, cause: str, **details: str) -> HttpResponse:
    context = {"cause": cause, "public_url": settings.PUBLIC_URL, **details}
    return HttpResponse(render_to_string("hosting/trouble.html", context), status=status)


def _plain_origin(address: str) -> str:
    """A header becomes part of a suggested command only if it is a plain origin."""
    try:
        return origin(address)
    except ImproperlyConfigured:
        return ""


def unknown_address(request: HttpRequest) -> HttpResponse:
    scheme = request.headers.get("X-Forwarded-Proto", "http").split(",")[0].strip()
    address = _plain_origin(f"{scheme}://{request.headers.get('Host', '')}")
    logger.warning("Refused a request for %s. If that is this server, pass it as --public-url.", address or "no host")
    return _page(400, "address", address=address)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    address = _plain_origin(request.headers.get("Origin", ""))
    if reason.startswith("Origin checking failed"):
        return _page(403, "origin", address=address)
    return _page(403, "cookies" if settings.CSRF_COOKIE_NAME not in request.COOKIES else "stale")


def database_down() -> HttpResponse:
    return _page(503, "database")
