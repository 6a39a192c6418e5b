import pytest


@pytest.fixture(autouse=True)
def seeded_database(db, loaded_dice):
    pass
