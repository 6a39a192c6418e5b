from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured

from config import environment
from config.cli import lan


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("https://play.example.org", "https://play.example.org"),
        ("HTTPS://Play.Example.ORG/", "https://play.example.org"),
        ("play.example.org", "https://play.example.org"),
        ("play.example.org:8443", "https://play.example.org:8443"),
        ("https://play.example.org:443", "https://play.example.org"),
        ("http://192.168.1.5:80/", "http://192.168.1.5"),
        ("http://[fd00::5]:8000", "http://[fd00::5]:8000"),
        ("https://nächte.example", "https://xn--nchte-gra.example"),
    ],
)
def test_a_public_url_becomes_the_origin_that_a_browser_sends(typed, origin):
    assert environment.origin(typed) == origin


@pytest.mark.parametrize(
    "typed",
    [
        "https://example.org/play",
        "https://example.org/?a",
        "ftp://example.org",
        "https://",
        "https://*.example.org",
        "https://.example.org",
        "https://example.org:port",
        "https://me@example.org",
        "https://example.org; reboot",
    ],
)
def test_anything_but_an_origin_is_refused(typed):
    with pytest.raises(ImproperlyConfigured, match="should look like"):
        environment.origin(typed)


def test_workers_that_start_together_agree_on_a_private_key(tmp_path, monkeypatch):
    monkeypatch.delenv("SECRET_KEY", raising=False)
    with ThreadPoolExecutor(8) as workers:
        (key,) = set(workers.map(environment.secret_key, [tmp_path] * 8))
    assert len(key) >= 50
    assert environment.secret_key(tmp_path) == key
    assert (tmp_path / "secret-key").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgres://ada:p%40ss%2F@db:5433/night", {"USER": "ada", "PASSWORD": "p@ss/", "HOST": "db", "PORT": 5433}),
        ("postgresql:///night", {"USER": "", "HOST": ""}),
    ],
)
def test_a_database_url_is_read(tmp_path, monkeypatch, url, expected):
    monkeypatch.setenv("DATABASE_URL", url)
    assert environment.database(tmp_path).items() >= (expected | {"NAME": "night"}).items()


@pytest.mark.django_db
def test_a_commit_is_on_disk_before_it_returns():
    from django.db import connection

    expected = {
        "sqlite": {"PRAGMA journal_mode": "wal", "PRAGMA synchronous": 2, "PRAGMA fullfsync": 1},
        "postgresql": {"SHOW synchronous_commit": "on"},
    }[connection.vendor]
    with connection.cursor() as cursor:
        assert {query: cursor.execute(query).fetchone()[0] for query in expected} == expected


def test_the_wifi_address_comes_before_bridges_and_vpns():
    found = ["127.0.0.1", "169.254.3.4", "172.17.0.1", "192.168.56.1", "100.101.1.2", "10.8.0.6", "192.168.1.23"]
    ranked = ["192.168.1.23", "10.8.0.6", "100.101.1.2", "192.168.56.1", "172.17.0.1", "169.254.3.4"]
    assert lan.likeliest_first(found) == ranked


@pytest.mark.parametrize(("typed", "on"), [("", True), (" OFF ", False), ("0", False), ("false", False), ("Yes", True)])
def test_a_switch_is_read_as_people_spell_it(monkeypatch, typed, on):
    monkeypatch.setenv("SMALLHOURS_NOTICES", typed)
    assert environment.switch("SMALLHOURS_NOTICES", default=True) is on


def test_a_switch_that_cannot_be_read_is_not_left_on(monkeypatch):
    monkeypatch.setenv("SMALLHOURS_NOTICES", "disabled")
    with pytest.raises(ImproperlyConfigured, match="SMALLHOURS_NOTICES should be 'on' or 'off', not 'disabled'"):
        environment.switch("SMALLHOURS_NOTICES", default=True)
