"""What a move costs to draw and send."""

from msgspec.structs import replace

from rules.core import text
from rules.kit.fields import CorrectNumber
from rules.nightbeasts.beast import Nature, Tie
from rules.nightbeasts.content import STRANGERS
from rules.nightbeasts.play.feeding import feed_offer
from rules.registry import GAMES
from tables.play.log.load import Version
from tables.play.render.html import Renderer
from tables.play.render.screens import Screens
from tests.rules.playing import ANN, GM, Playing


def test_one_number_does_not_redraw_a_whole_sheet():
    play = Playing(GAMES["nightcrawl"])
    character = play.make_character(ANN)
    before = Screens(Version(0, play.game, 0, play.table)).crew(gm=False)
    play.move(GM, CorrectNumber(character, "cash", 17))
    pushed = Renderer().difference(before, Screens(Version(0, play.game, 0, play.table)).crew(gm=False))
    assert ">17 cash" in pushed
    assert len(pushed) < 200


def test_offering_a_victim_compares_each_name_a_few_times_when_every_stranger_is_dead(monkeypatch):
    play = Playing(GAMES["nightbeasts"])
    number = play.make_character(ANN)
    ties = tuple(Tie(f"Mortal {number}", Nature.MORTAL, "") for number in range(100))
    beast = replace(play.state.beasts[number], ties=ties, slain=tuple(map(text.folded, STRANGERS.texts)))
    compared, one_line = [], text.one_line
    monkeypatch.setattr(text, "one_line", lambda name: compared.append(name) or one_line(name))
    offer = feed_offer(replace(play.state, beasts={beast.id: beast}), beast)
    assert offer.buttons[0].command.victim == "a stranger"
    assert 100 < len(compared) < 3 * (len(ties) + len(STRANGERS.texts))
