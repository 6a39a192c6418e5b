"""Erasing names, lines, veils and conditions from a whole campaign."""

import re
from functools import reduce

import pytest
from django.apps import apps

from rules.kit.fields import AddItem, CorrectText, RemoveItem
from rules.shared.checks import check
from rules.shared.deck import DrawFreeCard
from rules.shared.safety import LiftBoundary, SetBoundary
from rules.shared.seating.roles import RemoveSeat
from rules.shared.seating.seats import RenameSeat
from rules.shared.writing.talk import Say
from tables.play import erasing
from tables.play.log import commit, load, rebuild
from tests.fixtures.make import fixtures
from tests.tables.play.test_overwriting import dice
from tests.tables.play.test_rebuild import derived
from tests.tables.readers import Reader, exported, imported, words
from tests.tables.stored import Stored
from tests.tables.writers import Writer

pytestmark = pytest.mark.django_db
both_games = pytest.mark.parametrize("game", ["nightcrawl", "nightbeasts"])


@pytest.fixture(autouse=True)
def in_small_steps(monkeypatch, loaded_dice):
    monkeypatch.setattr(commit, "SNAPSHOT_EVERY", 10)
    monkeypatch.setattr(erasing, "BATCH", 7)


def erase(campaign, seat, text):
    """Returns the page that answers."""
    reader = Reader(campaign, seat)
    return words(reader.client.post(f"{reader.table}erase/", {"text": text}, follow=True).content.decode())


def holding(text):
    """Each column in the database that has these words, with a sample."""
    rows = ((model, row) for model in apps.get_models() for row in model.objects.values())
    cells = ((f"{model.__name__}.{column}", str(value).lower()) for model, row in rows for column, value in row.items())
    return {column: value[max(at - 200, 0) : at + 60] for column, value in cells if (at := value.find(text)) >= 0}


def assert_whole(campaign):
    head = load.latest(campaign.pk, campaign.rules)
    check(head.game, head.table)
    for seq in campaign.snapshots.values_list("seq", flat=True):
        assert load.snapshot_before(head, seq + 1) == load.replayed(load.empty(campaign.pk, campaign.rules), seq)
    kept = derived(campaign), head.table
    rebuild.rebuild(campaign)
    assert (derived(campaign), load.latest(campaign.pk, campaign.rules).table) == kept
    imported(exported(campaign))


def conditions(stored):
    return stored.game.sheet(stored.game.characters(stored.state)[1]).values["conditions"]


@both_games
def test_a_players_former_name_leaves_the_database(game):
    stored = Stored(game, ("Xanthe", "Ben")).press(30)
    for seat, command in [(2, Say("Hello.")), (3, Say("/w Xanthe psst")), (2, Say("/r d6")), (2, DrawFreeCard(True))]:
        stored.move(seat, command)
    stored.undo()
    Writer(stored.campaign, 2).make("The docks", "place")
    assert "That is in use" in erase(stored.campaign, 2, "Xanthe")
    stored.move(2, RenameSeat("Alex"))
    assert "no former name of yours" in erase(stored.campaign, 3, "Xanthe")
    assert "It is erased" in erase(stored.campaign, 2, " xanthe ")
    assert holding("xanthe") == {}
    log = Reader(stored.campaign, 3).text("log/")
    assert "Ben whispers to Alex" in log and "… is now called Alex." in log
    assert_whole(stored.campaign)


def test_a_gm_erases_the_name_of_someone_who_has_left():
    stored = Stored(players=("Xanthe",))
    stored.move(2, Say("Hello."))
    stored.move(1, RemoveSeat(2))
    assert "It is erased" in erase(stored.campaign, 1, "Xanthe")
    assert holding("xanthe") == {}
    assert "Guest 2 takes a seat" in Reader(stored.campaign, 1).text("log/")


