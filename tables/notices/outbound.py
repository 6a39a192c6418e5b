"""The only way in which this server calls another: https, to listed hosts, with a timeout and no redirect."""

from collections.abc import Collection
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

import httpx
from django.conf import settings

TIMEOUT = 10  # seconds
LONGEST_ADDRESS = 2_000


class Failure(Exception):
    """A request that did not succeed. Its text is for a GM, and never holds the address."""

    def __init__(self, problem: str, status: int = 0, wait: float = 0, code: object = None) -> None:
        super().__init__(problem)
        self.status = status
        self.wait = wait  # seconds that the service asked for
        self.code = code  # Discord's own

    @property
    def gone(self) -> bool:
        """The address must not be called again."""
        return self.status in (401, 403, 404, 410)


def allowed(address: str, hosts: Collection[str]) -> bool:
    """Parsed by the library that makes the request, so that the two cannot disagree on the host."""
    try:
        url = httpx.URL(address)
        host = url.raw_host.decode("ascii")
    except (httpx.InvalidURL, UnicodeError):
        return False
    # The product has no such setting, and no variable sets it. Tests name their stand-ins in it.
    if f"{url.scheme}://{host}:{url.port}" in getattr(settings, "NOTICE_STAND_INS", ()):
        return True
    plain = url.scheme == "https" and url.port is None and not url.userinfo and len(address) <= LONGEST_ADDRESS
    return plain and host.replace(".", "").replace("-", "").isalnum() and any(fnmatchcase(host, one) for one in hosts)


def request(method: str, address: str, hosts: Collection[str], service: str, **options: Any) -> httpx.Response:
    if not (settings.NOTICES and allowed(address, hosts)):
        raise Failure(f"This server may not call that address of {service}.", 403)
    try:
        response = _client().request(method, address, timeout=TIMEOUT, **options)
    except httpx.HTTPError as error:
        cause = "did not answer in time" if isinstance(error, httpx.TimeoutException) else "could not be reached"
        raise Failure(f"{service} {cause}.") from None
    if response.is_success:
        return response
    status, body, wait = response.status_code, json_object(response), 0.0
    with suppress(TypeError, ValueError):
        wait = float(body.get("retry_after") or response.headers.get("Retry-After", 0))
    raise Failure(
        f"{service} answered {status}, {httpx.codes.get_reason_phrase(status)}.", status, wait, body.get("code")
    )


def json_object(response: httpx.Response) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(body := response.json(), dict):
            return body
    return {}


@cache
def _client() -> httpx.Client:
    return httpx.Client(follow_redirects=False, trust_env=False, headers={"User-Agent": "Small Hours"})
