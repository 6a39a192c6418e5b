import pytest

from rules.kit.content import PLACEHOLDER
from rules.kit.dealing import held
from rules.nightbeasts.additions.ties import MakeTie
from rules.nightbeasts.content import CONDITIONS, DEALT, GLOSSES, POWERS, SCENES, STRANGERS
from rules.nightbeasts.cues import cues
from rules.nightbeasts.game import NIGHTBEASTS
from rules.nightbeasts.play.creation import MakeBeast
from rules.shared.safety import SetBoundary
from tests.rules.nightbeasts.coven import ILSE, Coven
from tests.rules.playing import ANN, BEN, GM


@pytest.mark.parametrize("table", DEALT, ids=lambda table: table.name)
def test_every_line_can_be_dealt(table):
    tags = {"opening", "midnight", "late", *(line.kind for line in SCENES.lines), *CONDITIONS.texts}
    fills = {name for cue in cues(Coven().table) for name in cue.choices}
    assert len(table.by_key) == len(table.lines)
    for line in table.lines:
        assert {tag.lstrip("!") for either in line.when for tag in either.split("|")} <= tags, line.text
        assert set(PLACEHOLDER.findall(line.text)) <= fills, line.text


def test_each_power_has_a_line_and_each_stranger_an_article():
    assert len({GLOSSES[power] for power in POWERS} - {""}) == 36
    assert all(name.startswith(("a ", "an ")) for name in STRANGERS.texts)


def scenes_on_offer(play):
    """Every scene that could come next, once the GM has set one more, which brings Ilse's turn."""
    play.press(GM, "Set the scene", scene="The street.")
    seen = []
    for _ in SCENES.lines:
        seen.append(held(play.state, SCENES).text)
        play.press(GM, "Another scene")
    return " ".join(seen)


def test_a_beasts_victims_ties_and_conditions_come_back_as_scenes():
    play = Coven(4, conditions=["a broken arm"])
    play.feed(1, 2, victim="Agnes")
    play.feed(6, victim="a hotel porter")
    play.move(ANN, MakeTie(ILSE, "Jory"))
    seen = scenes_on_offer(play)
    for words in ("vigil for Agnes", "The hotel porter stops Ilse", "Jory has cut a hand", "weak (a broken arm)"):
        assert words in seen
    assert "{" not in seen and "Agnes stops" not in seen


def test_nothing_that_is_dealt_depends_on_who_will_rise():
    rises, stays = Coven(4), Coven(4)
    rises.feed(1, 1)
    stays.feed(1, 2)
    assert scenes_on_offer(rises) == scenes_on_offer(stays)


def test_a_power_that_is_lined_out_is_rolled_again_and_never_named():
    play = Coven()
    play.move(BEN, SetBoundary("mind control", veil=False))
    play.force(2, 5, 3, 6, 5, 4)
    play.move(ANN, MakeBeast(1, "Wren"))
    assert NIGHTBEASTS.sheet(play.state.beasts[3]).values["powers"] == ("Flight", "Scrying")
    assert not any("Command Humans" in line for line in play.told())
