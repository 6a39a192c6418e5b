"""What the pages of every app share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from rules.core.refusal import Refusal
from tables.accounts.receipts import View, once
from tables.limits.quotas import TooMany


def form_page(view: View) -> View:
    """For a page that takes its own form, which becomes safe to send twice."""
    return require_http_methods(["GET", "HEAD", "POST"])(never_cache(once(view)))


def form_action(view: View) -> View:
    """For an address that takes a form but has no page. The form becomes safe to send twice."""
    return require_POST(once(view))


@contextmanager
def explaining(form: forms.BaseForm) -> Iterator[None]:
    """Catch a `Refusal` and add it to the form's errors."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, forms.ValidationError(str(refusal), "quota" if isinstance(refusal, TooMany) else None))


@contextmanager
def reporting(request: HttpRequest) -> Iterator[None]:
    """Catch a `Refusal` and show it as a message on the next page."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))


def status(form: forms.BaseForm) -> int:
    return 429 if form.has_error(NON_FIELD_ERRORS, "quota") else 200


def problems(form: forms.BaseForm) -> list[str]:
    return [str(problem) for field in form.errors.values() for problem in field]


def whole_number(asked: str) -> int:
    """A number from an address or a form, small enough for any database. Anything else is not found."""
    if not (asked.isascii() and asked.isdigit() and len(asked) <= 9):
        raise Http404
    return int(asked)


def local_address(request: HttpRequest, name: str) -> str:
    """The page of this site that the query names to return to, or "" if it names none, or another site."""
    address = request.GET.get(name, "")
    return address if address.startswith("/") and url_has_allowed_host_and_scheme(address, None) else ""


def may_start_tables(request: HttpRequest) -> bool:
    return settings.TABLE_STARTERS == "anyone" or bool(getattr(request.user, "may_start_tables", False))


def download(content: bytes, content_type: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
    return HttpResponse(content, content_type, headers=headers)
