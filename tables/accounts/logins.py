"""Who is signed in on many sessions at once. Django's `get_user` makes the same checks, with two queries for each."""

from collections.abc import Collection

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from msgspec import Struct

from tables.accounts.models import User


class Login(Struct, frozen=True):
    user: int
    password_hash: str  # as it was at signing in

    def stands_for(self, user: User) -> bool:
        return constant_time_compare(self.password_hash, user.get_session_auth_hash())


def logins_of(session_keys: Collection[str]) -> dict[str, Login]:
    # Anyone can send any cookie, and one that the database refuses must not fail the others.
    keys = [key for key in session_keys if key.isascii() and key.isalnum()]
    stored = Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now()).values_list("pk", "session_data")
    sessions = {key: SessionStore().decode(data) for key, data in stored}
    return {
        key: Login(int(session[SESSION_KEY]), session.get(HASH_SESSION_KEY, ""))
        for key, session in sessions.items()
        if SESSION_KEY in session and session.get(BACKEND_SESSION_KEY) in settings.AUTHENTICATION_BACKENDS
    }
