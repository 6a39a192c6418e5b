"""One group, with a seat in each engine, plays a night of each game on Postgres and Redis."""

import re

import pytest

from rules.registry import GAMES
from tests.engines.window import DESKTOP, PHONE

MOST_ROUNDS = 150


def night(window):
    heading = window.run("return document.querySelector('[aria-current=step]').closest('header').textContent")
    return int(re.search(r"Night (\d+)", heading)[1])


def catch_up(window, mover):
    newest = mover.entry().get_dom_attribute("id")
    window.until(lambda: window.driver.find_elements("id", newest), "the newest entry")


def play_a_night(group):
    last_mover, movers = group[-1], set()
    for window in group * MOST_ROUNDS:
        catch_up(window, last_mover)
        if night(window) == 2:
            return movers
        if window.press_first():
            last_mover = window
            movers.add(window)
    pytest.fail("The night never ended.")


@pytest.mark.parametrize(("game", "turn"), [(game.title, turn) for turn, game in enumerate(GAMES.values(), 1)])
def test_a_group_plays_a_night(start_on_postgres, windows, game, turn):
    server = start_on_postgres(seed=0)
    gm, ann, ben = group = windows[turn:] + windows[:turn]
    for window, size in zip(group, (DESKTOP, PHONE, DESKTOP), strict=True):
        window.resize(size)
    link = gm.start_table(server.url, "Gwen", game)
    ann.take_seat(link, "Ann")
    ben.take_seat(link, "Ben")

    assert play_a_night(group) == set(group)
    for window in (gm, ben):  # A phone's log may be shorter than an entry.
        window.wait_drawn(window.entry())

    for window in group:
        window.say(f"Good night from {window.engine}")
    for window in group:
        window.entry(f"Good night from {ben.engine}")
        pushed = window.log
        assert pushed == ben.log
        window.reload()
        window.scroll_back_to(len(pushed))
        assert window.log == pushed
        assert night(window) == 2
    assert "Traceback" not in server.log
