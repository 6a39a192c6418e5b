from hashlib import sha256

import pytest
from django.db import OperationalError

from rules.registry import GAMES
from rules.shared.writing.talk import Say
from tables.characters.models import Character
from tables.play.index import stretches
from tables.play.index.indexing import rows_for
from tables.play.log import load, rebuild
from tables.play.models import Entry, Rebuild, Snapshot
from tests.fixtures.make import fixtures
from tests.tables.play.test_log import assert_rows_match
from tests.tables.readers import imported
from tests.tables.stored import Stored

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("loaded_dice")]

DERIVED = ("seq", "night", "kinds", "about", "words", "faces", "changes")


def derived(campaign):
    return list(campaign.entries.filter(voided=False).order_by("seq").values_list(*DERIVED))


def as_an_earlier_release_left_it():
    Entry.objects.update(night=-1, kinds="", about="", words="old", faces="", changes="old")
    Character.objects.update(name="old")
    Snapshot.objects.update(table="[2,{}]")
    Rebuild.objects.all().delete()
    Rebuild.objects.create(shape="earlier", finished=True)


def test_the_shape_changes_with_anything_derived_from_the_stored_campaigns():
    checksum = sha256()
    for fixture in fixtures():
        campaign = imported(fixture.read_bytes())
        snapshots = [
            table.partition(",")[2] for table in campaign.snapshots.order_by("seq").values_list("table", flat=True)
        ]
        rows = list(campaign.characters.order_by("number").values_list("kind", "summary"))
        index = rows_for(campaign.rules, campaign.entries.all(), 0)
        checksum.update(repr((derived(campaign), snapshots, rows, index, stretches.LENGTH)).encode())
    assert checksum.hexdigest()[:12] == load.SHAPE, "Set load.SHAPE to the new checksum, so that upgrades rebuild."


@pytest.mark.parametrize("game", GAMES)
def test_an_upgrade_derives_what_play_stored_and_leaves_the_log_and_links_alone(game, monkeypatch):
    monkeypatch.setattr(load, "CHUNK", 7)
    stored = Stored(game)
    while stored.head.seq < 120:
        stored.play_randomly(20)
        stored.press(1).undo()
    campaign = stored.campaign

    def stored_for_good():
        log = campaign.entries.order_by("seq").values_list("command_id", "seat", "at", "events", "voided")
        return list(log), set(campaign.seats.values_list("pk", "key"))

    played, untouched = derived(campaign), stored_for_good()
    as_an_earlier_release_left_it()
    rebuild.rebuild_outdated()
    assert (derived(campaign), stored_for_good()) == (played, untouched)
    assert_rows_match(stored)
    assert stored.load() == stored.head
    assert campaign.snapshots.latest("seq").seq == stored.head.seq


@pytest.mark.parametrize("game", GAMES)
def test_what_is_said_before_a_new_night_is_undone_belongs_to_the_night_before(game):
    stored = Stored(game)
    while Entry.objects.latest("seq").night < 2:
        stored.press(1)
    stored.move(2, Say("Wait, I had not finished."))
    said = stored.head.seq
    stored.undo()
    assert Entry.objects.get(seq=said).night == 1
    live = derived(stored.campaign)
    rebuild.rebuild(stored.campaign)
    assert derived(stored.campaign) == live


def test_an_interrupted_upgrade_resumes_and_a_finished_one_is_not_repeated(monkeypatch):
    campaigns = [Stored().press(3).campaign for _ in range(3)]
    played = list(map(derived, campaigns))
    as_an_earlier_release_left_it()
    rebuilt, whole = [], rebuild.rebuild

    def cut_at_the_second(campaign):
        rebuilt.append(campaigns.index(campaign))
        if len(rebuilt) == 2:
            raise OperationalError
        whole(campaign)

    monkeypatch.setattr(rebuild, "rebuild", cut_at_the_second)
    with pytest.raises(OperationalError):
        rebuild.rebuild_outdated()
    for _ in range(2):
        rebuild.rebuild_outdated()
    assert rebuilt == [0, 1, 1, 2]
    assert list(map(derived, campaigns)) == played


def test_snapshots_of_another_shape_are_passed_over_and_a_long_tail_is_read_in_chunks(monkeypatch):
    stored = Stored().press(12)
    stored.undo()
    stored.press(3)
    Snapshot.objects.update(table="[2,{}]")
    monkeypatch.setattr(load, "CHUNK", 4)
    read, records = [], load.records
    monkeypatch.setattr(load, "records", lambda *args, **more: read.append(records(*args, **more)) or read[-1])
    assert stored.load() == stored.head
    assert max(map(len, read)) == 4


def test_one_damaged_log_does_not_hold_up_the_upgrade(caplog):
    damaged, sound = (Stored().press(3).campaign for _ in range(2))
    played = derived(sound)
    as_an_earlier_release_left_it()
    damaged.entries.filter(seq=2).update(events="[")
    rebuild.rebuild_outdated()
    assert derived(sound) == played
    assert damaged.slug in caplog.text
