"""Finding a browser's session, and keeping it alive. A guest has nothing else to hold a seat by."""

from collections.abc import Mapping
from contextlib import suppress

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, get_user
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from tables.accounts.models import User


def moved_session(cookies: Mapping[str, str]) -> str:
    """The key of a session in this database that came under another cookie name, or "".

    The name depends on the database's, so it changes when the data is moved or restored elsewhere.
    """
    keys = [key for name, key in cookies.items() if name.startswith(settings.SESSION_COOKIE_PREFIX) and key.isalnum()]
    return Session.objects.filter(pk__in=keys).order_by("-expire_date").values_list("pk", flat=True).first() or ""


def user_of(session_key: str) -> User | None:
    """Who is signed in on a session, by the same checks as for a page."""
    if not (session_key.isascii() and session_key.isalnum()):  # Postgres raises an error for a NUL.
        return None
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = get_user(request)
    return user if isinstance(user, User) else None


def sign_out_other_devices(request: HttpRequest, user: User) -> None:
    """`update_session_auth_hash` would also change this session's key, and so sign out this browser's open sockets."""
    User.objects.filter(pk=user.pk).update(sign_outs=F("sign_outs") + 1)
    user.refresh_from_db()
    request.session[HASH_SESSION_KEY] = user.get_session_auth_hash()
    request.session.save()


class LastingSessions(MiddlewareMixin):
    """Accepts a moved session, and renews a session on each day's first page, since it expires from its last change."""

    def process_view(self, request: HttpRequest, *_: object) -> None:
        # Raised here it would be a server error. The view meets the same outage, and that is explained.
        with suppress(OperationalError):
            self._find_and_renew(request)

    def _find_and_renew(self, request: HttpRequest) -> None:
        # The other cookie is left as it is, because its own server may still be running.
        if not request.session.keys() and (key := moved_session(request.COOKIES)):
            request.session = SessionStore(key)
            request.session.pop("seen", None)  # Renewing it sets our own cookie.
        today = timezone.now().date().isoformat()
        if request.method == "GET" and request.user.is_authenticated and request.session.get("seen") != today:
            request.session["seen"] = today
            try:
                request.session.save()
            # Django's undocumented name for a failed save. A full disk should not stop anyone from reading.
            except UpdateError:
                request.session.modified = False

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # Django deletes a cookie whose session has ended. Signing in reloads the browser's other tabs, and one that
        # asked with the old cookie would delete the new.
        if request.method == "GET":
            request.COOKIES.pop(settings.SESSION_COOKIE_NAME, None)
        return response
