from contextlib import ExitStack, closing

import pytest

from tests.support.seat import Seat


@pytest.fixture
def sit():
    """`sit(server)` starts a table, and `sit(server, at=gm)` joins one."""
    with ExitStack() as seats:

        def sit(server, name="Gail", at=None):
            seat = Seat.join(at.invite, name, server.url) if at else Seat.start(server.url, name)
            return seats.enter_context(closing(seat))

        yield sit


@pytest.fixture
def refusal():
    """The one line with which a command stopped."""

    def refusal(result):
        assert result.returncode == 1, result.stdout + result.stderr
        (line,) = result.stderr.splitlines()
        return line

    return refusal
