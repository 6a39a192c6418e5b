"""One worker adds a pack, and between two of its transactions someone else changes the World."""

from itertools import count

import pytest

from tables.campaigns import access
from tables.campaigns.models import Campaign
from tables.limits import long_work
from tables.world.models import Alias, PageTie
from tables.world.packs import packing
from tables.world.packs.pack_file import FORMAT, VERSION, Pack, PackedPage, PackedTie
from tables.world.viewer import Viewer
from tests.tables.stored import Stored

STREETS = [
    PackedPage("place", f"Street {n}", formerly=(f"Lane {n}",), ties=(PackedTie("leads to", f"Street {(n + 1) % 6}"),))
    for n in range(6)
]
PACK = Pack(FORMAT, VERSION, pages=[*STREETS, PackedPage("place", "Street 0", "Its namesake", hidden=False)])


def add(campaign):
    return packing.add(Viewer(campaign, access.reader(campaign.seats.get(number=1))), PACK)


def world(campaign):
    return (
        sorted(campaign.pages.values_list("name", "hidden", "versions__name")),
        sorted(PageTie.objects.filter(page__campaign=campaign).values_list("page__name", "other__name", "secret")),
        sorted(Alias.objects.filter(campaign=campaign).values_list("page__name", "name")),
        Campaign.objects.get(pk=campaign.pk).log_size,
    )


@pytest.fixture
def before_transaction(monkeypatch):
    def interrupt(number, rival):
        numbers, transaction = count(), long_work.short_transaction

        def interrupted():
            if next(numbers) == number:
                rival()
            return transaction()

        monkeypatch.setattr(long_work, "TURN_SECONDS", 60)
        monkeypatch.setattr(long_work, "short_transaction", interrupted)

    return interrupt


@pytest.mark.parametrize("number", range(9))
def test_a_pack_that_two_workers_add_at_once_is_added_once(db, loaded_dice, before_transaction, number):
    alone, raced, rivals = Stored().campaign, Stored().campaign, []
    add(alone)
    before_transaction(number, lambda: rivals.append(add(raced)))
    add(raced)
    assert rivals and world(raced) == world(alone)


def test_a_page_that_is_made_while_a_pack_is_added_keeps_its_name(gm, before_transaction):
    before_transaction(1, lambda: gm.make("Street 5", text="Mine"))
    assert add(gm.campaign) == (6, 1)
    assert gm.campaign.pages.get(name="Street 5").text == "Mine"
