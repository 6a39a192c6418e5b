import logging

import httpx
import pytest

from config.server.logs import RedactingFormatter

TOKEN = "0123456789abcdef0123456789abcdef"


def logged(message, error=None):
    return RedactingFormatter().format(logging.makeLogRecord({"msg": message, "exc_info": error}))


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        (f"Internal Server Error: /join/{TOKEN}/", "Error: /join/***/"),
        (f"Forbidden (CSRF cookie not set.): /seat/{TOKEN}", "/seat/***"),
        (f"GET /chronicle/{TOKEN}/night/2/", "/chronicle/***/night/2/"),
        (f"GET /login/?next=%2Fseat%2F{TOKEN} 500", "/login/?*** 500"),
        (f"cannot reach postgres://ada:{TOKEN}@db/night", "postgres://ada:***@db/night"),
        (f"cannot reach redis://:{TOKEN}@cache", "redis://:***@cache"),
        ('File "/srv/tables/chronicle/views.py", line 3', "/srv/tables/chronicle/views.py"),
    ],
)
def test_secrets_are_struck_out_and_the_rest_stays(message, kept):
    assert kept in logged(message)
    assert TOKEN not in logged(message)


def test_a_traceback_is_covered_too():
    with pytest.raises(ValueError) as raised:
        raise ValueError(f"/seat/{TOKEN}/")
    assert logged("failed", (raised.type, raised.value, raised.tb)).endswith("ValueError: /seat/***/")


def test_the_access_log_names_routes_and_never_links(start_embedded):
    server = start_embedded(env={"SMALLHOURS_ACCESS_LOG": "1"})
    with httpx.Client(base_url=server.url) as client:
        for path in (f"/join/{TOKEN}/", f"/seat/{TOKEN}", f"/jion/{TOKEN}/", f"/?from={TOKEN}"):
            client.get(path)
            client.post(path)
    server.stop()
    assert "GET /join/<slug:token>/ 404" in server.log
    assert "GET (no route) 404" in server.log
    assert TOKEN not in server.log
