"""Lets a page follow the long request that it made. It adds `?progress=` and a random id, and then asks by that id."""

import re
import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from redis import RedisError

from tables.limits import long_work

SECONDS_BETWEEN_REPORTS = 0.25
KEPT_SECONDS = 600


class _Reporter:
    def __init__(self, id: str) -> None:
        self._id, self._due = id, 0.0

    def __call__(self, label: str, done: int, total: int) -> None:
        if time.monotonic() > self._due:
            self.store({"label": label, "share": done / total})

    def store(self, report: dict[str, Any]) -> None:
        try:
            cache.set(f"progress:{self._id}", report, KEPT_SECONDS)
        except RedisError:
            self._due = float("inf")  # The work matters more than its progress.
        else:
            self._due = time.monotonic() + SECONDS_BETWEEN_REPORTS


def with_progress(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def watched(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not (id := _id(request, "progress")):
            return view(request, *args, **kwargs)
        reporter = _Reporter(id)
        try:
            with long_work.watched_by(reporter):
                return view(request, *args, **kwargs)
        finally:
            reporter.store({"finished": True})

    return watched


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
