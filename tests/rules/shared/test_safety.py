from rules.core.table import Role
from rules.engine.codec import write
from rules.shared.safety import LiftBoundary, Pause, Resume, SetBoundary
from rules.shared.writing.world import PlayScene
from tests.rules.playing import ANN, BEN, GM


def test_a_spectator_can_stop_the_table_and_no_undo_restarts_it(play):
    play.make_character(ANN)
    play.move(play.join("Sam", Role.SPECTATOR), Pause())
    play.undo()
    assert play.refused(GM, PlayScene("Next")) == "The table is paused."
    play.move(BEN, Resume(1))
    play.move(GM, PlayScene("Next"))


def test_the_log_does_not_say_who_pressed(play):
    for command in (Pause(), SetBoundary("Overdoses", veil=True), Resume(1)):
        play.move(ANN, command)
    stored = write([(entry.seat, entry.events) for entry in play.log[-3:]])
    assert "Ann" not in stored
    assert str(ANN) not in stored


def test_a_veil_can_become_a_line_but_only_a_gm_relaxes_one(play):
    play.move(ANN, SetBoundary("Overdoses", veil=True))
    play.move(BEN, SetBoundary("overdoses", veil=False))
    assert (play.table.lines, play.table.veils) == (("overdoses",), ())
    assert play.refused(ANN, SetBoundary("Overdoses", veil=True)) == "That is a line already."
    play.move(GM, LiftBoundary("overdoses"))
    assert play.table.lines == ()


def test_neither_a_second_pause_nor_a_late_resume_restarts_play(play):
    def buttons():
        return [offer.buttons[0].command for offer in play.drawer_offers(ANN) if offer.key.startswith("safety-")]

    play.move(BEN, Pause())
    pause, resume = buttons()
    assert play.refused(ANN, pause) == "The table is paused already."
    play.move(GM, resume)
    play.move(BEN, Pause())
    assert play.refused(ANN, resume) == "Someone has paused the table again."
