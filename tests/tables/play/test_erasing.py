"""Erasing names, lines, veils and conditions from a whole campaign."""

import re
from functools import reduce

import pytest
from django.apps import apps

from rules.kit.fields import AddItem, CorrectText, RemoveItem
from rules.nightbeasts.additions.ties import MakeTie
from rules.shared.checks import check
from rules.shared.deck import DrawFreeCard
from rules.shared.safety import LiftBoundary, SetBoundary
from rules.shared.seating.roles import RemoveSeat
from rules.shared.seating.seats import RenameSeat
from rules.shared.writing.talk import Say
from tables.play import erasing
from tables.play.index import stretches
from tables.play.log import commit, load, rebuild
from tables.world.models import PageVersion
from tests.fixtures.make import fixtures
from tests.tables.play.test_overwriting import dice
from tests.tables.play.test_rebuild import derived
from tests.tables.readers import Reader, every_page, exported, imported, words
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


def swap_names(stored, seat, *names):
    for name in names:
        stored.move(seat, RenameSeat(name))


def test_a_player_cannot_take_over_what_another_did_by_borrowing_their_name():
    stored = Stored()
    stored.move(2, Say("Hello."))
    stored.move(1, RemoveSeat(2))
    swap_names(stored, 3, "Ann", "Ben")
    assert "Someone else has had that name too" in erase(stored.campaign, 3, "Ann")
    assert stored.load().table.seats[2].name == "Ann"


def test_a_name_that_two_seats_have_had_is_never_given_to_the_wrong_one():
    stored = Stored(players=("Xanthe", "Ben"))
    stored.move(3, Say("/w Xanthe first"))
    Writer(stored.campaign, 2).make("The docks", "place")
    swap_names(stored, 2, "Alex")
    swap_names(stored, 3, "Xanthe")
    stored.move(3, Say("/w Alex second"))
    Writer(stored.campaign, 3).make("The bridge", "place")
    swap_names(stored, 3, "Ben")
    assert "It is erased" in erase(stored.campaign, 1, "Xanthe")
    assert holding("xanthe") == {}
    log = Reader(stored.campaign, 3).text("log/")
    assert "Ben whispers to Ben" not in log and "Ben whispers to Alex" in log
    assert PageVersion.objects.get(name="The bridge").by != "Alex"


@both_games
def test_a_name_that_two_characters_have_had_is_never_given_to_the_wrong_one(game):
    stored = Stored(game).press(8)
    for character, name in [(1, "Xanthe"), (1, "Victor"), (2, "Xanthe"), (2, "Wanda")]:
        stored.move(1, CorrectText(character, "name", name))
    assert "It is erased" in erase(stored.campaign, 1, "Xanthe")
    assert holding("xanthe") == {}
    assert "Victor" not in stored.game.characters(stored.load().table.play)[2].former_names
    assert "Wanda's name from Victor" not in Reader(stored.campaign, 1).text("log/")


def test_a_condition_is_not_erased_from_a_reason_or_a_longer_condition():
    stored = Stored().press(4)
    for item in ("Xylophobic", "Xylophobic aunt"):
        stored.move(1, AddItem(1, "conditions", 0, item, reason="She is xylophobic now"))
        stored.move(1, RemoveItem(1, "conditions", 1, item))
    assert "It is erased" in erase(stored.campaign, 1, "Xylophobic")
    log = Reader(stored.campaign, 1).text("log/")
    assert "She is xylophobic now" in log and "ylophobic aunt" in log and "none to …." in log


def test_a_condition_that_is_an_ordinary_word_leaves_the_games_own_sentences():
    stored = Stored().press(4)
    stored.move(1, AddItem(1, "conditions", 0, "The"))
    stored.move(1, RemoveItem(1, "conditions", 1, "The"))
    later = stored.campaign.entries.filter(seq__range=(stored.head.seq + 1, stored.press(80).head.seq))
    told = list(later.order_by("seq").values_list("events", flat=True))
    assert "It is erased" in erase(stored.campaign, 1, "the")
    assert list(later.order_by("seq").values_list("events", flat=True)) == told


