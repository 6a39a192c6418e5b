import pytest

from tables.play.log import commit
from tests.support.seat import field_value
from tests.tables.readers import Reader
from tests.tables.stored import Stored


def test_a_rename_from_the_manage_page_reaches_every_seat(cast):
    gail, ann, _ = cast
    gail.post(f"{gail.path}manage/", name="  Wet   asphalt ")
    ann.until(lambda: ann.page.text("name") == "Wet asphalt")


def test_the_home_page_leads_only_a_gm_to_the_manage_page(cast):
    assert [f"{seat.path}manage/" in seat.get("/").text for seat in cast] == [True, False, False]


def test_a_name_that_will_not_do_is_kept_beside_the_cause(cast):
    gail = cast[0]
    assert "A campaign needs a name." in gail.post(f"{gail.path}manage/", name=" ").text
    page = gail.post(f"{gail.path}manage/", name="n" * 500).text
    assert "characters long" in page
    assert field_value(page, "name") == "n" * 500


def test_archiving_twice_archives_once_and_can_be_taken_back(cast):
    gail, ann, _ = cast
    for _ in range(2):
        assert 'role="alert"' not in gail.post(f"{gail.path}archive/").text
    ann.until(lambda: "archived" in ann.page.text("banner"))
    assert "Reopen the campaign" in gail.get(f"{gail.path}manage/").text
    gail.post(f"{gail.path}archive/", reopen="")
    ann.until(lambda: "archived" not in ann.page.text("banner"))


@pytest.mark.parametrize("page", ["archive/", "my-seat/", "seats/2/reissue/"])
def test_a_change_that_is_refused_says_why_and_changes_nothing(db, monkeypatch, page):
    campaign = Stored().campaign
    gm, links = Reader(campaign, 1), set(campaign.seats.values_list("key"))
    monkeypatch.setattr(commit, "ATTEMPTS", 0)
    answer = gm.client.post(gm.table + page, follow=True).content.decode()
    assert 'role="alert">The table is too busy' in answer
    assert 'role="status">' not in answer
    assert set(campaign.seats.values_list("key")) == links
