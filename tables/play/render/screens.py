"""What each seat sees of the table, as slots full of panels."""

from functools import cached_property
from typing import Any

from msgspec import Struct

from rules.core.story import Phases
from rules.core.table import Actor, Role, Table, actors
from rules.engine.offers import Offer, Panel, Prompt
from rules.engine.undo import undoable
from rules.shared import drawers
from rules.shared.profiles import faces
from rules.shared.together.waiting import waited_for
from tables.play.log.load import Version
from tables.play.render.html import Screen
from tables.play.render.together import together
from tables.play.render.voices import voices


class Presence(Struct, frozen=True):
    name: str
    title: str  # "host", "watching", or empty for a player
    online: bool


class Screens:
    """The screens of one head, built when first asked for. What is unchanged since `previous` is taken from it."""

    def __init__(self, head: Version, previous: "Screens | None" = None) -> None:
        self.head = head
        table = head.table
        self.actors: dict[int, Actor]
        self._heading: tuple[str, Phases, int, bool, tuple[int, int, int]] = (
            table.name,
            head.game.phases(table.play),
            table.pauses if table.paused else 0,
            table.archived,
            (table.world_changes, len(table.people), len(table.threads)),
        )
        self._views: dict[bool, tuple[Any, Screen]] = {}  # by whether it is a GM's
        self._own: dict[int, Screen] = {}
        if previous and _same_seats(previous.head.table, table):
            self.actors = previous.actors
            if _same_play(previous.head.table, table) and previous._heading == self._heading:
                self._views, self._own = previous._views, previous._own
        else:
            self.actors = actors(table)

    def whole(self, actor: Actor) -> Screen:
        """The slots that follow from the log alone."""
        return self.heading() | self.crew(actor.is_gm) | self.own(actor.seat)

    def heading(self, known: "Screens | None" = None) -> Screen:
        """Nothing, if it is the one that `known` has."""
        if known and known._heading == self._heading:
            return {}
        name, phases, pause, archived, world = self._heading
        # It fetches its own content, and again in each phase, by when it has usually had its day.
        previously = f"previously-{phases.night}-{phases.names.index(phases.current)}"
        return {
            "name": (_part("name", name),),
            "phases": (_part("phases", phases),),
            "previously": (Panel(previously, "play/parts.html:previously", None),) if phases.night > 1 else (),
            "banner": (_part("banner", (pause, archived)),),
            "world": (_part("world", world),),
        }

    def crew(self, gm: bool) -> Screen:
        return self._view(gm)[1]

    def own(self, seat: int) -> Screen:
        if seat not in self._own:
            game, table, actor = self.head.game, self.head.table, self.actors[seat]
            view = self._view(actor.is_gm)[0]
            prompt = self._prompts[seat]
            board = game.board(view, actor)
            move = undoable(table, actor)
            self._own[seat] = {
                "board": tuple([panel for panel in board if not panel.beside]),
                "beside": tuple([panel for panel in board if panel.beside]),
                "voices": voices(self.head, actor),
                "move": _offers(prompt.offers) if prompt.offers else (_part("waiting", prompt.waiting),),
                "extras": _offers(prompt.extras) if prompt.extras else (),
                "undo": (_part("undo", self.head.undoable[move.seq]),) if move and not table.archived else (),
            } | together(self.head, actor, self._waited_for)
        return self._own[seat]

    @cached_property
    def _prompts(self) -> dict[int, Prompt]:
        return {seat: self.head.game.prompt(self._view(one.is_gm)[0], one) for seat, one in self.actors.items()}

    @cached_property
    def _waited_for(self) -> tuple[int, ...]:
        return waited_for(self.head.game, self.head.table, self._prompts)

    def presence(self, online: frozenset[int]) -> tuple[Panel, ...]:
        titles = {Role.GM: self.head.game.gm_title, Role.PLAYER: "", Role.SPECTATOR: "watching"}
        seats = tuple(Presence(actor.name, titles[actor.role], actor.seat in online) for actor in self.actors.values())
        return (_part("online", seats),)

    def drawer(self, actor: Actor, key: str) -> tuple[Panel, ...]:
        sections = drawers.contents(self.head.game, self.head.table, actor, key) if key else ()
        return tuple(Panel(f"section-{section.key}", "components/offers.html:section", section) for section in sections)

    def _view(self, gm: bool) -> tuple[Any, Screen]:
        if gm not in self._views:
            game, table = self.head.game, self.head.table
            view = game.view(table.play, gm)
            portraits = Panel("table-faces", "components/portraits.html:faces", faces(game, table))
            self._views[gm] = view, {"crew": game.crew(view), "faces": (portraits,)}
        return self._views[gm]


def invitation(actor: Actor, link: str) -> tuple[Panel, ...]:
    """A spectator may not bring in players."""
    return () if actor.role is Role.SPECTATOR else (_part("invitation", link),)


def _same_seats(old: Table[Any], new: Table[Any]) -> bool:
    return old.seats is new.seats and old.cast is new.cast


def _same_play(old: Table[Any], new: Table[Any]) -> bool:
    between_moves = old.evening is new.evening and old.claims is new.claims and old.nudges is new.nudges
    return old.play is new.play and between_moves and old.last_move is new.last_move and old.profiles is new.profiles


def _part(name: str, data: Any) -> Panel:
    return Panel(f"table-{name}", f"play/parts.html:{name}", data)


def _offers(offers: tuple[Offer, ...]) -> tuple[Panel, ...]:
    return tuple([Panel(f"panel-{offer.key}", "components/offers.html:offer", offer) for offer in offers])
