"""Tall Tales: the smallest game that uses the whole kit, and the example in docs/adding-a-game.md.

A teller boasts and rolls a die. On 4 or more the inn believes it, for a point of renown. Otherwise the teller gains a
doubt. There are no turns and no nights.
"""

from functools import partial
from typing import Literal

from msgspec.structs import replace

from rules.core.dealer import Dealing
from rules.core.refusal import STALE, require
from rules.core.sheets import Figure, Status, Tie
from rules.core.story import Die, Line, Who
from rules.core.text import Name, Phrase
from rules.engine.commands import Access, Command
from rules.engine.events import GameEvent
from rules.engine.offers import Button, Field, Offer, Prompt
from rules.kit.content import ContentLine, read_tables
from rules.kit.dealing import Cue, another, draw, held
from rules.kit.fields import ListField, NumberField
from rules.kit.game import KitGame
from rules.kit.house_rules import Switch
from rules.kit.relationships import Relationships, including
from rules.shared.seating.cast import claim

BOASTS, DOUBTS = read_tables(__name__, "boasts", ContentLine).values()


class Teller(Figure, frozen=True):
    renown: int = 0
    doubts: tuple[str, ...] = ()
    ties: tuple[Tie, ...] = ()
    tales: int = 0


class Inn(Dealing, frozen=True):
    characters: dict[int, Teller] = {}
    kind_crowd: bool = False


class TellerEvent(GameEvent[Inn], frozen=True):
    who: Who

    def apply(self, inn):
        teller = inn.characters.get(self.who.id) or Teller(id=self.who.id, name=self.who.name)
        return replace(inn, characters=inn.characters | {teller.id: self.change(teller)})

    def change(self, teller):
        return teller


class Arrived(TellerEvent, frozen=True, tag="arrived"):
    def tell(self):
        return (Line(f"{self.who} pulls up a stool."),)


class Arrive(Command, frozen=True, tag="arrive"):
    access = Access.PLAYER
    already: int  # how many tellers the seat has, so that a double tap makes one
    name: Name

    def decide(self, turn):
        require(self.already == len(turn.actor.characters), STALE)
        turn.emit(Arrived(claim(turn, self.name)))


class Boasted(TellerEvent, frozen=True, tag="boasted"):
    reveals = True
    boast: str
    face: int
    doubt: str  # empty if the inn believed it

    def change(self, teller):
        teller = replace(teller, tales=teller.tales + 1)
        if self.doubt:
            return replace(teller, doubts=(*teller.doubts, self.doubt))
        return replace(teller, renown=teller.renown + 1)

    def tell(self):
        verdict = "Nobody believes it." if self.doubt else "The inn believes it."
        return (Line(f"{self.who} boasts: “{self.boast}” {verdict}", dice=(Die(self.face),)),)


class Boast(Command, frozen=True, tag="boast"):
    access = Access.CHARACTER
    character: int
    tales: int
    boast: Phrase

    def decide(self, turn):
        teller = turn.character(self.character)
        require(teller.playing and teller.tales == self.tales, STALE)
        face = turn.dice.die()
        believed = face >= (3 if turn.state.kind_crowd else 4)
        turn.emit(Boasted(teller.who, self.boast, face, "" if believed else draw(turn, Cue(DOUBTS)).text))


class SheetSet(TellerEvent, frozen=True, tag="sheet_set"):
    key: Literal["renown", "doubts"]
    value: int | tuple[str, ...]

    def change(self, teller):
        return replace(teller, **{self.key: self.value})


class TieSet(TellerEvent, frozen=True, tag="tie_set"):
    tie: Tie

    def change(self, teller):
        return replace(teller, ties=including(teller.ties, self.tie))


class StatusSet(TellerEvent, frozen=True, tag="status_set"):
    status: Status

    def change(self, teller):
        return replace(teller, status=self.status)

    def tell(self):
        return (Line(f"{self.who} is {self.status}."),)


class CrowdSet(GameEvent[Inn], frozen=True, tag="crowd_set"):
    kind: bool

    def apply(self, inn):
        return replace(inn, kind_crowd=self.kind)


def set_value(key, turn, teller, value):
    turn.emit(SheetSet(teller.who, key, value))


def cues(table):
    for teller in table.play.characters.values():
        yield Cue(BOASTS, teller.id, teller.tales, teller.doubts, {"name": [tie.name for tie in teller.ties]})


def boast_offer(inn, teller):
    boast = held(inn, BOASTS, teller.id)
    buttons = Button("Tell it", Boast(teller.id, teller.tales, boast.text)), another(boast)
    return Offer(f"boast-{teller.id}-{teller.tales}", buttons, teller.name, boast.veil, (Field("boast", "Your boast"),))


def moves(inn, actor, tellers):
    """The kit asks players for a first character. A GM need not have one, so here that is an extra."""
    offers = tuple(boast_offer(inn, teller) for teller in tellers)
    return Prompt(offers, extras=new_teller(inn, actor, False) if actor.is_gm else ())


def new_teller(inn, actor, in_drawer):
    button = Button("Pull up a stool", Arrive(len(actor.characters), actor.name))
    return (Offer("another" if in_drawer else "arrive", (button,), fields=(Field("name", "Teller's name"),)),)


TALL_TALES = KitGame(
    slug="tall-tales",
    title="Tall Tales",
    tagline="Boast until somebody believes you.",
    noun="teller",
    package=__name__,
    start=Inn,
    view=lambda inn, gm: inn,  # nothing is secret
    kind=lambda teller: "Teller",
    summary=lambda teller: f"Renown {teller.renown}",
    fields=(
        NumberField("renown", "Renown", chart="Renown over time", store=partial(set_value, "renown")),
        ListField("doubts", "Doubts", one="a doubt", store=partial(set_value, "doubts")),
    ),
    relationships=Relationships(
        lambda teller: teller.ties,
        ("admirer", "heckler"),
        lambda turn, teller, name, standing: turn.emit(TieSet(teller.who, Tie(name, standing))),
    ),
    settings=(Switch("kind_crowd", "Kind crowd", "A 3 is believed too.", lambda turn, on: turn.emit(CrowdSet(on))),),
    set_status=lambda turn, number, status: turn.emit(StatusSet(turn.character(number).who, status)),
    tables=(BOASTS, DOUBTS),
    cues=cues,
    moves=moves,
    awaited=lambda inn, actor: "Waiting for somebody to boast.",
    new_character=new_teller,
)
