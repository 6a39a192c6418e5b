"""Pages that play makes, and running a night from the World."""

from contextlib import suppress
from itertools import count

import pytest
from django.db import OperationalError, connection

from rules.engine.undo import Undo
from rules.shared.writing.notes import NoteDeleted, NoteSaved
from rules.shared.writing.people import PersonMet, PersonNoted
from rules.shared.writing.talk import Say
from rules.shared.writing.threads import ThreadOpened
from tables.limits import long_work
from tables.play.log import rebuild
from tables.world.models import Origin
from tests.tables.readers import exported, imported
from tests.tables.stored import Stored
from tests.tables.writers import Writer, happen


def undo(stored):
    stored.move(1, Undo(stored.load().table.last_move.seq))


def names(stored):
    return sorted(stored.campaign.pages.values_list("name", flat=True))


def test_undo_takes_back_a_person_or_thread_unless_someone_has_written_on_it(stored, ann):
    happen(
        stored, PersonMet("Odile", "Vic's sister"), PersonMet("Kit"), ThreadOpened("Who rang?", "twist", 1, number=1)
    )
    odile = stored.campaign.pages.get(name="Odile")
    assert "Vic's sister" in ann.page(odile) and "Met: Vic's sister" in ann.page(odile, "mentioned/")
    ann.edit(odile, text="A nurse")
    undo(stored)
    assert names(stored) == ["Odile"]
    happen(stored, PersonMet("ODILE", "again"))
    assert names(stored) == ["Odile"]


def test_someone_met_under_a_new_name_keeps_their_page(stored):
    happen(stored, PersonMet("A sailor", "killed"))
    page = stored.campaign.pages.get()
    happen(stored, PersonMet("Tomas", "risen", formerly="A sailor"))
    assert list(stored.campaign.pages.values_list("pk", "name")) == [(page.pk, "Tomas")]


def test_meeting_a_hidden_pages_namesake_reveals_nothing(stored, gm, ann):
    prepared = gm.make("Odile", text="A spy", hidden="on")
    happen(stored, PersonMet("Odile"))
    assert "A spy" not in ann.text()
    assert "Merge the two" in gm.do(prepared, "reveal")
    gm.do(prepared, "merge", other="Odile")
    assert list(stored.campaign.pages.values_list("text", "secret")) == [("", "A spy")]


def test_closing_or_deleting_a_threads_page_closes_it_in_play(stored, gm, ann):
    happen(stored, ThreadOpened("Who rang?", "twist", 1, number=1), ThreadOpened("x" * 300, "twist", 1, number=2))
    first, second = stored.campaign.pages.order_by("pk")
    assert second.text == "x" * 300 and "Opened by a twist" in ann.page(first, "mentioned/")
    ann.do(first, "progress closed"), gm.do(second, "delete")
    assert [thread.progress for thread in stored.load().table.threads.values()] == ["closed", "closed"]
    assert list(stored.campaign.pages.values_list("progress", flat=True)) == ["closed"]


def test_old_notes_become_pages_once_and_a_deleted_one_leaves_the_log(stored, gm):
    happen(stored, NoteSaved(1, "Clues", "A glove", "Ann"), NoteSaved(2, "Dropped", "", "Ann"))
    happen(stored, NoteSaved(1, "Clues", "A red glove", "Ben"), NoteDeleted(2, "Dropped", "Ben"), seat=3)
    happen(stored, NoteSaved(-1, "Zeppelin", "xylophone", "Gail"), PersonNoted("Sal", "A fence", "Gail"), seat=1)
    rebuild.rebuild(stored.campaign)
    pages = stored.campaign.pages.order_by("name")
    assert list(pages.values_list("name", "text", "hidden", "author")) == [
        ("Clues", "A red glove", False, 2),
        ("Sal", "A fence", False, 0),
        ("Zeppelin", "xylophone", True, 1),
    ]
    clues, sal, plans = pages
    assert [version.by for version in clues.versions.order_by("pk")] == ["Ann", "Ben"]
    gm.edit(clues, text="Later"), gm.edit(sal, text="Later too"), gm.do(plans, "delete")
    rebuild.rebuild(stored.campaign)
    for campaign in (stored.campaign, imported(exported(stored.campaign))):
        assert list(campaign.pages.order_by("name").values_list("text", flat=True)) == ["Later", "Later too"]
    assert b"xylophone" not in exported(stored.campaign) and b"Zeppelin" not in exported(stored.campaign)
    assert Origin.objects.filter(campaign=stored.campaign, page=None).count() == 1


