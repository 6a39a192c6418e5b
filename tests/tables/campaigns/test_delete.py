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


def test_a_deleted_campaigns_words_leave_the_databases_files(start_embedded, seat_at):
    server = start_embedded()
    (gail,) = seat_at(server.url)
    gail.say("/narrate zanzibar")

    def on_disk():
        return any(b"zanzibar" in file.read_bytes() for file in server.data_dir.glob("*.sqlite3*"))

    assert on_disk()
    assert "The campaign is deleted." in gail.post(f"{gail.path}delete/").text
    assert not on_disk()
