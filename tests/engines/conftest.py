from contextlib import ExitStack

import pytest

from tests.engines.drivers import ENGINES
from tests.engines.window import DESKTOP, open_window


@pytest.fixture(scope="module", params=ENGINES)
def module_window(request):
    with open_window(request.param) as window:
        yield window


@pytest.fixture
def window(module_window):
    """The test runs once in each engine, in a browser that its module shares."""
    module_window.resize(DESKTOP)
    yield module_window
    module_window.visit("about:blank")


@pytest.fixture(scope="module")
def windows():
    """A window in each engine."""
    with ExitStack() as stack:
        yield [stack.enter_context(open_window(engine)) for engine in ENGINES]
