"""Characters across the weeks: lent, given away, sitting out and retired."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from rules.engine.commands import Access, Command, Ruleset, Turn
from rules.engine.events import Event
from rules.engine.game import AnyGame
from rules.engine.offers import Button, Field, Offer, Section
from rules.engine.refusal import STALE, found, require
from rules.engine.sheets import PRESENT, Sheet, Status
from rules.engine.story import Kind, Line, Who
from rules.engine.table import Actor, Casting, Table, played_by, players
from rules.engine.text import isolated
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


def sheet_of(turn: Turn[Any], character: int) -> Sheet:
    return turn.game.sheet(found(turn.game.characters(turn.state).get(character), STALE))


def _owns(actor: Actor, part: Casting) -> bool:
    return actor.is_gm or actor.seat == part.owner


def _statuses(actor: Actor, part: Casting, status: Status) -> tuple[Status, ...]:
    """Where this seat may take a character from here. Death and removal are the game's to undo."""
    owns = _owns(actor, part)
    if status not in PRESENT:
        return (Status.PLAYING,) if status is Status.RETIRED and actor.is_gm else ()
    other = Status.AWAY if status is Status.PLAYING else Status.PLAYING
    return (other, Status.RETIRED) if owns else (other,) if actor.seat == part.borrower else ()


def _held_back(game: Ruleset[Any, Any], table: Table[Any], actor: Actor, character: int) -> str:
    """Why this seat may not take a character out of play just now, and what to do instead."""
    cause = "" if actor.is_gm else game.unsettled(table.play, character)
    return cause and f"{cause} Sit out or retire once that is settled. To go sooner, ask the {game.gm_title} to do it."


class SetStatus(Command, frozen=True, tag="set_character_status"):
    access = Access.PLAYER
    while_paused = True
    character: int
    status: Status

    def decide(self, turn: Turn[Any]) -> None:
        sheet = sheet_of(turn, self.character)
        require(
            self.status in _statuses(turn.actor, turn.table.cast[self.character], sheet.status),
            f"You cannot do that with {isolated(sheet.name)}, who is {sheet.status}.",
        )
        held_back = _held_back(turn.game, turn.table, turn.actor, self.character)
        require(not held_back, held_back)
        turn.game.set_status(turn, self.character, self.status)


class LendCharacter(Command, frozen=True, tag="lend_character"):
    """Lending a character to its owner ends the loan, which the borrower may do too."""

    access = Access.PLAYER
    while_paused = True
    character: int
    seat: int

    def decide(self, turn: Turn[Any]) -> None:
        who = Who(self.character, sheet_of(turn, self.character).name)
        part, name = turn.table.cast[self.character], playing(turn.table, self.seat).name
        returning = self.seat == part.owner
        require(
            _owns(turn.actor, part) or (returning and turn.actor.seat == part.borrower),
            f"Only its owner or the {turn.game.gm_title} can lend a character.",
        )
        require(self.seat != part.player, f"{isolated(name)} plays {who} already.")
        turn.emit(CharacterLent(who, None if returning else self.seat, name))


class GiveCharacter(Command, frozen=True, tag="give_character"):
    access = Access.GM
    while_paused = True
    character: int
    seat: int

    def decide(self, turn: Turn[Any]) -> None:
        who, name = Who(self.character, sheet_of(turn, self.character).name), playing(turn.table, self.seat).name
        require(turn.table.cast[self.character] != Casting(self.seat), f"{who} belongs to {isolated(name)} already.")
        turn.emit(CharacterGiven(who, self.seat, name))


def own_section(game: AnyGame, table: Table[Any], actor: Actor) -> tuple[Section, ...]:
    offers, notices = [], []
    for number, sheet in _sheets(game, table, lambda part: actor.seat in (part.owner, part.borrower)):
        if held_back := _held_back(game, table, actor, number):
            notices.append(held_back)
        if standing := _standing(table, actor, number, sheet, bool(held_back)):
            offers.append(replace(standing, key=f"my-{standing.key}", title=sheet.name))
        if loan := _loan(table, actor, number, sheet):
            offers.append(replace(loan, key=f"my-{loan.key}", title=f"Lend {isolated(sheet.name)}", folded=True))
    return (
        (Section("my-cast", "Sit out, lend or retire", tuple(offers), " ".join(notices)),) if offers or notices else ()
    )


def gm_sections(game: AnyGame, table: Table[Any], actor: Actor) -> tuple[Section, ...]:
    player_of, sections = played_by(table), []
    for number, sheet in _sheets(game, table, lambda _: True):
        offers = tuple(filter(None, (_standing(table, actor, number, sheet), _loan(table, actor, number, sheet))))
        player = isolated(table.seats[player_of[number]].name)
        title = f"{isolated(sheet.name)}, {f'played by {player}' if sheet.status is Status.PLAYING else sheet.status}"
        if offers:
            sections.append(Section(f"cast-{number}", title, offers, folded=True))
    return tuple(sections)


def _sheets(game: AnyGame, table: Table[Any], wanted: Callable[[Casting], bool]) -> list[tuple[int, Sheet]]:
    """Those still in the story come first."""
    characters = game.characters(table.play)
    sheets = [(number, game.sheet(characters[number])) for number, part in table.cast.items() if wanted(part)]
    return sorted(sheets, key=lambda pair: pair[1].status not in PRESENT)


def _standing(table: Table[Any], actor: Actor, number: int, sheet: Sheet, held_back: bool = False) -> Offer | None:
    part, text = table.cast[number], f"{sheet.status.capitalize()}."
    statuses = () if held_back else _statuses(actor, part, sheet.status)
    buttons = [_status_button(number, sheet, status) for status in statuses]
    if part.borrower and sheet.status in PRESENT:
        text += f" Lent by {isolated(table.seats[part.owner].name)} to {isolated(table.seats[part.borrower].name)}."
        if part.owner in players(table):
            buttons.append(Button("End the loan", LendCharacter(number, part.owner)))
    return Offer(f"standing-{number}", tuple(buttons), text=text) if buttons else None


def _status_button(character: int, sheet: Sheet, status: Status) -> Button:
    command = SetStatus(character, status)
    if status is Status.RETIRED:
        return Button("Retire", command, tone="quiet", confirm=f"Retire {isolated(sheet.name)}? Their history stays.")
    return Button("Sit out" if status is Status.AWAY else "Come back", command)


def _loan(table: Table[Any], actor: Actor, number: int, sheet: Sheet) -> Offer | None:
    part = table.cast[number]
    everyone = players(table)
    borrowers = [seat for seat in everyone if seat != part.player]
    # A borrower cannot be lent what they have, but can be given it.
    takers = [seat for seat in everyone if Casting(seat) != part] if actor.is_gm else borrowers
    if sheet.status not in PRESENT or not takers or not _owns(actor, part):
        return None
    first = (borrowers or takers)[0]
    buttons = [Button("Lend", LendCharacter(number, first))] if borrowers else []
    if actor.is_gm:
        buttons.append(Button("Give for good", GiveCharacter(number, first)))
    choices = seat_choices({seat: everyone[seat] for seat in takers})
    whom = Field("seat", "Lend or give to" if actor.is_gm else "Lend to", "select", choices)
    return Offer(f"loan-{number}", tuple(buttons), fields=(whom,))
