"""Makes a form safe to send twice: the first request acts, and a repeat is given the same redirect.

Django masks the CSRF token afresh for each form that it renders, so the token serves as the form's idempotency key.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.sessions.backends.db import SessionStore
from django.db import IntegrityError, connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from tables.accounts.models import Receipt

View = Callable[..., HttpResponse]

KEPT_FOR = timedelta(days=1)
# A browser drops the answer to a first tap, cookie and all, so for this long a repeat is given that session.
SESSION_OFFERED_FOR = timedelta(minutes=10)
# For the first request to finish. Proxies give up after a minute.
SECONDS_TO_WAIT = 45
SECONDS_BETWEEN_LOOKS = 0.1


def once(view: View) -> View:
    """The view must redirect when it has changed something. After any other answer, a repeat runs it again."""

    @csrf_protect
    def checked(request: HttpRequest, key: dict[str, str] | None, /, *args: Any, **kwargs: Any) -> HttpResponse:
        if key is None:
            return view(request, *args, **kwargs)
        receipt = _claim(key)
        if receipt is None:
            return render(request, "accounts/unfinished.html", status=409)
        _resume_session(request, receipt.form)
        if receipt.location:
            return _replay(request, receipt)
        return _record(request, receipt, lambda: view(request, *args, **kwargs))

    @csrf_exempt
    @wraps(view)
    def page(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        key, session = _key(request), request.session.session_key
        # Signing in changes the CSRF secret, so a repeat from the session that it began would fail the check.
        if key and session and (receipt := Receipt.objects.filter(**key, session=session).first()):
            return _replay(request, receipt)
        return checked(request, key, *args, **kwargs)

    return page


def _key(request: HttpRequest) -> dict[str, str] | None:
    if not (token := request.POST.get("csrfmiddlewaretoken")):
        return None
    files = [(file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    parts = {"form": (request.path, token), "content": (sorted(request.POST.lists()), files)}
    return {name: salted_hmac(name, ascii(part), algorithm="sha256").hexdigest() for name, part in parts.items()}


def _claim(key: dict[str, str]) -> Receipt | None:
    """A finished receipt to replay or a new one to fill in, or None if another request keeps the form too long.

    The lock is a row rather than a transaction, which on SQLite would stop every table during an import.
    """
    Receipt.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
    deadline = time.monotonic() + SECONDS_TO_WAIT
    while not (finished := Receipt.objects.filter(**key).exclude(location="").first()):
        try:
            with transaction.atomic():
                return Receipt.objects.create(**key)
        except IntegrityError:
            if time.monotonic() > deadline:
                return None
            connection.close()  # Other requests need the pool meanwhile.
            time.sleep(SECONDS_BETWEEN_LOOKS)
    return finished


def _resume_session(request: HttpRequest, form: str) -> None:
    recent = Receipt.objects.filter(form=form, at__gt=timezone.now() - SESSION_OFFERED_FOR).exclude(session="")
    if (receipt := recent.order_by("at").last()) and request.session.exists(receipt.session):
        request.session = SessionStore(receipt.session)
        request.session.modified = True  # so that its cookie is sent


def _record(request: HttpRequest, receipt: Receipt, act: Callable[[], HttpResponse]) -> HttpResponse:
    session_before = request.session.session_key
    try:
        response = act()
        if not isinstance(response, HttpResponseRedirect):
            return response
        receipt.notices = [(notice.level, notice.message) for notice in messages.get_messages(request)]
        _notify(request, receipt)
        if any(level == messages.ERROR for level, _ in receipt.notices):
            return response
        if request.session.modified and not request.session.is_empty():
            request.session.save()  # A repeat may read it before the middleware saves it.
            if request.session.session_key != session_before:
                receipt.session = request.session.session_key or ""
        receipt.location = response.url
        receipt.save()
        return response
    finally:
        if not receipt.location:
            receipt.delete()


def _replay(request: HttpRequest, receipt: Receipt) -> HttpResponse:
    _notify(request, receipt)
    return HttpResponseRedirect(receipt.location)


def _notify(request: HttpRequest, receipt: Receipt) -> None:
    list(messages.get_messages(request))  # Reading clears any that the first answer delivered.
    for level, text in receipt.notices:
        messages.add_message(request, level, text)
