"""Postgres's pool of connections, which Django leaves open at exit. Python 3.13 then waits 20 s for its threads."""

from django.db import connections


def close_pool() -> None:
    for connection in connections.all(initialized_only=True):
        if close := getattr(connection, "close_pool", None):
            close()
