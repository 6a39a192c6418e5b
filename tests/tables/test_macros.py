"""Panels' macros are compiled apart from pages', and must come out the same."""

import markupsafe
import pytest
from django.template import engines
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import Environment, TemplateSyntaxError
from markupsafe import Markup

from rules.registry import GAMES
from rules.sheets import Status
from rules.story import Who
from rules.table.drawers import drawers
from rules.table.rehearsal import Rehearsal
from tables import macros
from tables.play.log import Head
from tables.play.screen import Screens
from tables.templating import LONGEST_REMEMBERED, MOST_REMEMBERED, macro, remembered

texts = st.text(st.sampled_from("&<>'\" aé"), max_size=6)


@settings(derandomize=True, deadline=None)
@given(texts | texts.map(Markup) | texts.map(lambda name: Who(1, name)) | st.sampled_from([7, True, None, *Status]))
def test_escaping_is_markupsafes(value):
    assert "".join([macros.escape(value)]) == markupsafe.escape(value)


def as_for_a_page(name):
    template, attribute = name.split(":")
    return getattr(engines.all()[0].env.get_template(template).module, attribute)


@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_every_panel_and_entry_is_what_jinjas_own_compiler_gives(game):
    play = Rehearsal(game, ["<b>Ann</b>", 'B\'en & "Co"'], name="<i>", seed=3)
    drawn = set()
    for _ in range(30):
        play.play_randomly(8)
        play.play_randomly(1, in_drawers=True)
        screens = Screens(Head(1, game, len(play.log), play.table))
        for actor in screens.actors.values():
            opened = [screens.drawer(actor, key) for key, _ in drawers(actor.role)]
            for panels in (*screens.whole(actor).values(), screens.presence(frozenset()), *opened):
                for panel in panels:
                    assert macro(panel.macro)(panel.data) == as_for_a_page(panel.macro)(panel.data)
                    drawn.add(panel.macro)
    assert len(drawn) > 10
    entry = "play/entry.html:entry"
    for record in play.log:
        assert macro(entry)(record, record.lines) == as_for_a_page(entry)(record, record.lines)


def test_a_remembered_macro_keeps_only_short_html_and_only_so_much():
    drawn = []
    draw = remembered(lambda length, *_: drawn.append(length) or Markup("x" * length))
    for length in (1, LONGEST_REMEMBERED + 1) * 2:
        assert len(draw(length)) == length
    assert drawn == [1, LONGEST_REMEMBERED + 1, LONGEST_REMEMBERED + 1]
    for other in range(MOST_REMEMBERED):
        draw(0, other)
    draw(1)
    assert drawn[-1] == 1


def test_an_argument_by_name_is_refused_with_the_cause():
    with pytest.raises(TemplateSyntaxError, match="by position"):
        macros.plain(Environment(autoescape=True)).from_string("{{ draw(panel=1) }}")
