"""Limits on rare, costly actions. Workers share their counts through Redis, or keep their own without it."""

import logging
import math
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from limits import RateLimitItem, RateLimitItemPerMinute
from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter
from msgspec import Struct

from rules.core.refusal import Refusal
from rules.core.text import count, folded
from tables.limits.addresses import household

logger = logging.getLogger(__name__)

T = TypeVar("T")

# Seconds for which Redis is left alone after it has failed, so that only one visitor waits for it.
REDIS_RETRY_SECONDS = 10


class TooMany(Refusal):
    """A quota is used up."""


class Quota(Struct, frozen=True):
    what: str
    amount: int
    minutes: int

    def use(self, who: str) -> None:
        """Count one, or raise `TooMany`."""
        window, key = self._window(), self._key(who)
        if not _with_limiter(lambda limiter: limiter.hit(window, key)):
            opens = _with_limiter(lambda limiter: limiter.get_window_stats(window, key).reset_time)
            wait = count(max(math.ceil((opens - time.time()) / 60), 1), "minute")
            raise TooMany(f"There have been too many {self.what}. Try again in {wait}.")

    def reset(self, who: str) -> None:
        _with_limiter(lambda limiter: limiter.clear(self._window(), self._key(who)))

    def _window(self) -> RateLimitItem:
        return RateLimitItemPerMinute(math.ceil(self.amount * settings.LIMIT_SCALE), self.minutes)

    def _key(self, who: str) -> str:
        """Hashed, so that Redis holds no address or username, and salted by database, since servers may share it."""
        return salted_hmac(f"{self.what} {settings.DATABASES['default']['NAME']}", who).hexdigest()


# A school or a convention is one address, so these allow for hundreds of people.
NEW_TABLES = Quota("new tables from your network", 200, 60)
NEW_SEATS = Quota("new seats from your network", 1_000, 60)
SIGN_UPS = Quota("new accounts from your network", 200, 60)
PICTURES = Quota("pictures from your network", 600, 60)
PASSWORDS = Quota("sign-in attempts from your network", 200, 15)
# The first is by household too, so that a stranger's guesses do not shut an account's owner out.
GUESSES = Quota("wrong passwords for that username", 10, 15)
GUESSES_FROM_ANYWHERE = Quota("wrong passwords for that account", 100, 15)


def visitor(request: HttpRequest) -> str:
    """The key that a client is counted under. Uvicorn has already applied a trusted proxy's X-Forwarded-For."""
    return household(request.META.get("REMOTE_ADDR", ""))


def password_tried(request: HttpRequest, username: str) -> None:
    """Counted before the password is checked, so that guesses sent together cannot all pass."""
    PASSWORDS.use(visitor(request))
    GUESSES.use(f"{visitor(request)} {folded(username)}")
    GUESSES_FROM_ANYWHERE.use(folded(username))


def password_was_right(request: HttpRequest, username: str) -> None:
    GUESSES.reset(f"{visitor(request)} {folded(username)}")
    GUESSES_FROM_ANYWHERE.reset(folded(username))


_retry_redis_at = 0.0


def _with_limiter(work: Callable[[FixedWindowRateLimiter], T]) -> T:
    global _retry_redis_at
    if settings.REDIS_URL and time.monotonic() > _retry_redis_at:
        try:
            return work(_in_redis())
        except StorageError:
            _retry_redis_at = time.monotonic() + REDIS_RETRY_SECONDS
            logger.warning("Redis is not answering, so this worker keeps its own count for limits.")
    return work(_in_memory())


@cache
def _in_redis() -> FixedWindowRateLimiter:
    url = settings.REDIS_URL.replace("unix://", "redis+unix://")
    return FixedWindowRateLimiter(RedisStorage(url, wrap_exceptions=True, socket_timeout=1, socket_connect_timeout=1))


@cache
def _in_memory() -> FixedWindowRateLimiter:
    return FixedWindowRateLimiter(MemoryStorage())
