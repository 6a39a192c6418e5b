from urllib.parse import urlsplit

import pytest

from tests.faults.wire import Wire
from tests.support.browser import PHONE, take_seat
from tests.support.seat import Seat


@pytest.fixture
def wire(server):
    with Wire(server.port) as wire:
        yield wire


@pytest.fixture
def gail(server):
    gail = Seat.start(server.url)
    yield gail
    gail.close()


@pytest.fixture
def page(visitor, wire, gail):
    """Ann's phone, behind the wire, with a clock that the test can wind."""
    visitor.expect_errors("WebSocket", "/healthz")
    page = visitor(PHONE)
    page.clock.install()
    take_seat(page, wire.url + urlsplit(gail.invite).path, "Ann")
    return page
