"""Words that are deleted leave every copy that play, dealing and the World have made of them."""

import gzip
import re
from collections import Counter
from random import Random

import pytest
from django.apps import apps
from msgspec.structs import replace

from rules.engine.revising import Rewording
from rules.engine.undo import Undo, undoable
from rules.nightcrawl.play.complications import Complicate
from rules.nightcrawl.play.obstacles import FaceObstacle
from rules.nightcrawl.state import Effect
from rules.registry import GAMES
from rules.shared.checks import check
from rules.shared.writing.edits import Edit
from rules.shared.writing.revisions import DeleteWords, EditWords
from rules.shared.writing.talk import Say
from rules.shared.writing.world import PlayScene
from tables.play.log import commit, load
from tables.play.log.rebuild import rebuild
from tables.profiles import editing, reading
from tests.tables.readers import Reader, exported, play_until
from tests.tables.stored import Stored
from tests.tables.writers import Writer

pytestmark = pytest.mark.django_db

GM, ANN = 1, 2
TYPED = re.compile(r"yped\d+q([a-z_]+)0([a-z_]+)0")
# Names, which later moves refer to, and the tables and settings that a GM replaces rather than deletes.
NAME_FIELDS = {"name", "condition", "victim", "standing", "power", "item", "value", "person", "incident", "type"}
SETTINGS = {"set_boundary", "save_roll_table", "amend_table", "set_table", "write_type"}


def everywhere(stored):
    rows = [list(model.objects.values_list()) for model in apps.get_models()]
    file = exported(stored.campaign)
    return f"{rows} {gzip.decompress(file) if file.startswith(bytes([31, 139])) else file}".lower()


def sources(stored, holding=""):
    return [
        line.source
        for record in load.records(stored.campaign.pk, stored.game, 0)
        for line in record.lines
        if line.source and holding in getattr(record.events[line.source.event], line.source.field)
    ]


def delete(stored, source):
    return stored.attempt(source.author or GM, DeleteWords(source.seq, source.event, source.field))


def written_in(offer, command):
    tag = command.__struct_config__.tag
    return [(tag, one.name) for one in offer.fields if one.kind in ("text", "prose") and hasattr(command, one.name)]


def fill(stored, chance, seat, offer, command, number):
    """Whether the move was made, with words of its own in each of its text fields."""
    texts = {name: f"Typed{number}q{tag}0{name}0" for tag, name in written_in(offer, command)}
    # A fallout that is a condition is a name.
    others = {"first_effect": Effect.STORY, "second_effect": Effect.CASH, "keep": True}
    for one in offer.fields:
        if one.kind in ("number", "switch") and chance.random() < 0.5:
            others.setdefault(one.name, chance.randint(1, 4) if one.kind == "number" else chance.random() < 0.5)
    chosen = {one.name: others[one.name] for one in offer.fields if one.name in others and hasattr(command, one.name)}
    return not stored.attempt(seat, replace(command, **texts, **chosen))


@pytest.mark.parametrize("game", GAMES)
def test_nothing_typed_in_any_field_outlives_its_deletion_but_names_and_settings(game, loaded_dice):
    stored, chance, tries = Stored(game), Random(0), Counter()
    for number in range(450):
        seat = chance.choice(stored.seats)
        offers = stored.offers(seat, in_drawers=number % 3 == 0)
        moves = [(offer, button.command) for offer in offers for button in offer.buttons]
        untried = [move for move in moves if any(tries[field] < 4 for field in written_in(*move))]
        if untried or stored.prompt(seat).offers:
            offer, command = chance.choice(untried or [move for move in moves if move[0] is moves[0][0]])
            made = fill(stored, chance, seat, offer, command, number)
            tries.update(written_in(offer, command) * (2 if made else 1))
        if number % 23 == 22 and (last := undoable(stored.table, stored.actor(GM))) and stored.table.threads:
            stored.attempt(GM, Undo(last.seq))
    typed = set(TYPED.findall(everywhere(stored)))
    for source in sources(stored, "Typed"):
        delete(stored, source)
    for row in stored.campaign.characters.all():
        answers = reading.written(stored.campaign, [row.number])[row.number, 0].texts
        editing.write(row, 0, {key: Edit(text, "") for key, text in answers.items()})
        editing.set_pronouns(row, Edit(row.pronouns, ""))
    left = set(TYPED.findall(everywhere(stored)))
    assert len(typed - left) > 10
    assert {(move, field) for move, field in left if field not in NAME_FIELDS and move not in SETTINGS} == set()
    check(stored.game, stored.load().table)


