import pytest
from msgspec.structs import replace

from rules.engine.table import Note
from rules.engine.text import DOCUMENT_LIMIT
from rules.shared.writing.notes import NOTE_LIMIT, NOTEBOOK_LIMIT, AddNote, DeleteNote, EditNote
from rules.shared.writing.threads import OpenThread
from tests.rules.playing import ANN, BEN, GM


def button(play, seat, label):
    return next(b.command for offer in play.drawer_offers(seat) for b in offer.buttons if b.label == label)


def test_two_people_editing_one_note_lose_no_text(play):
    play.move(ANN, AddNote("Clues", "A glove\nA key"))
    form = button(play, ANN, "Save the note")
    play.move(ANN, replace(form, title="Evidence", text="A red glove\nA key"))
    play.move(BEN, replace(form, text="A glove\nA key\nA ticket"))
    assert (play.table.notes[1].title, play.table.notes[1].text) == ("Evidence", "A red glove\nA key\nA ticket")


@pytest.mark.parametrize(
    ("later", "saved"),
    [("Proof", Note("Evidence / Proof", "A glove")), ("P" * 80, Note("P" * 80, "Evidence\n\nA glove"))],
)
def test_two_people_retitling_one_note_lose_neither_title_and_are_told(play, later, saved):
    play.move(ANN, AddNote("Clues", "A glove"))
    form = button(play, ANN, "Save the note")
    play.move(ANN, replace(form, title="Evidence"))
    play.move(BEN, replace(form, title=later))
    assert play.table.notes[1] == saved
    assert "alongside someone else's" in play.told()[-1]


def test_saving_a_note_that_was_deleted_meanwhile_brings_it_back(play):
    play.move(ANN, AddNote("Clues", "A glove"))
    form = button(play, BEN, "Save the note")
    play.press(ANN, "Delete")
    play.move(BEN, replace(form, text="A glove\nA key"))
    assert [note.text for note in play.table.notes.values()] == ["A glove\nA key"]


@pytest.mark.parametrize("gm_only", [False, True])
def test_a_late_edit_of_a_deleted_note_leaves_a_newer_note_alone(play, gm_only):
    play.move(GM, AddNote("Clues", "A glove", gm_only))
    form = button(play, GM, "Save the note")
    play.press(GM, "Delete")
    play.move(GM, AddNote("Debts", "Ten to Sal", gm_only))
    play.move(GM, replace(form, text="A glove\nA key"))
    sign = -1 if gm_only else 1
    assert play.table.notes == {2 * sign: Note("Debts", "Ten to Sal"), 3 * sign: Note("Clues", "A glove\nA key")}


def test_deleting_a_note_that_has_just_changed_is_refused(play):
    play.move(ANN, AddNote("Clues", "A glove"))
    delete = button(play, BEN, "Delete")
    play.press(ANN, "Save the note", text="A glove\nA key")
    assert "just changed" in play.refused(BEN, delete)


def test_a_player_cannot_tell_whether_a_private_note_exists(play):
    probes = (EditNote(-1, "", "x", "", ""), DeleteNote(-1, 0), AddNote("x", "x", gm_only=True))
    before = [play.refused(ANN, probe) for probe in probes], play.told(ANN)
    play.move(GM, AddNote("The killer", "It is Odile.", gm_only=True))
    assert ([play.refused(ANN, probe) for probe in probes], play.told(ANN)) == before
    assert "killer" not in " ".join(play.told(GM))
    play.move(ANN, AddNote("", "# Clues\nA glove"))
    assert play.table.notes[1].title == "Clues"


def test_a_private_note_can_be_shared(play):
    play.move(GM, AddNote("Handout", "A map", gm_only=True))
    play.press(GM, "Share with the table")
    assert {number: note.text for number, note in play.table.notes.items()} == {1: "A map"}


def test_undo_passes_over_a_thread_and_a_note(play):
    play.make_character(ANN)
    play.move(ANN, OpenThread("Who rang?"))
    play.move(ANN, AddNote("Clues", "A glove"))
    play.undo()
    assert (len(play.table.cast), len(play.table.threads), len(play.table.notes)) == (0, 1, 1)


def test_the_limits_are_named(play):
    for number in range(NOTE_LIMIT):
        play.move(ANN, AddNote(str(number), ""))
    assert f"{NOTE_LIMIT} notes" in play.refused(ANN, AddNote("One more", ""))
    play.move(ANN, EditNote(1, "", "a" * DOCUMENT_LIMIT, "", ""))
    assert "would pass 20,000" in play.refused(BEN, EditNote(1, "", "b", "", ""))
    for _ in range(NOTEBOOK_LIMIT // DOCUMENT_LIMIT):
        play.move(GM, AddNote("Long", "a" * DOCUMENT_LIMIT, gm_only=True))
    assert "400,000 characters" in play.refused(GM, AddNote("More", "a", gm_only=True))
