"""Whether the database and Redis answer."""

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse


def database_answers() -> bool:
    """Try twice, checking the pool in between: after Postgres restarts, every pooled connection is dead."""
    for _ in range(2):
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1")
            return True
        except Error:
            was_connected = connection.connection is not None
            connection.close()
            pool = getattr(connection, "pool", None)
            if not (pool and was_connected):
                break
            pool.check()
    return False


def redis_problem() -> str:
    """Why Redis does not answer, or nothing if it does."""
    import redis  # Slow to import, and the embedded set-up never needs it.

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        return str(error)
    return ""


def healthz(request: HttpRequest) -> JsonResponse:
    parts = {"database": database_answers()}
    if settings.REDIS_URL:
        parts["redis"] = not redis_problem()
    report = {name: "ok" if answers else "down" for name, answers in parts.items()}
    return JsonResponse(report, status=200 if all(parts.values()) else 503)