def offered(stored, kind):
    """Presses first buttons until this kind of move is open to Ann."""
    while True:
        for offer in stored.offers(ANN):
            if isinstance(command := offer.buttons[0].command, kind):
                return command
        stored.press(1)


def with_thread(words):
    stored = Stored(players=("Ann",))
    complicate = offered(stored, Complicate)
    stored.move(ANN, Complicate(complicate.character, complicate.decision, words, keep=True))
    return stored, stored.campaign.pages.get(name__contains=words)


def test_a_thread_that_was_dealt_and_taken_again_follows_its_words(loaded_dice):
    stored, page = with_thread("zanzibar quincunx")
    Writer(stored.campaign, GM).edit(page, text="The GM's own note.")
    play_until(stored, 2)
    for _ in range(200):
        offered(stored, Complicate)
        buttons = stored.offers(ANN)[0].buttons
        if quoting := next((button for button in buttons if "zanzibar" in button.label), None):
            break
        stored.move(ANN, buttons[-1].command)
    stored.move(ANN, replace(quoting.command, keep=True))
    assert sum("zanzibar" in thread.text for thread in stored.table.threads.values()) == 2
    (source,) = sources(stored, "zanzibar")
    stored.move(ANN, EditWords(source.seq, source.event, source.field, "Xylophone\nmarzipan!"))
    assert "zanzibar" not in everywhere(stored)
    assert sum("Xylophone marzipan!" in thread.text for thread in stored.table.threads.values()) == 2
    assert not delete(stored, source)
    assert "xylophone" not in everywhere(stored)
    assert stored.campaign.pages.get(pk=page.pk).text == "The GM's own note."


@pytest.mark.parametrize("keep", [False, True], ids=["told once", "kept as a thread"])
def test_deleting_an_old_moves_words_and_then_undoing_read_only_the_end_of_the_log(loaded_dice, monkeypatch, keep):
    monkeypatch.setattr(commit, "SNAPSHOT_EVERY", 10)
    stored = Stored(players=("Ann",))
    complicate = offered(stored, Complicate)
    stored.move(ANN, Complicate(complicate.character, complicate.decision, "zanzibar quincunx", keep=keep))
    (source,) = sources(stored, "zanzibar")
    play_until(stored, 4)
    stored.press(3)
    starts, chunks = [], load.chunks
    monkeypatch.setattr(load, "chunks", lambda start, up_to: starts.append(start.seq) or chunks(start, up_to))
    assert not delete(stored, source)
    stored.undo()
    assert source.seq < stored.head.seq - 20 <= min(starts)
    assert "zanzibar" not in everywhere(stored)
    assert stored.load() == stored.head == load.replayed(load.empty(stored.campaign.pk, stored.game), stored.head.seq)


def test_a_deleted_thread_stays_deleted_and_its_words_can_follow_it(loaded_dice):
    stored, page = with_thread("zanzibar quincunx")
    Writer(stored.campaign, GM).do(page, "delete")
    threads = stored.campaign.pages.filter(kind="thread").count()
    assert [one.progress for one in stored.load().table.threads.values() if "zanzibar" in one.text] == ["closed"]
    assert not delete(stored, *sources(stored, "zanzibar"))
    assert "zanzibar" not in everywhere(stored)
    rebuild(stored.campaign)
    assert stored.campaign.pages.filter(kind="thread").count() == threads