def test_an_erasure_that_would_change_the_table_is_refused():
    stored = Stored()
    for command in (SetBoundary("…", False), SetBoundary("Xylophones", False)):
        stored.move(2, command)
    stored.move(1, LiftBoundary("Xylophones"))
    assert "cannot be erased" in erase(stored.campaign, 1, "Xylophones")
    assert stored.load().table.lines == ("…",)


@both_games
@pytest.mark.parametrize("seed", range(2))
def test_random_play_goes_on_after_erasing_names_that_mean_other_things_too(game, seed):
    stored = Stored(game, seed=seed).press(8)
    first = stored.game.sheet(stored.game.characters(stored.state)[1])
    names = ["Hearts", "Night", "Ann", "Max", "Max Power", first.kind, first.name]
    for index, name in enumerate(names):
        character = index % 2 + 1
        stored.attempt(1, CorrectText(character, "name", name))
        for verb in (AddItem, AddItem, RemoveItem, RemoveItem):
            one = stored.game.characters(stored.state)[1]
            held = next(field for field in stored.game.fields if field.key == "conditions").items(one)
            stored.attempt(1, verb(1, "conditions", len(held), ("Xylophobic", "Hurt", "Max")[index % 3]))
            stored.play_randomly(6)
        stored.attempt(1, CorrectText(character, "name", f"Figure {index}"))
    swap_names(stored, 2, "Alex")

    def seen(table):
        sheets = map(stored.game.sheet, stored.game.characters(table.play).values())
        return [(one.name, one.kind, one.values, len(one.ties)) for one in sheets], table.people.keys(), table.deck

    before, rolled = seen(stored.table), dice(stored.head)
    answers = [erase(stored.campaign, 1, name) for name in (*names, "Xylophobic", "Hurt")]
    assert sum("It is erased" in answer for answer in answers) >= 5
    stored.head = stored.load()
    stored.table = stored.head.table
    assert (seen(stored.table), dice(stored.head)) == (before, rolled)
    assert_whole(stored.campaign)
    stored.play_randomly(20)
    for _ in range(3):
        stored.undo()
    stored.campaign.refresh_from_db()
    reader = Reader(stored.campaign, 1)
    assert all(map(reader.html, every_page(stored.campaign)))
    assert load.replayed(load.empty(stored.campaign.pk, stored.game), stored.head.seq).table == stored.table


def test_an_erasure_that_would_make_two_ties_into_one_is_refused_before_it_changes_anything():
    stored = Stored("nightbeasts").press(8)
    stored.move(1, CorrectText(1, "name", "Xanthe"))
    for name in ("Xanthe", "Victor"):
        stored.move(stored.table.cast[2].owner, MakeTie(2, name))
    stored.press(120).move(1, CorrectText(1, "name", "Victor"))
    log = list(stored.campaign.entries.order_by("seq").values_list("events"))
    assert "cannot be erased" in erase(stored.campaign, 1, "Xanthe")
    assert list(stored.campaign.entries.order_by("seq").values_list("events")) == log


def test_the_index_of_a_long_erasure_is_dropped_before_the_transaction_that_other_tables_wait_for(monkeypatch):
    monkeypatch.setattr(stretches, "LENGTH", 10)
    stored = Stored().press(4)
    for _ in range(20):
        stored.move(1, AddItem(1, "conditions", 0, "Xylophobic"))
        stored.move(1, RemoveItem(1, "conditions", 1, "Xylophobic"))
    rows = stored.campaign.index_rows.filter(key__contains="xylophobic")
    for stretch in range(10, stored.head.seq + 1, 10):
        rows.create(campaign=stored.campaign, stretch=stretch, key="xylophobic")
    left, save = [rows.count()], commit.save
    monkeypatch.setattr(commit, "save", lambda drafts: left.append(rows.count()) or save(drafts))
    assert "It is erased" in erase(stored.campaign, 1, "xylophobic")
    assert [*left, rows.count()] == [4, 1, 0]
