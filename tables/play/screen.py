"""What one seat sees of the table, as slots full of panels."""

from functools import cached_property
from typing import Any

from msgspec import Struct

from rules.offers import Offer, Panel
from rules.table import drawers
from rules.table.state import Actor, Role, actors
from rules.table.undo import undoable
from tables.play.log import Head

Screen = dict[str, tuple[Panel, ...]]
# By slot: what a page had, what it should have, and the HTML between the two.
Mends = dict[str, tuple[tuple[Panel, ...] | None, tuple[Panel, ...], str]]


class Presence(Struct, frozen=True):
    name: str
    title: str  # "host", "watching", or empty for a player
    online: bool


class Stage:
    """One head, with the work that its seats' screens share done once."""

    def __init__(self, head: Head, previous: "Stage | None" = None) -> None:
        self.head = head
        self.mends: Mends = {}
        table = head.table
        old = previous.head.table if previous else None
        same_seats = old is not None and old.seats is table.seats and old.cast is table.cast
        same_play = old is not None and old.play is table.play
        self.actors: dict[int, Actor] = previous.actors if previous and same_seats else actors(table)
        self._views: dict[bool, tuple[Any, tuple[Panel, ...]]] = previous._views if previous and same_play else {}
        self._games: dict[int, Screen] = previous._games if previous and same_play and same_seats else {}

    def screen(self, actor: Actor) -> Screen:
        """The slots that follow from the log alone."""
        move = undoable(self.head.table, actor)
        undo = (_part("undo", (move.seq, move.summary)),) if move and not self.head.table.archived else ()
        return self._shared | self._game(actor) | {"undo": undo}

    def presence(self, online: frozenset[int]) -> tuple[Panel, ...]:
        titles = {Role.GM: self.head.game.gm_title, Role.PLAYER: "", Role.SPECTATOR: "watching"}
        seats = tuple(Presence(actor.name, titles[actor.role], actor.seat in online) for actor in self.actors.values())
        return (_part("online", seats),)

    def drawer(self, actor: Actor, key: str) -> tuple[Panel, ...]:
        sections = drawers.contents(self.head.game, self.head.table, actor, key) if key else ()
        return tuple(Panel(f"section-{section.key}", "components/offers.html:section", section) for section in sections)

    @cached_property
    def _shared(self) -> Screen:
        table = self.head.table
        phases = self.head.game.phases(table.play)
        # It fetches its own content, and again in each phase, by when it has usually had its day.
        previously = f"previously-{phases.night}-{phases.names.index(phases.current)}"
        return {
            "name": (_part("name", table.name),),
            "phases": (_part("phases", phases),),
            "previously": (Panel(previously, "chronicle/pieces.html:previously", None),) if phases.night > 1 else (),
            "banner": (_part("banner", (table.paused, table.archived)),),
        }

    def _game(self, actor: Actor) -> Screen:
        if actor.seat not in self._games:
            game = self.head.game
            if actor.is_gm not in self._views:
                view = game.view(self.head.table.play, actor.is_gm)
                self._views[actor.is_gm] = view, game.crew(view)
            view, crew = self._views[actor.is_gm]
            prompt = game.prompt(view, actor)
            self._games[actor.seat] = {
                "board": game.board(view, actor),
                "crew": crew,
                "move": _offers(prompt.offers) or (_part("waiting", prompt.waiting),),
                "extras": _offers(prompt.extras),
            }
        return self._games[actor.seat]


def invitation(actor: Actor, link: str) -> tuple[Panel, ...]:
    """A spectator may not bring in players."""
    return () if actor.role is Role.SPECTATOR else (_part("invitation", link),)


def _part(name: str, data: Any) -> Panel:
    return Panel(f"table-{name}", f"play/parts.html:{name}", data)


def _offers(offers: tuple[Offer, ...]) -> tuple[Panel, ...]:
    return tuple(Panel(f"panel-{offer.key}", "components/offers.html:offer", offer) for offer in offers)
