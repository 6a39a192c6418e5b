"""Characters across the weeks: lent, given away, sitting out and retired."""

from typing import Any

from msgspec.structs import replace

from rules.core.refusal import require
from rules.core.sheets import PRESENT, Figure, Status
from rules.core.story import Kind, Line, Who
from rules.core.table import Actor, Casting, Table, player_of, players
from rules.core.text import isolated
from rules.engine.commands import Access, Command, Ruleset, Turn
from rules.engine.events import Event
from rules.engine.game import AnyGame
from rules.engine.offers import Button, Field, Offer, Section
from rules.shared.seating.seats import playing, seat_choices


class CharacterLent(Event, frozen=True, tag="character_lent"):
    who: Who
    seat: int | None  # None when it goes back to its owner
    name: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, cast={**table.cast, self.who.id: Casting(table.cast[self.who.id].owner, self.seat)})

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} {'is lent' if self.seat else 'goes back'} to {isolated(self.name)}.", Kind.TABLE),)


class CharacterGiven(Event, frozen=True, tag="character_given"):
    who: Who
    seat: int
    name: str

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        return replace(table, cast={**table.cast, self.who.id: Casting(self.seat)})

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} now belongs to {isolated(self.name)}.", Kind.TABLE),)


def _owns(actor: Actor, casting: Casting) -> bool:
    return actor.is_gm or actor.seat == casting.owner


def _statuses(actor: Actor, casting: Casting, status: Status) -> tuple[Status, ...]:
    """Where this seat may take a character from here. Death and removal are the game's to undo."""
    owns = _owns(actor, casting)
    if status not in PRESENT:
        return (Status.PLAYING,) if status is Status.RETIRED and actor.is_gm else ()
    other = Status.AWAY if status is Status.PLAYING else Status.PLAYING
    return (other, Status.RETIRED) if owns else (other,) if actor.seat == casting.borrower else ()


def _held_back(game: Ruleset[Any, Any], table: Table[Any], actor: Actor, character: Figure) -> str:
    """Why this seat may not take a character out of play just now, and what to do instead."""
    cause = "" if actor.is_gm else game.unsettled(table.play, character)
    return cause and f"{cause} Sit out or retire once that is settled. To go sooner, ask the {game.gm_title} to do it."


class SetStatus(Command, frozen=True, tag="set_character_status"):
    access = Access.PLAYER
    while_paused = True
    character: int
    status: Status

    def decide(self, turn: Turn[Any]) -> None:
        character = turn.character(self.character)
        require(
            self.status in _statuses(turn.actor, turn.table.cast[self.character], character.status),
            f"You cannot do that with {character.who}, who is {character.status}.",
        )
        held_back = _held_back(turn.game, turn.table, turn.actor, character)
        require(not held_back, held_back)
        turn.game.set_status(turn, character.id, self.status)


class LendCharacter(Command, frozen=True, tag="lend_character"):
    """Lending a character to its owner ends the loan, which the borrower may do too."""

    access = Access.PLAYER
    while_paused = True
    character: int
    seat: int

    def decide(self, turn: Turn[Any]) -> None:
        who = turn.character(self.character).who
        casting, name = turn.table.cast[self.character], playing(turn.table, self.seat).name
        returning = self.seat == casting.owner
        require(
            _owns(turn.actor, casting) or (returning and turn.actor.seat == casting.borrower),
            f"Only its owner or the {turn.game.gm_title} can lend a character.",
        )
        require(self.seat != casting.player, f"{isolated(name)} plays {who} already.")
        turn.emit(CharacterLent(who, None if returning else self.seat, name))


class GiveCharacter(Command, frozen=True, tag="give_character"):
    access = Access.GM
    while_paused = True
    character: int
    seat: int

    def decide(self, turn: Turn[Any]) -> None:
        who, name = turn.character(self.character).who, playing(turn.table, self.seat).name
        require(turn.table.cast[self.character] != Casting(self.seat), f"{who} belongs to {isolated(name)} already.")
        turn.emit(CharacterGiven(who, self.seat, name))


def own_section(game: AnyGame, table: Table[Any], actor: Actor, shown: list[Figure]) -> tuple[Section, ...]:
    offers, notices = [], []
    for character in shown:
        if actor.seat not in (table.cast[character.id].owner, table.cast[character.id].borrower):
            continue  # It has fallen to a GM, who has these choices under Seats.
        if held_back := _held_back(game, table, actor, character):
            notices.append(held_back)
        if standing := _standing(table, actor, character, bool(held_back)):
            offers.append(replace(standing, key=f"my-{standing.key}", title=character.name))
        if loan := _loan(table, actor, character):
            offers.append(replace(loan, key=f"my-{loan.key}", title=f"Lend {character.who}", folded=True))
    return (
        (Section("my-cast", "Sit out, lend or retire", tuple(offers), " ".join(notices)),) if offers or notices else ()
    )


def gm_section(table: Table[Any], actor: Actor, character: Figure) -> Section:
    offers = tuple(filter(None, (_standing(table, actor, character), _loan(table, actor, character))))
    player = isolated(table.seats[player_of(table.cast[character.id], players(table))].name)
    title = f"{character.who}, {f'played by {player}' if character.playing else character.status}"
    return Section(f"cast-{character.id}", title, offers, folded=True)


def _standing(table: Table[Any], actor: Actor, character: Figure, held_back: bool = False) -> Offer | None:
    casting, text = table.cast[character.id], f"{character.status.capitalize()}."
    statuses = () if held_back else _statuses(actor, casting, character.status)
    buttons = [_status_button(character, status) for status in statuses]
    if casting.borrower and character.present:
        text += (
            f" Lent by {isolated(table.seats[casting.owner].name)} to {isolated(table.seats[casting.borrower].name)}."
        )
        if casting.owner in players(table):
            buttons.append(Button("End the loan", LendCharacter(character.id, casting.owner)))
    return Offer(f"standing-{character.id}", tuple(buttons), text=text) if buttons else None


def _status_button(character: Figure, status: Status) -> Button:
    command = SetStatus(character.id, status)
    if status is Status.RETIRED:
        return Button("Retire", command, tone="quiet", confirm=f"Retire {character.who}? Their history stays.")
    return Button("Sit out" if status is Status.AWAY else "Come back", command)


def _loan(table: Table[Any], actor: Actor, character: Figure) -> Offer | None:
    casting = table.cast[character.id]
    everyone = players(table)
    borrowers = [seat for seat in everyone if seat != casting.player]
    # A borrower cannot be lent what they have, but can be given it.
    takers = [seat for seat in everyone if Casting(seat) != casting] if actor.is_gm else borrowers
    if not character.present or not takers or not _owns(actor, casting):
        return None
    first = (borrowers or takers)[0]
    buttons = [Button("Lend", LendCharacter(character.id, first))] if borrowers else []
    if actor.is_gm:
        buttons.append(Button("Give for good", GiveCharacter(character.id, first)))
    choices = seat_choices({seat: everyone[seat] for seat in takers})
    whom = Field("seat", "Lend or give to" if actor.is_gm else "Lend to", "select", choices)
    return Offer(f"loan-{character.id}", tuple(buttons), fields=(whom,))
