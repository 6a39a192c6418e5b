"""Being someone without signing up."""

from secrets import token_hex

from django.contrib.auth import login
from django.contrib.sessions.backends.base import UpdateError
from django.http import HttpRequest
from django.utils import timezone

from tables.accounts.models import User


def known_as(request: HttpRequest, name: str) -> User:
    """This browser's user, who is made and signed in if there is none."""
    user = request.user if isinstance(request.user, User) else User(username=f"guest {token_hex(16)}")
    user.name = name
    if user.pk:
        user.save(update_fields=["name"])
    else:
        user.set_unusable_password()
        user.save()
        login(request, user)
    return user


def stay_signed_in(request: HttpRequest) -> None:
    """A session runs from its last change, and a guest has nothing else, so each day's visit renews it."""
    today = timezone.now().date().isoformat()
    if request.session.get("seen") != today:
        request.session["seen"] = today
        try:
            request.session.save()
        except UpdateError:  # The disk is full, which is no reason to keep anyone from their table.
            request.session.modified = False
