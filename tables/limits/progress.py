"""Lets a page follow the long request that it made. It adds `?progress=` and a random id, and then asks by that id."""

import re
import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from redis import RedisError

from tables.limits import long_work

SECONDS_BETWEEN_REPORTS = 0.25
KEPT_SECONDS = 600
FAILED = "That could not be downloaded. Reload the page, and try again."


class _Reporter:
    def __init__(self, id: str) -> None:
        self._id, self._due = id, 0.0

    def __call__(self, label: str, done: int, total: int) -> None:
        if time.monotonic() > self._due:
            stored = self.store({"label": label, "share": done / total})
            self._due = time.monotonic() + SECONDS_BETWEEN_REPORTS if stored else float("inf")

    def store(self, report: dict[str, Any]) -> bool:
        try:
            cache.set(f"progress:{self._id}", report, KEPT_SECONDS)
        except RedisError:
            return False  # The work matters more than its progress.
        return True


def with_progress(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a form, or a download. The page never sees a download's answer, so a refusal goes in its last report."""

    @wraps(view)
    def watched(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not (id := _id(request, "progress")):
            return view(request, *args, **kwargs)
        reporter, problem = _Reporter(id), FAILED if request.method == "GET" else ""
        reporter.store({"label": ""})
        try:
            with long_work.watched_by(reporter):
                response = view(request, *args, **kwargs)
            if request.method != "GET":
                return _unfollowed(response) if "X-Manual-Redirect" in request.headers else response
            if "Content-Disposition" in response:
                problem = ""
                return response
            # A browser would save any page as if it were the file.
            problem = " ".join(map(str, messages.get_messages(request))) or FAILED
            return HttpResponse(problem, "text/plain; charset=utf-8", status=409)
        finally:
            reporter.store({"finished": True} | ({"problem": problem} if problem else {}))

    return watched


def _unfollowed(response: HttpResponse) -> HttpResponse:
    """A script cannot see where a redirect leads without following it, which would use up that page's messages."""
    if isinstance(response, HttpResponseRedirect):
        response.status_code = 204
    return response


@require_safe
@never_cache
def progress(request: HttpRequest) -> HttpResponse:
    try:
        return JsonResponse(cache.get(f"progress:{_id(request, 'id')}", {}))
    except RedisError:
        return JsonResponse({"finished": True})


def _id(request: HttpRequest, name: str) -> str:
    sent = request.GET.get(name, "")
    return sent if re.fullmatch(r"[0-9]{1,40}", sent) else ""
