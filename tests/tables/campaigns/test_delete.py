import pytest
from django.apps import apps

from tables.lobby import seats
from tests.tables.stored import Stored


def row_counts():
    return {model: model.objects.count() for model in apps.get_models() if model.__module__.startswith("tables.")}


@pytest.mark.django_db
def test_deleting_a_campaign_removes_all_its_rows_and_no_others(loaded_dice):
    Stored().press(10)
    before = row_counts()
    doomed = Stored().press(110)
    assert row_counts() != before
    seats.delete(doomed.campaign)
    assert row_counts() == before
