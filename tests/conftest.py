"""Fixtures for real parts: servers, Postgres, Redis and Chromium. docs/contributing.md describes them."""

import os
import shutil
import sys
from contextlib import ExitStack, contextmanager
from itertools import count

import pytest

# The tests start Python hundreds of times, and each start would compile the product again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

pytest.register_assert_rewrite("tests.support")

from tests.support.dice import LoadedDice  # noqa: E402
from tests.support.server import Server  # noqa: E402

STORAGE_FIXTURES = {"db", "transactional_db", "server", "start_server"}
# A browser sees no difference between the set-ups, and the rest choose their own.
RUN_ONCE_FIXTURES = {"browser", "window", "windows", "postgres", "redis", "start_embedded"}
PROGRAM_FIXTURES = RUN_ONCE_FIXTURES | {"module_server", "start_server"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def pytest_configure(config):
    config.addinivalue_line("markers", "starts_programs: has a fixture that starts a server or a browser")
    # Selenium makes this call itself, for WebKitGTK.
    config.addinivalue_line("filterwarnings", "ignore:setting remote_server_addr:DeprecationWarning")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        used = set(item.fixturenames)
        if (used & STORAGE_FIXTURES or item.get_closest_marker("django_db")) and not used & RUN_ONCE_FIXTURES:
            item.add_marker("both_setups")
        if used & PROGRAM_FIXTURES:
            item.add_marker("starts_programs")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"{report.longrepr[2]}, and --no-skips is on"
    if report.failed:
        for value in getattr(item, "funcargs", {}).values():
            for server in getattr(value, "started", [value]) if callable(value) else [value]:
                if isinstance(server, Server):
                    report.sections.append((f"server on port {server.port}", server.log[-5000:]))
    return report


@pytest.fixture(scope="session")
def static_cache(tmp_path_factory):
    """Shared by the servers, so that only the first compresses the static files."""
    return tmp_path_factory.mktemp("static")


@contextmanager
def server_factory(folder, static_cache, set_up):
    """Yields `start(*flags, env=, workers=, seed=, beside=)`. A server `beside` another shares all its storage."""
    numbers = count(1)

    def start(*flags, env=None, beside=None, **options):
        env = (beside.env if beside else {}) | (env or {})
        if set_up.get("DATABASE_URL") and "DATABASE_URL" not in env:
            from tests.support.services import drop_database, new_database

            env["DATABASE_URL"] = new_database(set_up["DATABASE_URL"])
            stack.callback(drop_database, set_up["DATABASE_URL"], env["DATABASE_URL"])
        env.setdefault("REDIS_URL", set_up.get("REDIS_URL", ""))
        server = Server(beside.folder if beside else folder / f"server{next(numbers)}", *flags, env=env, **options)
        if not beside:
            server.data_dir.mkdir()
            (server.data_dir / "static").symlink_to(static_cache)
        start.started.append(server)
        return stack.enter_context(server)

    start.started = []
    with ExitStack() as stack:
        yield start


@pytest.fixture
def start_server(tmp_path, static_cache):
    """Starts servers of the test's own, on the set-up that the run's DATABASE_URL and REDIS_URL choose."""
    with server_factory(tmp_path, static_cache, os.environ) as start:
        yield start


@pytest.fixture
def start_embedded(tmp_path, static_cache):
    """The same, always on SQLite with no Redis."""
    with server_factory(tmp_path / "embedded", static_cache, {}) as start:
        yield start


@pytest.fixture
def start_on_postgres(tmp_path, static_cache, postgres, redis):
    """The same, always on the `postgres` and `redis` fixtures."""
    set_up = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
    with server_factory(tmp_path / "community", static_cache, set_up) as start:
        yield start
        _revive(postgres)


@pytest.fixture(scope="module")
def module_server(tmp_path_factory, static_cache):
    with server_factory(tmp_path_factory.mktemp("module"), static_cache, os.environ) as start:
        yield start()


@pytest.fixture
def server(module_server):
    """One server for a module's tests, with its dice seeded afresh for each."""
    module_server.dice.force()
    module_server.dice.reseed(0)
    return _revive(module_server)


def _revive(process):
    return process if process.running else process.start()


@pytest.fixture(scope="session")
def session_postgres():
    from tests.support.services import Postgres

    with Postgres() as postgres:
        yield postgres


@pytest.fixture
def postgres(session_postgres):
    """A Postgres that the test may stop, kill and start."""
    return _revive(session_postgres)


@pytest.fixture
def redis():
    """A Redis that the test may stop, kill and start."""
    from tests.support.services import Redis

    with Redis() as redis:
        yield redis


@pytest.fixture
def loaded_dice(tmp_path, monkeypatch):
    """Seeded dice that can be forced, for moves made in the test's own process."""
    dice = LoadedDice(tmp_path / "dice.json")
    dice.reseed(0)
    monkeypatch.setattr("tables.play.log.chance.source", dice)
    return dice


@pytest.fixture(scope="module")
def browser():
    """For one module at a time, because Playwright's event loop occupies the thread while it lasts."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    # Names under .test reach loopback, which gives tests an origin that is not localhost.
    flags = ["--host-resolver-rules=MAP *.test 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def visitor(browser):
    """`visitor()` or `visitor(PHONE)` is a new person's page. The test fails if any page logs an error."""
    from tests.support.browser import Visitors

    visitors = Visitors(browser)
    yield visitors
    visitors.close()
