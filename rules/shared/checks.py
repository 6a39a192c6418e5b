"""Checks that an imported table is one that play could have reached."""

from typing import Any

from msgspec import json

from rules.core.dealer import Dealing
from rules.core.refusal import require
from rules.core.table import Role, Table, at_table
from rules.core.text import folded
from rules.engine.game import AnyGame
from rules.shared.safety import BOUNDARY_LIMIT
from rules.shared.seating.cast import CHARACTER_LIMIT
from rules.shared.seating.seats import SEAT_LIMIT

ROLL_TABLE_LIMIT = 100
# Bytes, of all the lines that a group has written for tables. They are in the state, so every snapshot holds them.
TABLE_TEXT_LIMIT = 300_000

# People and threads. An import makes a page for each in one transaction; play makes a handful a night.
MADE_BY_PLAY_LIMIT = 30_000


def check(game: AnyGame, table: Table[Any]) -> None:
    """Raise a `Refusal` that names the first thing about this table that the rules forbid."""
    _check_seats(table)
    _check_cast(game, table)
    _check_dice_and_cards(table)
    _check_writing(table)
    check_roll_tables(table)
    game.check(table.play)


def check_roll_tables(table: Table[Any]) -> None:
    own = table.roll_tables.values()
    require(len(own) <= ROLL_TABLE_LIMIT, f"A campaign holds at most {ROLL_TABLE_LIMIT} tables of its own.")
    amended = table.play.dealer.amendments.values() if isinstance(table.play, Dealing) else ()
    lines = [each.lines for each in own] + [each.lines for each in amended]
    require(
        len(json.encode(lines)) <= TABLE_TEXT_LIMIT, f"A campaign's tables hold at most {TABLE_TEXT_LIMIT // 1000} kB."
    )


def _check_seats(table: Table[Any]) -> None:
    require(list(table.seats) == list(range(1, len(table.seats) + 1)), "The seats are not numbered in order from 1.")
    seated = at_table(table).values()
    require(len(seated) <= SEAT_LIMIT, f"There are more than {SEAT_LIMIT} seats.")
    require(any(seat.role is Role.GM for seat in seated), "Nobody runs the table.")
    names = {folded(seat.name) for seat in seated}
    require(all(names) and len(names) == len(seated), "Every seat needs a name of its own.")


def _check_cast(game: AnyGame, table: Table[Any]) -> None:
    require(len(table.cast) <= CHARACTER_LIMIT, f"There are more than {CHARACTER_LIMIT} characters.")
    require(table.cast.keys() == game.characters(table.play).keys(), "The characters and their players do not match.")
    for number, character in game.characters(table.play).items():
        seats = {table.cast[number].owner, table.cast[number].player}
        require(seats <= table.seats.keys(), "A character belongs to a seat that does not exist.")
        require(number == character.id, f"{character.who} is filed under the wrong number.")
        names = [folded(tie.name) for tie in game.ties(character)]
        require(len(set(names)) == len(names), f"{character.who} has the same relationship twice.")


def _check_dice_and_cards(table: Table[Any]) -> None:
    deck = table.deck
    require(len(deck.drawn) == len(set(deck.drawn)), "A card of the free deck is in two places.")
    require(deck.hands.keys() <= table.seats.keys(), "Cards are held by a seat that does not exist.")
    require(table.entered_dice.keys() <= table.seats.keys(), "Dice are entered for a seat that does not exist.")
    faces = [face for entered in table.entered_dice.values() for face in entered]
    require(all(1 <= face <= 6 for face in faces), "A physical die shows a face that it does not have.")


def _check_writing(table: Table[Any]) -> None:
    made = len(table.people) + len(table.threads)
    require(made <= MADE_BY_PLAY_LIMIT, f"Play has made more than {MADE_BY_PLAY_LIMIT:,} people and threads.")
    require(all(key and key == folded(person.name) for key, person in table.people.items()), "An NPC has no name.")
    require(len(table.lines + table.veils) <= BOUNDARY_LIMIT, f"There are more than {BOUNDARY_LIMIT} lines and veils.")
