"""Guests: users who are made for one browser, with no password."""

from secrets import token_hex

from django.contrib.auth import login
from django.http import HttpRequest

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