@both_games
def test_a_characters_former_name_leaves_all_but_what_people_wrote(game):
    stored = Stored(game).press(4)
    stored.move(1, CorrectText(1, "name", 'Xanthe "X" Voß'))
    stored.press(120).undo()
    stored.move(1, CorrectText(1, "name", "Victor Two"))
    rolled = dice(stored.head)
    assert "no former name of yours" in erase(stored.campaign, 2, 'Xanthe "X" Voß')
    assert "It is erased" in erase(stored.campaign, 1, 'Xanthe "X" Voß')
    assert holding("xanthe") == {}
    assert dice(stored.load()) == rolled
    assert_whole(stored.campaign)


def test_a_line_that_was_taken_off_is_erased_and_the_others_stand():
    stored = Stored()
    for command in (SetBoundary("Xylophones.", True), SetBoundary("xylophones.", False), SetBoundary("Spiders", False)):
        stored.move(2, command)
    assert "That is in use" in erase(stored.campaign, 1, "xylophones.")
    stored.press(12).move(1, LiftBoundary("xylophones."))
    assert "no former name of yours" in erase(stored.campaign, 2, "xylophones.")
    assert "Nothing here was called that" in erase(stored.campaign, 1, "zithers")
    assert "It is erased" in erase(stored.campaign, 1, "xylophones.")
    assert holding("xylophone") == {}
    assert (stored.load().table.lines, stored.load().table.veils) == (("Spiders",), ())
    assert_whole(stored.campaign)


@both_games
def test_a_condition_that_nobody_has_now_is_erased(game):
    stored = Stored(game).press(4)
    stored.move(1, AddItem(1, "conditions", 0, "Xylophobic"))
    assert "That is in use" in erase(stored.campaign, 1, "xylophobic")
    stored.press(60)
    if "Xylophobic" in conditions(stored):
        stored.move(1, RemoveItem(1, "conditions", len(conditions(stored)), "Xylophobic"))
    assert "It is erased" in erase(stored.campaign, 1, "xylophobic")
    assert holding("xylophobic") == {}
    held, stored.table = conditions(stored), stored.load().table
    assert conditions(stored) == held
    assert_whole(stored.campaign)


def test_a_name_that_reads_as_something_else_changes_only_the_name():
    stored = Stored().press(30)
    stored.move(3, SetBoundary("Spiders", False))
    stored.move(3, Say("Spiders"))
    play = stored.state
    for name in ("Spiders", "cash", play.characters[1].type, "Ann"):
        stored.move(2, RenameSeat(name))
    for name in ("Spiders", "cash", play.characters[1].type):
        assert "It is erased" in erase(stored.campaign, 2, name)
    assert (stored.load().table.play, stored.load().table.lines) == (play, ("Spiders",))
    assert stored.campaign.entries.filter(events__contains='"text":"Spiders"').count() == 2


@pytest.mark.parametrize("fixture", [each for each in fixtures() if "0.3" in each.name], ids=lambda each: each.name)
def test_no_kind_of_event_keeps_a_seats_or_a_characters_name(fixture, monkeypatch):
    monkeypatch.setattr(erasing, "BATCH", 100)
    campaign = imported(fixture.read_bytes())
    head = load.latest(campaign.pk, campaign.rules)
    gm, gone = campaign.seats.filter(role="gm", removed=False)[0].number, []
    renames = [(number, seat.name, RenameSeat(f"Seat {number}")) for number, seat in head.table.seats.items()]
    cast = head.game.characters(head.table.play).values()
    # The fixtures give some names to several characters, or to an NPC or a condition as well.
    alone = [one for one in cast if one.name.istitle() and [other.name for other in cast].count(one.name) == 1]
    renames += [(gm, one.name, CorrectText(one.id, "name", f"Figure {one.id}")) for one in alone[:4]]
    for seat, name, command in renames:
        head, refusal = commit.submit(head, commit.Submission(command, seat, f"rename {seat} {name}"))
        gone += [] if refusal else [name]
    assert len(gone) > 3
    for name in gone:
        assert "It is erased" in erase(campaign, gm, name)
    for record in load.records(campaign.pk, campaign.rules, 0):
        for event in record.events:
            unwritten = str(reduce(lambda one, field: one.reworded(field, ""), event.own_words(), event))
            assert not re.findall(rf"\b({'|'.join(map(re.escape, gone))})\b", unwritten), event
    assert_whole(campaign)
