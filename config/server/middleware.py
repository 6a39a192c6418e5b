"""Django middleware: the access log, security headers, and pages for a wrong address or a lost database."""

import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost, MiddlewareNotUsed
from django.db import OperationalError, connection
from django.http import HttpRequest, HttpResponse

from config.server import errors, health

Handler = Callable[[HttpRequest], HttpResponse]

logger = logging.getLogger("config.access")


def access_log(get_response: Handler) -> Handler:
    """Log the route's pattern and never the path, which may be a secret link."""
    if not settings.ACCESS_LOG:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
        milliseconds = (time.perf_counter() - started) * 1000
        logger.info("%s %s %d %.0f ms", request.method, route, response.status_code, milliseconds)
        return response

    return middleware


def policy_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        for name, value in settings.POLICY_HEADERS.items():
            response.headers.setdefault(name, value)
        # Pages are one seat's view: a proxy must not share them, and Back must not show a stale table.
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware


def known_address(get_response: Handler) -> Handler:
    """Explain an address that the server was not told about. Health probes may use any."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path == "/healthz":
            return health.healthz(request)
        try:
            request.get_host()
        except DisallowedHost:
            return errors.unknown_address(request)
        return get_response(request)

    return middleware


class DatabaseCheck:
    """Replace pooled connections that died in a database restart, and show a 503 page while it is down."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if connection.vendor == "postgresql" and not health.database_answers():
            return errors.database_down()
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError):
            return None
        logging.getLogger(__name__).error("A page could not use the database: %s", error)
        return errors.database_down()
