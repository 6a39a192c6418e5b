"""Turn what the operator configured into values for the settings, or into one line that says what is wrong."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.db import connections

DATABASE_FILE = "smallhours.sqlite3"
SECRET_KEY_FILE = "secret-key"
DEFAULT_PORTS = {"http": 80, "https": 443}
_ON, _OFF = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def bundled(folder: str) -> Path:
    """Templates and static files lie beside `config/` in a checkout, and inside it in a wheel."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def data_directory() -> Path:
    chosen = variable("SMALLHOURS_DATA_DIR") or platformdirs.user_data_dir("smallhours", appauthor=False)
    directory = Path(chosen).expanduser().resolve()
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=directory).close()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data directory {directory} ({error.strerror}). Choose another with --data-dir."
        ) from error
    return directory


def secret_key(directory: Path) -> str:
    if given := variable("SECRET_KEY"):
        return given
    path = directory / SECRET_KEY_FILE
    try:
        # Appending lets workers that start together agree: each takes the first line.
        with open(path, "a+", encoding="ascii", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            if file.tell() == 0:
                file.write(secrets.token_urlsafe(50) + "\n")
                file.flush()
                os.fsync(file.fileno())
            file.seek(0)
            return file.readline().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot open the secret key {path} ({error.strerror}).") from error


def origin(address: str) -> str:
    """The address as a browser sends it in `Origin`. A bare name means https."""
    if not address:
        return ""
    problem = f"The public URL should look like https://play.example.org, with no path; {address!r} does not."
    try:
        parts = urlsplit(address if "://" in address else f"https://{address}")
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError as error:
        raise ImproperlyConfigured(problem) from error
    extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
    if parts.scheme not in DEFAULT_PORTS or extras or not re.fullmatch(r"[a-z0-9_.:-]+", host):
        raise ImproperlyConfigured(problem)
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, DEFAULT_PORTS[parts.scheme]) else f":{port}")


def table_starters() -> str:
    choice = variable("SMALLHOURS_TABLE_STARTERS").lower() or "anyone"
    if choice not in ("anyone", "allowed"):
        raise ImproperlyConfigured(f"SMALLHOURS_TABLE_STARTERS should be 'anyone' or 'allowed', not {choice!r}.")
    return choice


def switch(name: str, default: bool) -> bool:
    typed = variable(name)
    if typed and typed.lower() not in _ON + _OFF:
        raise ImproperlyConfigured(f"{name} should be 'on' or 'off', not {typed!r}.")
    return typed.lower() in _ON if typed else default


def number(name: str, default: float) -> float:
    typed = variable(name) or str(default)
    with suppress(ValueError):
        if 0.01 <= float(typed) <= 1e9:
            return float(typed)
    raise ImproperlyConfigured(f"{name} should be a number from 0.01 to 1000000000, not {typed!r}.")


def redis_url() -> str:
    return _service_url("REDIS_URL", "redis://host:6379/0", ("redis", "rediss", "unix"))


def database(directory: Path) -> dict[str, Any]:
    url = _service_url("DATABASE_URL", "postgres://user:password@host:5432/name", ("postgres", "postgresql"))
    return _postgres(url) if url else _sqlite(directory / DATABASE_FILE)


def _service_url(name: str, example: str, schemes: tuple[str, ...]) -> str:
    """A raw / or # in a password turns part of it into a host or port, which a driver's errors would then quote."""
    url = variable(name)
    if not url:
        return ""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.port != 0 and url.count("@") == parts.netloc.count("@"):
            return url
    raise ImproperlyConfigured(f"{name} should look like {example}, with any password URL-encoded.")


def _sqlite(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {
            # SQLite has no row locks, so every transaction takes the write lock at its start.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": (
                # On macOS a commit reaches the disk, and not just its cache, only with fullfsync.
                "PRAGMA fullfsync=ON; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
                # Deleted words and pictures are overwritten, and not left in the file's free pages.
                "PRAGMA secure_delete=ON; "
                # A move waits for each checkpoint, so have a quarter as many as by default.
                "PRAGMA wal_autocheckpoint=4000"
            ),
        },
    }


def _postgres(url: str) -> dict[str, Any]:
    config: dict[str, Any] = environ.Env.db_url_config(url)
    if not config["NAME"]:
        raise ImproperlyConfigured("DATABASE_URL should end with the name of a database.")
    # A pool, because CONN_MAX_AGE under ASGI keeps one connection for every request's thread.
    # It stops reconnecting early and lets the next request try, since its own back-off runs for five minutes.
    pool = {"min_size": 2, "max_size": 16, "timeout": 5, "reconnect_timeout": 2}
    # A connection that a firewall or a failover has silently dropped fails in seconds, not a quarter of an hour.
    timeouts = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 5, "keepalives_interval": 2}
    config["OPTIONS"] = {**timeouts, **config.get("OPTIONS", {}), "pool": pool}
    # A cursor belongs to a session, which PgBouncer swaps between transactions.
    config["DISABLE_SERVER_SIDE_CURSORS"] = True
    return config


def close_pool() -> None:
    """Django leaves Postgres's pool open at exit, and Python 3.13 then waits 20 s. The method is undocumented."""
    for connection in connections.all(initialized_only=True):
        if close := getattr(connection, "close_pool", None):
            close()
