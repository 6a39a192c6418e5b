import pytest

from tests.tables.stored import Stored
from tests.tables.writers import Writer


@pytest.fixture(autouse=True)
def database(db, loaded_dice):
    pass


@pytest.fixture
def stored(database):
    return Stored("nightbeasts")


@pytest.fixture
def gm(stored):
    return Writer(stored.campaign, 1)


@pytest.fixture
def ann(stored):
    return Writer(stored.campaign, 2)


@pytest.fixture
def ben(stored):
    return Writer(stored.campaign, 3)
