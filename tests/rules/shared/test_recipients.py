import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from rules.core.refusal import Refusal
from rules.nightbeasts.game import NIGHTBEASTS
from rules.shared.seating.roles import LeaveTable
from rules.shared.seating.seats import RenameSeat
from rules.shared.writing.talk import Say
from tests.rules.playing import ANN, BEN, GM, Playing


def whisper(play, typed, sender=ANN):
    """The names that it reached and the message, or else the refusal."""
    outcome = play.attempt(sender, Say(f"/w {typed}"))
    return str(outcome) if isinstance(outcome, Refusal) else (outcome[0].to_names, outcome[0].text)


def test_a_former_name_is_not_taken_for_another_that_begins_alike(play):
    jo, _ = play.join("Jo"), play.join("Jo Lee")
    play.move(jo, RenameSeat("Joanna"))
    for typed in ("Jo: x", "Jo x", "Jo, x", "Jo Lee is lying"):
        assert "Jo Lee or Joanna (once Jo)" in whisper(play, typed)
    assert whisper(play, "Jo Lee: x") == (("Jo Lee",), "x")


def test_a_former_name_that_fits_nobody_else_reaches_its_bearer(play):
    play.move(BEN, RenameSeat("Reuben"))
    assert whisper(play, "Ben x") == (("Reuben",), "x")


def test_a_name_that_has_changed_hands_needs_quotes(play):
    play.move(BEN, RenameSeat("Reuben"))
    play.join("Ben")
    assert "could mean two people" in whisper(play, "Ben: x")
    assert whisper(play, '"Ben" x') == (("Ben",), "x")


def test_the_name_of_someone_who_left_reaches_nobody_until_they_are_back(play):
    play.move(play.join("Ben Lee"), LeaveTable())
    assert whisper(play, "Ben Lee: x") == "Nothing was sent: Ben Lee is no longer at the table."
    assert "Ben Lee (no longer here)" in whisper(play, "Ben Lee x")
    play.join("Ben Lee")
    assert whisper(play, "Ben Lee: x") == (("Ben Lee",), "x")


def test_a_renamed_character_is_not_taken_for_a_seat_that_begins_alike(play):
    character = play.make_character(BEN)
    name = play.game.characters(play.state)[character].name
    play.join(f"{name} Lee")
    [rename] = [
        offer
        for offer in play.offers(GM, in_drawers=True)
        if offer.key.startswith("correct") and "name" in offer.title.lower()
    ]
    play.move(GM, replace(rename.buttons[0].command, **{rename.fields[0].name: "Zed"}))
    assert f"Zed (once {name})" in whisper(play, f"{name}: x")


@pytest.mark.parametrize(
    "names",
    ["Ben, Cho", "ben,cho", "Ben and Cho", "Ben & Cho", "Ben, and Cho", "@Ben @Cho", '"Ben" + “Cho”', "Ben、Cho"],
)
def test_a_list_reaches_everyone_on_it_if_a_colon_ends_it(play, names):
    play.join("Cho")
    assert whisper(play, f"{names}: at 10:30") == (("Ben", "Cho"), "at 10:30")
    assert "where the names end" in whisper(play, f"{names} hello")


@pytest.mark.parametrize(
    "typed",
    ["Ben, Chp: x", "Ben and Chp x", "Ben Gwen: x", '"Ben" "Gwen" x', "Ben, Gwen is lying", "Ben Gwen hi", "ben gm hi"],
)
def test_what_may_be_a_list_does_not_go_to_its_first_name_alone(play, typed):
    assert "where the names end" in whisper(play, typed)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Ben: Gwen and I know", "Gwen and I know"),
        ("Ben: Gwen is lying", "Gwen is lying"),
        ("Ben, the door is open", "the door is open"),
        ("Ben question: who?", "question: who?"),
        ("Ben android", "android"),
    ],
)
def test_a_message_can_begin_with_a_name_or_hold_a_colon(play, typed, message):
    play.join("The Duke")
    assert whisper(play, typed) == (("Ben",), message)


@pytest.mark.parametrize("name", ['Tom & "Jerry\'s" <b>#1?', "Зоя 🦇/..", "Salt and Pepper", "Lee, Jo", "Dr: No"])
def test_a_name_can_hold_what_would_separate_a_list(play, name):
    play.join(name)
    assert whisper(play, f"{name}: x") == ((name,), "x")


NAMES = st.sampled_from(("Jo", "Jo Lee", "Jo Lee Jr", "Lee", "Lee, Jo", "Jo and Lee", "Al", "Al & Jo", "@Al", "Юля"))
CHANGES = st.lists(
    st.tuples(st.sampled_from(("join", "join", "rename", "leave")), NAMES, st.integers(0, 9)), max_size=8
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(NAMES, CHANGES, st.data())
def test_a_whisper_reaches_exactly_whom_its_writer_meant_or_nobody(first, changes, data):
    play = Playing(NIGHTBEASTS, players=0)
    known = [(play.join(first), first)]  # every name that each seat has had
    for change, name, pick in changes:
        seat = known[pick % len(known)][0]
        present = {number: one.name for number, one in play.table.seats.items() if not one.removed}
        if change == "join" and name not in present.values():
            known.append((play.join(name), name))
        elif change == "rename" and seat in present and name not in present.values():
            play.move(seat, RenameSeat(name))
            known.append((seat, name))
        elif change == "leave" and seat in present:
            play.move(seat, LeaveTable())
    present = {number: one.name for number, one in play.table.seats.items() if not one.removed}
    # A departed seat's name belongs to whoever sits under it now.
    known = [(seat, name) for seat, name in known if seat in present or name not in present.values()]
    meant = data.draw(st.lists(st.sampled_from(known), min_size=1, max_size=3))
    names = data.draw(st.sampled_from((", ", " and ", " & "))).join(name for _, name in meant)
    ending = data.draw(st.sampled_from((": psst", " psst", ", psst", ": Lee is lying")))

    outcome = play.attempt(GM, Say(f"/w {names}{ending}"))
    if isinstance(outcome, Refusal):
        assert str(outcome).startswith("Nothing was sent")
    else:
        assert set(outcome[0].to_seats) == {seat for seat, _ in meant}
    everyone = ", ".join(f'"{name}"' for name in present.values())
    assert whisper(play, f"{everyone}: psst", GM) == (tuple(present.values()), "psst")


def test_a_phone_s_curly_apostrophe_names_the_same_person_unless_both_are_seated(play):
    play.join("O'Neil")
    assert whisper(play, "O’Neil x") == (("O'Neil",), "x")
    play.join("O’Neil")
    assert "could mean two people" in whisper(play, "O’Neil x")
    assert whisper(play, '"O’Neil" x') == (("O’Neil",), "x")
