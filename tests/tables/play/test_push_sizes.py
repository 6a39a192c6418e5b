"""What a move costs to draw and send."""

import re

import pytest
from django.template import engines
from msgspec.structs import replace

from rules.core import text
from rules.core.table import Table
from rules.engine.record import marked
from rules.kit.fields import CorrectNumber
from rules.nightbeasts.beast import BeastTie, Nature
from rules.nightbeasts.content import STRANGERS
from rules.nightbeasts.play.feeding import feed_offer
from rules.registry import GAMES
from tables import templating
from tables.play.log.load import Version
from tables.play.render.html import Renderer, entries
from tables.play.render.screens import Screens
from tests.rules.nightcrawl.night import Night
from tests.rules.playing import ANN, BEN, GM, Playing


def screen(play, seat):
    head = Version(0, play.game, 0, Table(play.game.start())).after(marked(play.log))
    return Screens(head).whole(play.actor(seat))


@pytest.mark.parametrize(
    ("game", "key", "shown"), [("nightcrawl", "cash", ">4 cash"), ("nightbeasts", "hunger", "Hunger 4 of")]
)
def test_one_number_does_not_redraw_a_whole_sheet(game, key, shown):
    play = Playing(GAMES[game])
    character = play.make_character(ANN)
    before = screen(play, BEN)["crew"]
    play.move(GM, CorrectNumber(character, key, 4))
    pushed = Renderer().difference({"crew": before}, {"crew": screen(play, BEN)["crew"]})
    assert shown in pushed
    assert len(pushed) < 300


def test_one_car_does_not_redraw_the_board():
    night = Night(players=2).flop()
    before = screen(night, GM)["board"]
    night.press(BEN, "Ride with Vic")
    pushed = Renderer().difference({"board": before}, {"board": screen(night, GM)["board"]})
    assert re.findall(r'<hx-partial id="(.+?)"', pushed) == ["lane-clubs"]
    assert len(pushed) < 150


def test_offering_a_victim_compares_each_name_a_few_times_when_every_stranger_is_dead(monkeypatch):
    play = Playing(GAMES["nightbeasts"])
    number = play.make_character(ANN)
    ties = tuple(BeastTie(f"Mortal {number}", Nature.MORTAL, "") for number in range(100))
    beast = replace(play.state.beasts[number], ties=ties, slain=tuple(map(text.folded, STRANGERS.texts)))
    compared, fold = [], text._fold_name
    monkeypatch.setattr(text, "_fold_name", lambda name: compared.append(name) or fold(name))
    offer = feed_offer(replace(play.state, beasts={beast.id: beast}), beast)
    assert offer.buttons[0].command.victim == "a stranger"
    assert 100 < len(compared) < 3 * (len(ties) + len(STRANGERS.texts))


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_no_template_is_left_to_compile_during_a_move(game, monkeypatch):
    play = Playing(game)
    play.make_character(ANN)
    jinja = engines.all()[0].env
    jinja.cache.clear()
    templating.macro.cache_clear()
    templating.compile_those_pushed()
    monkeypatch.setattr(jinja, "compile", lambda source, name, *_: pytest.fail(f"{name} was not compiled."))
    assert Renderer().difference({}, screen(play, ANN)) and entries(play.log, play.actor(ANN))
