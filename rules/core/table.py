"""The state of a campaign, made by replaying its log. Values are never changed in place, dicts included."""

from enum import StrEnum
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from rules.core.cards import Card
from rules.core.dealer import RollTable
from rules.core.story import Audience

S = TypeVar("S")


class Role(StrEnum):
    GM = "gm"
    PLAYER = "player"
    SPECTATOR = "spectator"


class Seat(Struct, frozen=True):
    name: str
    role: Role
    removed: bool = False
    # How often the seat has been given a new link. A socket opened at a lower count is closed.
    reissues: int = 0
    former_names: tuple[str, ...] = ()


class Casting(Struct, frozen=True):
    """Who plays a character."""

    owner: int
    borrower: int | None = None

    @property
    def player(self) -> int:
        return self.borrower or self.owner


class Profile(Struct, frozen=True):
    """How a character is presented. What is written about it stays in the log."""

    pronouns: str = ""  # as typed
    portrait: str = ""  # the version of its picture, if it has one
    owner: int = 0  # the character's, when either was set


class Person(Struct, frozen=True):
    """Someone whom play has brought in. What is written about them is on their page."""

    name: str
    links: tuple[str, ...] = ()
    formerly: str = ""


Progress = Literal["open", "picked up", "closed"]


class Thread(Struct, frozen=True):
    text: str
    source: str
    night: int
    progress: Progress = "open"
    who: int = 0  # the character whose it is


class FreeDeck(Struct, frozen=True):
    """The cards that have left the table's own deck. The rest are undrawn, and in no order."""

    face_up: tuple[Card, ...] = ()
    hands: dict[int, tuple[Card, ...]] = {}
    discards: tuple[Card, ...] = ()

    @property
    def drawn(self) -> tuple[Card, ...]:
        return (*self.face_up, *self.discards, *(card for hand in self.hands.values() for card in hand))


Reply = Literal["yes", "no", "maybe"]


class Evening(Struct, frozen=True):
    start: int = 0  # in seconds since 1970; zero if none is set
    replies: dict[int, Reply] = {}  # by seat


class Claim(Struct, frozen=True):
    """A browser's request for a seat that it has lost."""

    seat: int
    reissues: int
    code: int
    admitted: bool = False


class Undoable(Struct, frozen=True):
    """An entry that could be undone."""

    seq: int
    characters: tuple[int, ...]  # those it changed; empty if any later move could rest on it
    faces: tuple[int, ...] = ()  # of a roll
    later: tuple[int, ...] = ()  # the entries of the roller's moves since


class Table(Struct, Generic[S], frozen=True):
    play: S
    name: str = ""
    archived: bool = False
    seats: dict[int, Seat] = {}
    cast: dict[int, Casting] = {}
    profiles: dict[int, Profile] = {}  # by character
    people: dict[str, Person] = {}  # by folded name, the most recently met last
    threads: dict[int, Thread] = {}
    world_changes: int = 0
    deck: FreeDeck = FreeDeck()
    paused: bool = False
    pauses: int = 0  # how many there have been
    lines: tuple[str, ...] = ()
    veils: tuple[str, ...] = ()
    roll_tables: dict[int, RollTable] = {}  # only GMs may see them
    last_roll_table: int = 0
    chosen_tables: dict[int, tuple[str, bool]] = {}  # by seat: the table to hand, and whether it is being edited
    evening: Evening = Evening()
    claims: dict[str, Claim] = {}
    nudges: dict[int, int] = {}  # by seat: the last move when it last nudged
    entered_dice: dict[int, tuple[int, ...]] = {}  # by seat
    last_move: Undoable | None = None
    # By seat: a last move that rolled and revealed nothing, and that nothing since has built on.
    retractable: dict[int, Undoable] = {}
    # By character: a last roll that nobody else's move rests on.
    last_rolls: dict[int, Undoable] = {}


class Actor(Struct, frozen=True):
    """A seat and its characters, as the sender of a move or the reader of a screen."""

    seat: int
    name: str
    role: Role
    characters: tuple[int, ...] = ()  # those it plays now, whatever their status
    newcomers: tuple[str, ...] = ()  # the other players who have yet to make a first character
    lent: tuple[int, ...] = ()  # its own characters that someone else plays for now

    @property
    def is_gm(self) -> bool:
        return self.role is Role.GM

    def may_read(self, audience: Audience | None) -> bool:
        return audience is None or self.seat in audience.seats or (audience.gms and self.is_gm)


STRANGER = Actor(0, "", Role.SPECTATOR)


def at_table(table: Table[S]) -> dict[int, Seat]:
    """The seats that nobody has left or been removed from."""
    return {number: seat for number, seat in table.seats.items() if not seat.removed}


def players(table: Table[S]) -> dict[int, Seat]:
    """The seats that can play, GMs included."""
    return {number: seat for number, seat in at_table(table).items() if seat.role is not Role.SPECTATOR}


def player_of(part: Casting, able: dict[int, Seat]) -> int:
    """Of these `players`, the one who plays a character now. If its own has gone it falls to a GM, so nobody waits."""
    if part.player in able or part.owner in able:
        return part.player if part.player in able else part.owner
    return next((number for number, seat in able.items() if seat.role is Role.GM), 0)


def played_by(table: Table[S]) -> dict[int, int]:
    """The seat that plays each character now."""
    able = players(table)
    return {character: player_of(part, able) for character, part in table.cast.items()}


def actors(table: Table[S]) -> dict[int, Actor]:
    """Everyone who is seated, by seat."""
    seated = at_table(table)
    plays: dict[int, list[int]] = {part.owner: [] for part in table.cast.values()}
    lent: dict[int, list[int]] = {}
    for character, number in played_by(table).items():
        plays.setdefault(number, []).append(character)
        if number == (part := table.cast[character]).borrower:
            lent.setdefault(part.owner, []).append(character)
    newcomers = [number for number, seat in seated.items() if seat.role is Role.PLAYER and number not in plays]
    return {
        number: Actor(
            number,
            seat.name,
            seat.role,
            tuple(plays.get(number, ())),
            tuple(seated[other].name for other in newcomers if other != number),
            tuple(lent.get(number, ())),
        )
        for number, seat in seated.items()
    }
