"""Plays a written story through the real rules, with the dice and cards that it calls for."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from random import Random
from typing import Any

from msgspec import Struct, convert, to_builtins

from rules.core.cards import DECK
from rules.core.refusal import Refusal, require
from rules.engine.codec import codec
from rules.engine.commands import Command
from rules.engine.game import AnyGame
from rules.shared.rehearsal import GM_SEAT, Rehearsal
from tables.campaigns.models import Seat
from tables.transfers.demo.storing import store
from tables.world import editing
from tables.world.models import Page, PageKind, lookup
from tables.world.viewer import Viewer

_CARDS = {f"{card.index}{card.suit.symbol}": card for card in DECK}

# `by` is a seat's name and `move` a command's tag. `dice` and `cards` are what comes up, in order.
# The other keys are typed into the first button on offer for that move, or are the whole command if none is.
Step = dict[str, Any]


class WrittenPage(Struct, forbid_unknown_fields=True):
    kind: PageKind
    name: str
    text: str
    secret: str = ""
    hidden: bool = False


class Script(Struct, forbid_unknown_fields=True):
    name: str
    players: list[str]
    seed: int  # orders the game's suggestions, and draws the cards that no step names
    steps: list[Step]
    pages: list[WrittenPage]


class StackedChance(Random):
    """Gives the faces and cards that a step names."""

    faces: list[int]
    cards: list[str]

    def randint(self, a: int, b: int) -> int:
        require(self.faces, "It rolls more dice than the script has.")
        return self.faces.pop(0)

    def choice(self, seq: Any) -> Any:
        if not self.cards:
            return super().choice(seq)
        card = _CARDS[self.cards.pop(0)]
        require(card in seq, f"The {card} is not in the deck.")
        return card


def read(game: AnyGame) -> Script | None:
    path = files(__package__).joinpath(f"{game.slug}.toml")
    return convert(tomllib.loads(path.read_text("utf-8")), Script) if path.is_file() else None


def perform(game: AnyGame, script: Script) -> tuple[Rehearsal[Any], list[int]]:
    """The table afterwards, and the night of each entry. Raises if the rules do not follow the script."""
    chance = StackedChance(script.seed)
    rehearsal: Rehearsal[Any] = Rehearsal(game, script.players, name=script.name, seed=script.seed)
    rehearsal.chance = chance
    seats = {rehearsal.actor(seat).name: seat for seat in rehearsal.seats}
    nights = [game.phases(rehearsal.state).night] * len(rehearsal.log)
    for step in script.steps:
        typed = dict(step)
        seat, chance.faces, chance.cards = seats[typed.pop("by")], [*typed.pop("dice", ())], [*typed.pop("cards", ())]
        try:
            rehearsal.move(seat, _command(rehearsal, seat, typed))
            require(not (chance.faces or chance.cards), "It leaves dice or cards unused.")
        except Refusal as refusal:
            raise RuntimeError(f"The script of {script.name} does not fit the rules at {step}: {refusal}") from refusal
        nights.append(game.phases(rehearsal.state).night)
    return rehearsal, nights


def build(game: AnyGame, script: Script) -> Seat:
    """Play and store it. Returns its GM's seat."""
    rehearsal, nights = perform(game, script)
    seat = store(rehearsal, nights)
    _write_pages(Viewer(seat.campaign, rehearsal.actor(GM_SEAT)), script.pages)
    return seat


def _command(rehearsal: Rehearsal[Any], seat: int, typed: Step) -> Command:
    prompt = rehearsal.prompt(seat)
    buttons = (to_builtins(button.command) for offer in prompt.offers + prompt.extras for button in offer.buttons)
    offered: Step = next((each for each in buttons if each["move"] == typed["move"]), {})
    command = codec(rehearsal.game).read_command(offered | typed)
    if isinstance(command, Refusal):
        raise command
    return command


def _write_pages(gm: Viewer, pages: Sequence[WrittenPage]) -> None:
    """Play has already made a blank page for each person whom it brought in."""
    with editing.changing(gm.campaign):
        for each in pages:
            words = editing.Words(each.name, each.text, each.secret)
            if page := gm.pages.filter(lookup=lookup(each.name)).first():
                editing.write(gm, page, words)
            else:
                editing.create(gm, Page(kind=each.kind, hidden=each.hidden), words)
