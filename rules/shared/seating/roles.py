"""Who runs the table, who plays and who watches, and leaving it."""

from typing import Any

from rules.core.refusal import require
from rules.core.sheets import Status
from rules.core.story import Kind, Line
from rules.core.table import Actor, Role, Seat, Table, at_table, players
from rules.core.text import isolated
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import Event
from rules.engine.offers import Button, Field, Offer, Section
from rules.shared.deck import without_hand
from rules.shared.picking import pick
from rules.shared.seating.seats import RenameSeat, seated, with_seat

SEATS_LISTED = 20  # for a GM, each with a kilobyte of buttons


class RoleChanged(Event, frozen=True, tag="role_changed"):
    lasting = True
    seat: int
    name: str
    role: Role
    discards_hand: bool = False  # whatever it holds by then, so that no undo leaves cards with it

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        table = with_seat(table, self.seat, role=self.role)
        return without_hand(table, self.seat) if self.discards_hand else table

    def tell(self) -> tuple[Line, ...]:
        now = {Role.GM: "now runs the table", Role.PLAYER: "is now a player", Role.SPECTATOR: "is now watching"}
        return (Line(f"{isolated(self.name)} {now[self.role]}.", Kind.TABLE),)


class SeatRemoved(Event, frozen=True, tag="seat_removed"):
    lasting = True
    seat: int
    name: str
    by: str = ""  # empty for someone who left
    discards_hand: bool = False

    def apply_to(self, table: Table[Any]) -> Table[Any]:
        table = with_seat(table, self.seat, removed=True)
        return without_hand(table, self.seat) if self.discards_hand else table

    def tell(self) -> tuple[Line, ...]:
        name = isolated(self.name)
        text = f"{isolated(self.by)} removed {name} from the table." if self.by else f"{name} has left the table."
        return (Line(text, Kind.TABLE),)


def _has_another_gm(table: Table[Any], seat: int) -> bool:
    return any(person.role is Role.GM and number != seat for number, person in players(table).items())


def _change(turn: Turn[Any], event: RoleChanged | SeatRemoved) -> None:
    """Emits the event, and sits out any character that it leaves with nobody to play it."""
    title = turn.game.gm_title
    require(_has_another_gm(turn.table, event.seat), f"A table needs a {title}. Make someone else {title} first.")
    turn.emit(event)
    able = players(turn.table)
    if event.seat in able:
        return
    for character, part in turn.table.cast.items():
        theirs = {part.owner, part.player}
        if event.seat in theirs and theirs.isdisjoint(able) and turn.character(character).playing:
            turn.game.set_status(turn, character, Status.AWAY)


class SeatCommand(Command, frozen=True):
    access = Access.GM
    while_paused = while_archived = True


class SetRole(SeatCommand, frozen=True, tag="set_role"):
    seat: int
    role: Role

    def decide(self, turn: Turn[Any]) -> None:
        seat = seated(turn.table, self.seat)
        require(seat.role is not self.role, f"{isolated(seat.name)} has that role already.")
        _change(turn, RoleChanged(self.seat, seat.name, self.role, discards_hand=self.role is Role.SPECTATOR))


class HandOver(SeatCommand, frozen=True, tag="hand_over"):
    seat: int

    def decide(self, turn: Turn[Any]) -> None:
        SetRole(self.seat, Role.GM).decide(turn)
        SetRole(turn.actor.seat, Role.PLAYER).decide(turn)


class RemoveSeat(SeatCommand, frozen=True, tag="remove_seat"):
    while_full = True
    seat: int

    def decide(self, turn: Turn[Any]) -> None:
        by = "" if self.seat == turn.actor.seat else turn.actor.name
        _change(turn, SeatRemoved(self.seat, seated(turn.table, self.seat).name, by, discards_hand=True))


class LeaveTable(SeatCommand, frozen=True, tag="leave_table"):
    access = Access.SEATED
    while_full = True

    def decide(self, turn: Turn[Any]) -> None:
        RemoveSeat(turn.actor.seat).decide(turn)


def sections(table: Table[Any], actor: Actor, gm_title: str, picked: str) -> tuple[Section, Section]:
    """Everyone at the table, and this seat's own choices."""
    seats = at_table(table)
    labels = {n: f"{isolated(s.name)} ({gm_title if s.role is Role.GM else s.role})" for n, s in seats.items()}
    if actor.is_gm:
        others, picker = [number for number in seats if number != actor.seat], None
        if len(others) > SEATS_LISTED:
            # Negative, since characters are picked in this drawer too.
            picker = pick([-number for number in others], lambda number: seats[-number].name, picked)
            others = [-picker.picked]
        offers = tuple(
            Offer(f"seat-{n}", _buttons(n, seats[n], gm_title), labels[n], folded=not picker) for n in others
        )
        nobody = "" if offers else "Nobody else has taken a seat yet."
        everyone = Section("seats", "At the table", offers, nobody, picker=picker)
    else:
        everyone = Section("seats", "At the table", items=tuple(labels.values()))
    rename = (Button("Change my name", RenameSeat(actor.name)),)
    own = [Offer("rename-seat", rename, fields=(Field("name", "My name"),), links=(("Erase an old name", "erase/"),))]
    if _has_another_gm(table, actor.seat):
        sure = "Give up your seat? To come back you will need an invitation."
        going = [Button("Leave the table", LeaveTable(), tone="danger", confirm=sure)]
        if actor.is_gm:
            step_down = SetRole(actor.seat, Role.PLAYER)
            going.insert(0, Button("Step down to player", step_down, confirm=f"Stop being a {gm_title}?"))
        own.append(Offer("leave-table", tuple(going)))
    return everyone, Section("my-seat", "My seat", tuple(own), folded=True)


def _buttons(number: int, seat: Seat, gm_title: str) -> tuple[Button, ...]:
    name = isolated(seat.name)
    buttons = [
        Button(f"Make a {role}", SetRole(number, role))
        for role in (Role.PLAYER, Role.SPECTATOR)
        if role is not seat.role
    ]
    if seat.role is not Role.GM:
        powers = f"{name} will see every secret and can change anything."
        buttons += [
            Button(f"Make a co-{gm_title}", SetRole(number, Role.GM), confirm=f"{powers} Go ahead?"),
            Button("Hand over the table", HandOver(number), confirm=f"{powers} You become a player. Go ahead?"),
        ]
    sure = f"Remove {name} from the table? Their characters stay, sitting out."
    return (*buttons, Button("Remove", RemoveSeat(number), tone="danger", confirm=sure))
