"""Guests: users who are made for one browser, with no password."""

from secrets import token_hex

from django.contrib.auth import login
from django.http import HttpRequest

from tables.accounts.models import User


def known_as(request: HttpRequest, name: str) -> User:
    """Store the name on this browser's user, first making and signing in a guest if it has none."""
    user = request.user if isinstance(request.user, User) else User(username=f"guest {token_hex(16)}")
    user.name = name
    if user.pk:
        user.save(update_fields=["name"])
    else:
        user.set_unusable_password()
        user.save()
        login(request, user)
    return user
