from rules.core.sheets import Tie
from rules.nightbeasts.additions.ties import EndTie, MakeTie
from rules.nightbeasts.beast import Nature
from rules.nightbeasts.game import NIGHTBEASTS
from tests.rules.nightbeasts.coven import ILSE, Coven
from tests.rules.playing import ANN


def ties(play):
    return NIGHTBEASTS.sheet(play.ilse).ties


def test_a_tie_to_a_mortal_or_a_ghoul_makes_an_npc():
    play = Coven()
    play.move(ANN, MakeTie(ILSE, "Jory", Nature.GHOUL, "devoted"))
    assert ties(play) == (Tie("Jory", "ghoul, devoted"),)
    assert play.table.people["jory"].links == ("ghoul tied to Ilse",)


def test_a_tie_to_another_beast_is_known_by_its_name_and_makes_no_npc():
    play = Coven()
    play.move(ANN, MakeTie(ILSE, "osric"))
    assert (ties(play), play.table.people) == ((Tie("Osric", "beast"),), {})
    assert "tied to itself" in play.refused(ANN, MakeTie(ILSE, "Ilse"))


def test_naming_someone_again_changes_the_tie():
    play = Coven()
    play.move(ANN, MakeTie(ILSE, "Jory"))
    play.move(ANN, MakeTie(ILSE, "JORY", Nature.GHOUL, "afraid"))
    assert ties(play) == (Tie("Jory", "ghoul, afraid"),)
    assert "change nothing" in play.refused(ANN, MakeTie(ILSE, "Jory", Nature.GHOUL, "afraid"))


def test_an_ended_tie_stays_on_the_sheet():
    play = Coven()
    play.move(ANN, MakeTie(ILSE, "Jory"))
    play.move(ANN, EndTie(ILSE, "jory"))
    assert ties(play) == (Tie("Jory", "mortal", over=True),)
