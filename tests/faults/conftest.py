from contextlib import ExitStack

import pytest

from tests.faults.wire import Wire
from tests.tables.conftest import cast, seat_at

__all__ = ["cast", "seat_at"]


@pytest.fixture
def wire_to():
    """`wire_to(process)` is a proxy in front of it, for as long as the test lasts."""
    with ExitStack() as stack:
        yield lambda process: stack.enter_context(Wire(process.port))