@pytest.mark.django_db(transaction=True)
def test_an_upgrade_that_is_stopped_at_any_write_to_the_world_loses_no_old_note(stored):
    happen(stored, NoteSaved(1, "Clues", "A glove", "Ann"), PersonNoted("Sal", "A fence", "Gail"))

    def stopping(execute, sql, *rest):
        if sql.startswith(('INSERT INTO "world_', 'UPDATE "world_')) and next(writes) == stop:
            raise OperationalError("The server stops here.")
        return execute(sql, *rest)

    for stop in count():
        Origin.objects.all().delete()
        stored.campaign.pages.all().delete()
        writes = count()
        with suppress(OperationalError), connection.execute_wrapper(stopping):
            rebuild.rebuild(stored.campaign)
        rebuild.rebuild(stored.campaign)
        pages = stored.campaign.pages.order_by("name").values_list("name", "text", "versions__text")
        assert list(pages) == [("Clues", "A glove", "A glove"), ("Sal", "A fence", "A fence")]
        if next(writes) <= stop:
            break
    assert stop > 5


def test_a_rebuild_makes_missing_pages_in_batches_and_revives_no_deleted_one(
    stored, gm, django_assert_max_num_queries, monkeypatch
):
    monkeypatch.setattr(long_work, "TURN_SECONDS", 60)  # or a slow machine would make smaller batches
    happen(stored, *(PersonMet(f"Extra {n}", "at the fire") for n in range(150)), ThreadOpened("Who?", "twist", 1))
    gm.do(stored.campaign.pages.get(name="Extra 0"), "delete")
    Origin.objects.exclude(page=None).delete()
    stored.campaign.pages.all().delete()
    with django_assert_max_num_queries(75):  # eight batches, which double from one page
        rebuild.rebuild(stored.campaign)
    assert names(stored) == sorted(["Who?", *(f"Extra {n}" for n in range(1, 150))])
    assert "At the fire" in gm.page(stored.campaign.pages.get(name="Extra 7"))


@pytest.mark.parametrize("game", ["nightbeasts", "nightcrawl"])
def test_queued_scenes_start_in_order_with_a_click_and_only_once(game):
    stored = Stored(game)
    gm, ann = Writer(stored.campaign, 1), Writer(stored.campaign, 2)
    gm.make("Pell", secret="Wants the bite")
    docks = gm.make("Docks", "scene", text="Fog on the quay.", hidden="on")
    lido = gm.make("Lido", "scene", text="Rain on the roof.", secret="@[Pell] waits", hidden="on")
    gm.do(lido, "earlier")
    assert gm.text("screen/").index("Lido") < gm.text("screen/").index("Docks")
    assert gm.do(lido, "start") == ""
    entries = stored.campaign.entries.count()
    assert "not in the queue" in gm.do(lido, "start") and stored.campaign.entries.count() == entries
    assert "Rain on the roof." in ann.text(ann.table) and "Fog" not in ann.text(ann.table) + ann.text()
    assert "Wants the bite" in gm.text("screen/") and " open>" not in gm.html("screen/")
    gm.do(docks, "start")
    assert dict(stored.campaign.pages.filter(kind="scene").values_list("name", "progress")) == {
        "Lido": "closed",
        "Docks": "picked up",
    }


def test_the_table_is_shown_a_handout_and_the_open_clocks(stored, gm, ann):
    letter = gm.make("Letter", "handout", text="Come alone.", hidden="on")
    tide, _ = gm.make("Tide", "clock", segments="4"), gm.make("Doom", "clock", hidden="on")
    told = stored.load().table.world_changes
    gm.do(letter, "show"), gm.do(tide, "fill 3")
    assert gm.do(tide, "fill 5") and stored.load().table.world_changes == told + 2
    assert ann.text("on-table/") == "Letter Come alone. Open the page Tide 3/4"
    assert "Doom" not in gm.text("on-table/")
    gm.do(letter, "hide")
    assert "Letter" not in ann.text("on-table/")


def test_a_scene_that_was_started_by_mistake_returns_hidden_to_its_place(stored, gm, ann):
    first, _ = (gm.make(name, "scene", text="Fog.", hidden="on") for name in ("Ambush", "Wake"))
    gm.do(first, "start")
    assert "Take it back" in gm.text("screen/") and "Ambush" in ann.text() and "Fog." in ann.text(ann.table)
    assert (ann.do(first, "take-back"), gm.do(first, "take-back")) == (403, "")
    assert "Ambush" not in ann.text() and "This scene" not in gm.text("screen/")
    assert "Fog." not in ann.text(ann.table) + ann.text(f"{ann.history}log/") and "Fog." in gm.page(first)
    assert gm.text("screen/").index("Ambush") < gm.text("screen/").index("Wake")


@pytest.mark.parametrize("game", ["nightcrawl", "nightbeasts"])
def test_a_scene_that_was_started_before_an_import_is_taken_back(game):
    stored = Stored(game)
    gm = Writer(stored.campaign, 1)
    key = gm.make("Ambush", "scene", text="Fog, and “footsteps”.", hidden="on")
    gm.do(key, "start")
    stored.move(2, Say("/narrate Fog, and “footsteps”."))
    copy = imported(exported(stored.campaign))
    assert Writer(copy, 1).do(key, "take-back") == ""
    assert [entry.seat for entry in copy.entries.filter(events__contains="footsteps")] == [2]