@pytest.mark.parametrize(
    ("text", "left"),
    [("Vic: no.", "Vic: …"), ("It is back: “no.”", "It is back: “…”"), ("Vic: a piano.", "Vic: a piano.")],
)
def test_short_words_are_not_found_inside_others(text, left):
    assert Rewording("no", "", deleted=True).requote(text) == left


@pytest.mark.parametrize("first", ["zanzibar", "quincunx"])
def test_each_typed_fallout_is_deleted_by_itself_whether_or_not_it_was_suffered(loaded_dice, first):
    stored = Stored(players=("Ann",))
    typed = {"first": "zanzibar", "second": "quincunx", "first_effect": Effect.STORY, "second_effect": Effect.STORY}
    stored.move(ANN, replace(offered(stored, FaceObstacle), **typed))
    stored.press(3)
    assert not delete(stored, sources(stored, first)[0])
    assert [words for words in ("zanzibar", "quincunx") if words not in everywhere(stored)] == [first]


def test_an_edit_from_a_second_device_keeps_the_first_one():
    stored = Stored()
    stored.move(ANN, Say("One.\nAnd.\nTwo [[d6]]."))
    began = {"base": "One.\nAnd.\nTwo [[d6]].", "base_voice": "talk"}
    seq = stored.head.seq

    def saved(text, voice="talk"):
        stored.move(ANN, EditWords(seq, 0, "text", text, voice, **began))
        (said,) = load.records(stored.campaign.pk, stored.game, seq - 1, seq)[0].events
        return said.text, said.voice, len(said.rolls)

    saved("Uno.\nAnd.\nTwo [[d6]].", "narrator")
    assert saved("One.\nAnd.\nDos [[d6]].") == ("Uno.\nAnd.\nDos [[d6]].", "narrator", 1)
    assert saved("Eins.\nAnd.\nTwo [[d6]].")[0] == "Uno.\nEins.\nAnd.\nDos [[d6]]."


def test_history_edits_and_deletes_words_on_each_page_and_previously_follows(loaded_dice):
    stored = Stored(players=("Ann",))
    offered(stored, FaceObstacle)
    stored.move(ANN, Say("/me hums zanzibar."))
    play_until(stored, 2)
    ann, stranger = Reader(stored.campaign, ANN), Reader(stored.campaign)
    (source,) = sources(stored, "zanzibar")
    form = f"{ann.table}words/{source.path}/"
    pages = ("nights/1/", "characters/1/", "log/?q=hums")
    assert all(f'action="{form}"' in ann.html(page) for page in pages)
    assert "zanzibar" in ann.text("previously/")
    back = f"{ann.home}nights/1/"
    assert ann.client.post(f"{form}?back={back}", {"text": "hums quincunx.", "text_base": "hums zanzibar."}).url == back
    assert all("quincunx" in ann.text(page) and "zanzibar" not in ann.text(page) for page in (*pages, "previously/"))
    ann.client.post(f"{form}?delete=1")
    assert not any("quincunx" in ann.text(page) for page in (*pages, "previously/", "book/", ""))
    assert stranger.get("stale/", age=5).json() == ann.get(f"{ann.table}stale/", age=5).json() == {"stale": True}


def test_a_page_is_not_stale_for_new_moves_alone():
    stored = Stored()
    stored.move(ANN, Say('"event":"revised"'))
    assert Reader(stored.campaign).get("stale/", age=5).json() == {"stale": False}


def test_typing_the_same_words_gives_no_hold_on_someone_elses(loaded_dice):
    stored = Stored("nightbeasts", players=("Ann",))

    def wanting():
        return [one.command for offer in stored.offers(ANN) for one in offer.buttons if hasattr(one.command, "want")]

    while not wanting():
        stored.press(1)
    stored.move(GM, PlayScene("zanzibar"))
    stored.move(ANN, replace(wanting()[0], want="zanzibar"))
    own = sources(stored, "zanzibar")[-1]
    stored.move(ANN, EditWords(own.seq, own.event, own.field, "forged"))
    assert [source.author for source in sources(stored, "zanzibar")] == [GM]
