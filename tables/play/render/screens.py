"""What each seat sees of the table, as slots full of panels."""

from collections.abc import Collection
from typing import Any

from msgspec import Struct

from rules.core.table import Actor, Role, actors
from rules.engine.offers import Offer, Panel, Prompt
from rules.engine.undo import undoable
from rules.shared import drawers
from rules.shared.profiles import faces
from rules.shared.together.waiting import waited_for
from rules.shared.writing.voices import offered
from tables.play.log.load import Version
from tables.play.render import together
from tables.play.render.html import Screen


class Presence(Struct, frozen=True):
    name: str
    title: str  # "host", "watching", or empty for a player
    online: bool


class Layer(Struct, frozen=True):
    """Slots that change together."""

    inputs: object  # all that they are made from
    common: Screen  # the same for every seat
    own: dict[int, Screen]  # by seat
    prompts: dict[int, Prompt] = {}  # by seat, for the forms of folded extras


class Screens:
    """The screens of one head. A layer whose inputs are as they were in `previous` is taken from it."""

    def __init__(self, head: Version, previous: "Screens | None" = None) -> None:
        self.head = head
        table, before = head.table, previous and previous.head.table
        same_seats = previous and before and before.seats is table.seats and before.cast is table.cast
        self.actors: dict[int, Actor] = previous.actors if previous and same_seats else actors(table)
        self._earlier: tuple[Layer, ...] = (previous._layers or previous._earlier) if previous else ()
        self._layers: tuple[Layer, ...] = ()

    @property
    def layers(self) -> tuple[Layer, ...]:
        """The slots that follow from the log alone, built when first asked for."""
        if not self._layers:
            earlier = self._earlier or (None,) * len(_LAYERS)
            self._layers = tuple(
                [make(self.head, self.actors, was) for make, was in zip(_LAYERS, earlier, strict=True)]
            )
            self._earlier = ()
        return self._layers

    def whole(self, actor: Actor, unfolded: Collection[str] = ()) -> Screen:
        """`unfolded` are the keys of the folded extras whose forms are wanted."""
        screen: Screen = {}
        for layer in self.layers:
            screen |= layer.common | layer.own.get(actor.seat, {})
            if unfolded and (prompt := layer.prompts.get(actor.seat)):
                screen["extras"] = _extras(prompt.extras, unfolded)
        return screen

    def presence(self, online: frozenset[int]) -> tuple[Panel, ...]:
        titles = {Role.GM: self.head.game.gm_title, Role.PLAYER: "", Role.SPECTATOR: "watching"}
        seats = tuple(Presence(actor.name, titles[actor.role], actor.seat in online) for actor in self.actors.values())
        return (_part("online", seats),)

    def drawer(self, actor: Actor, key: str) -> tuple[Panel, ...]:
        sections = drawers.contents(self.head.game, self.head.table, actor, key) if key else ()
        return tuple(Panel(f"section-{section.key}", "components/offers.html:section", section) for section in sections)


def invitation(actor: Actor, link: str) -> tuple[Panel, ...]:
    """A spectator may not bring in players."""
    return () if actor.role is Role.SPECTATOR else (_part("invitation", link),)


def _heading(head: Version, seated: dict[int, Actor], was: Layer | None) -> Layer:
    table = head.table
    phases, banner = head.game.phases(table.play), (table.pauses if table.paused else 0, table.archived)
    world = table.world_changes, len(table.people), len(table.threads)
    inputs = table.name, phases, banner, world
    if was and was.inputs == inputs:
        return was
    # It fetches its own content, and again in each phase, by when it has usually had its day.
    previously = f"previously-{phases.night}-{phases.names.index(phases.current)}"
    slots: Screen = {
        "name": (_part("name", table.name),),
        "phases": (_part("phases", phases),),
        "previously": (Panel(previously, "play/parts.html:previously", None),) if phases.night > 1 else (),
        "banner": (_part("banner", banner),),
        "world": (_part("world", world),),
    }
    return Layer(inputs, slots, {})


def _company(head: Version, seated: dict[int, Actor], was: Layer | None) -> Layer:
    """Who is at the table, and when they next meet."""
    game, table = head.game, head.table
    roster = [(one.id, one.name, one.status) for one in game.characters(table.play).values()]
    inputs = seated, table.seats, roster, table.profiles, table.evening, table.claims, table.archived
    if was and was.inputs == inputs:
        return was
    own = {
        seat: {"voices": (Panel("table-voices", "play/voices.html:choice", offered(game, table, actor)),)}
        | together.plans(table, actor)
        for seat, actor in seated.items()
    }
    portraits = Panel("table-faces", "components/portraits.html:faces", faces(game, table))
    return Layer(inputs, {"faces": (portraits,)}, own)


def _play(head: Version, seated: dict[int, Actor], was: Layer | None) -> Layer:
    game, table = head.game, head.table
    undos = table.last_move, table.retractable, head.undoable
    inputs = undos, seated, table.nudges, table.paused, table.archived, table.play
    if was and was.inputs == inputs:
        return was
    views = {gm: game.view(table.play, gm) for gm in (False, True)}
    layouts = {False: game.layout(views[False])}
    layouts[True] = layouts[False] if views[True] == views[False] else game.layout(views[True])
    prompts = {seat: game.prompt(views[actor.is_gm], actor) for seat, actor in seated.items()}
    awaited = together.awaited(head, seated, waited_for(game, table, prompts))
    own = {
        seat: _own_play(head, actor, game.board(layouts[actor.is_gm], actor), prompts[seat], awaited[seat])
        for seat, actor in seated.items()
    }
    return Layer(inputs, {"crew": game.crew(views[False])}, own, prompts)


def _own_play(
    head: Version, actor: Actor, board: tuple[Panel, ...], prompt: Prompt, awaited: tuple[Panel, ...]
) -> Screen:
    move = None if head.table.archived else undoable(head.table, actor)
    return {
        "board": tuple([panel for panel in board if not panel.beside]),
        "beside": tuple([panel for panel in board if panel.beside]),
        "move": tuple(map(_offer, prompt.offers)) if prompt.offers else (_part("waiting", prompt.waiting),),
        "extras": _extras(prompt.extras),
        "undo": (_part("undo", (move.seq, head.undoable[move.seq].summary)),) if move else (),
        "awaited": awaited,
    }


_LAYERS = _heading, _company, _play


def _part(name: str, data: Any) -> Panel:
    return Panel(f"table-{name}", f"play/parts.html:{name}", data)


def _offer(offer: Offer) -> Panel:
    macro = "components/offers.html:offer" if offer.folded else "components/offers.html:form"
    return Panel(f"panel-{offer.key}", macro, offer)


def _extras(offers: tuple[Offer, ...], unfolded: Collection[str] = ()) -> tuple[Panel, ...]:
    """Most that are folded are never opened, so each is only its title until then."""
    return tuple([_title(offer) if offer.folded and offer.key not in unfolded else _offer(offer) for offer in offers])


def _title(offer: Offer) -> Panel:
    return Panel(f"panel-{offer.key}", "components/offers.html:fold", (offer.key, offer.title))
