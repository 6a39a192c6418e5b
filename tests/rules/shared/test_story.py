"""NPCs and threads, and the drawer that holds them."""

from rules.engine.record import Record, replay
from rules.engine.table import Person
from rules.shared.drawers import contents
from rules.shared.seating.campaign import ArchiveCampaign
from rules.shared.writing.people import NotePerson, PersonMet, RemovePerson
from rules.shared.writing.threads import MoveThread, OpenThread
from tests.rules.playing import ANN, BEN, GM


def story(play, seat=ANN):
    return contents(play.game, play.table, play.actor(seat), "story")


def test_the_same_name_is_the_same_person_and_nothing_written_is_lost(play):
    play.table = replay(play.table, [Record(9, None, (PersonMet("Odile", "Vic's sister"),))])
    play.move(ANN, NotePerson(" ODILE ", "A nurse"))
    play.move(BEN, NotePerson("odile", "Owes money"))
    assert play.table.people == {"odile": Person("Odile", "A nurse\nOwes money", ("Vic's sister",))}
    play.move(GM, RemovePerson("Odile"))
    assert play.table.people == {}


def test_saving_an_npc_unchanged_adds_nothing_to_the_log(play):
    play.move(ANN, NotePerson("Odile", "A nurse"))
    for again in (NotePerson("Odile", "A nurse", "A nurse"), NotePerson("odile")):
        assert play.refused(BEN, again) == "Odile is on the list, with that note, already."


def test_a_thread_is_picked_up_closed_and_reopened(play):
    play.move(ANN, OpenThread("Who rang?"))
    play.press(BEN, "Pick up")
    assert play.refused(ANN, MoveThread(1, "picked up")) == "That thread is picked up already."
    play.press(ANN, "Close")
    play.press(GM, "Reopen")
    assert [text.split(" a thread")[0] for text in play.told()[-4:]] == [
        "Ann opens",
        "Ben picks up",
        "Ann closes",
        "Gwen reopens",
    ]


def test_500_npcs_and_threads_are_all_reachable_through_a_few_forms(play):
    for number in range(500):
        play.move(ANN, NotePerson(f"Extra {number}"))
        play.move(ANN, OpenThread(f"Loose end {number}"))
    offers = [offer for section in story(play) for offer in section.offers]
    assert len(offers) < 30
    shown = {offer.title for offer in offers} | {item for section in story(play) for item in section.items}
    shown |= {choice.label for offer in offers for field in offer.fields for choice in field.choices}
    assert shown >= {f"{what} {number}" for what in ("Extra", "Loose end") for number in range(500)}
    play.move(ANN, NotePerson("extra 0"))
    assert "Extra 0" in [offer.title for offer in play.drawer_offers(ANN)]


def test_an_archived_campaigns_story_can_still_be_read(play):
    play.move(ANN, NotePerson("Odile", "A nurse"))
    play.move(ANN, OpenThread("Who rang?"))
    play.move(GM, ArchiveCampaign(True))
    assert [item for section in story(play) for item in section.items] == ["Who rang?", "Odile · A nurse"]
    assert not any(section.offers for section in story(play))
    play.press(GM, "Reopen the campaign")
    assert not play.table.archived
