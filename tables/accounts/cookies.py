"""A session's cookie is named for its database. When the data moves, browsers still send it under the name it had."""

from collections.abc import Mapping

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin


def moved_session(cookies: Mapping[str, str]) -> str:
    """The key of a session of ours that came under another name, if any did."""
    keys = [key for name, key in cookies.items() if name.startswith(settings.SESSION_COOKIE_PREFIX) and key.isalnum()]
    return Session.objects.filter(pk__in=keys).order_by("-expire_date").values_list("pk", flat=True).first() or ""


class MovedSessions(MiddlewareMixin):
    """The other cookie is only read, as its server may still be running. The day's renewal sets our own."""

    def process_view(self, request: HttpRequest, *_: object) -> None:
        if settings.SESSION_COOKIE_NAME not in request.COOKIES and (key := moved_session(request.COOKIES)):
            request.session = SessionStore(key)
