"""Making a character, naming it, and sitting out, retiring and coming back."""

from itertools import islice
from typing import Any

from msgspec.structs import replace

from rules.core.refusal import STALE, require
from rules.core.sheets import Status
from rules.core.story import Kind, Line, Who
from rules.core.table import Actor
from rules.core.text import Name, Prose, folded, isolated, one_line
from rules.engine.commands import Access, Command, Turn
from rules.engine.events import GameEvent
from rules.engine.game import Question
from rules.engine.offers import Button, Choice, Field, Offer, by_name
from rules.kit.suggesting import suggestion, unused
from rules.nightcrawl.additions import cars
from rules.nightcrawl.content import CHARACTERS, TRADES, TYPES, mid_sentence
from rules.nightcrawl.decisions import CharacterEvent, changed, character_in
from rules.nightcrawl.play import poles
from rules.nightcrawl.state import NUMBERS, Character, City, HouseRules, State
from rules.shared.profiles import BACKSTORY, LOOK, Introducing, creation_fields
from rules.shared.seating.cast import claim

QUESTIONS = (
    LOOK,
    Question("car", "Car", "What do you drive, and what is wrong with it?"),
    replace(BACKSTORY, prompt="Why do you work nights?"),
)
NAMES_RESTED = 20  # a name is not suggested again until so many more characters have been made
NUMBER_HINT = "The chance of at least one success on two dice."


def all_types(rules: HouseRules) -> dict[str, tuple[str, ...]]:
    return TYPES | rules.types


def require_free_name(state: State, name: str, own: int = 0, remedy: str = "") -> None:
    others = (other for other in state.characters.values() if other.id != own and other.status is not Status.RETIRED)
    taken = folded(name) in (folded(other.name) for other in others)
    require(not taken, f"Someone on the crew is already called {isolated(name)}.{remedy}")


class CharacterMade(GameEvent[State], frozen=True, tag="character_made"):
    who: Who
    type: str
    number: int
    cash: int

    def apply(self, state: State) -> State:
        return changed(state, Character(self.type, self.number, self.cash, id=self.who.id, name=self.who.name))

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{self.who} joins the night shift: {mid_sentence(self.type)}, number {self.number}."),)


class MakeCharacter(Introducing, frozen=True, tag="make_character"):
    access = Access.PLAYER
    already: int  # how many the seat plays, so that a doubled move makes only one
    name: Name
    type: Name
    number: int
    car: Prose = ""

    def decide(self, turn: Turn[State]) -> None:
        require(self.already == len(turn.actor.characters), STALE)
        require(self.type in all_types(turn.state.rules), "There is no such type at this table.")
        require(self.number in NUMBERS, "The number must be from 2 to 5.")
        require_free_name(turn.state, self.name)
        who = claim(turn, self.name)
        turn.emit(CharacterMade(who, self.type, self.number, turn.state.rules.starting_cash))
        self.introduce(turn, who, QUESTIONS)


class CharacterRenamed(CharacterEvent, frozen=True, tag="character_renamed"):
    before: str

    def changes(self, character: Character) -> dict[str, Any]:
        return {"name": self.who.name, "former_names": (*character.former_names, character.name)}

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"{isolated(self.before)} now goes by {self.who}.", Kind.DETAIL),)

    def confined(self) -> bool:
        return False  # someone else may take the old name


def rename(turn: Turn[State], character: Character, name: str) -> None:
    name = one_line(name)
    require(name, "A character needs a name.")
    require(name != character.name, "That is their name already.")
    require_free_name(turn.state, name, character.id)
    turn.emit(CharacterRenamed(Who(character.id, name), character.name))


class RenameCharacter(Command, frozen=True, tag="rename_character"):
    access = Access.CHARACTER
    character: int
    name: Name

    def decide(self, turn: Turn[State]) -> None:
        rename(turn, character_in(turn.state, self.character), self.name)


class StatusChanged(CharacterEvent, frozen=True, tag="status_changed"):
    status: Status

    def changes(self, character: Character) -> dict[str, Any]:
        return {"status": self.status, "decision": character.decision + 1}

    def tell(self) -> tuple[Line, ...]:
        does = {
            Status.PLAYING: "is back behind the wheel",
            Status.AWAY: "sits out",
            Status.RETIRED: "hangs up the keys",
        }
        return (Line(f"{self.who} {does.get(self.status, f'is {self.status}')}."),)

    def confined(self) -> bool:
        return self.status is not Status.RETIRED  # which frees the name for someone else


def unsettled(state: State, character: Character) -> str:
    return "" if cars.can_leave(state, character) else f"Dice are down for {character.who}'s car."


def set_status(turn: Turn[State], number: int, status: Status) -> None:
    character = turn.state.characters[number]
    if character.status is Status.RETIRED:
        require_free_name(turn.state, character.name, remedy=" Change either name under Corrections first.")
    cars.leave(turn, character)
    turn.emit(StatusChanged(character.who, status))


def type_choices(rules: HouseRules) -> tuple[Choice, ...]:
    return tuple(Choice(kind, f"{kind}: {TRADES[kind]}" if kind in TRADES else kind) for kind in all_types(rules))


def number_choices(rules: HouseRules) -> tuple[Choice, ...]:
    return tuple(Choice(number, str(number), poles.both_chances(rules, number)) for number in NUMBERS)


def making(city: City, actor: Actor, key: str = "make", folded: bool = False) -> Offer:
    already = len(actor.characters)
    start = actor.seat - 1 + 7 * already
    latest = islice(reversed(city.characters.values()), NAMES_RESTED)
    name = unused(CHARACTERS, start, (character.name for character in (*city.crew, *latest)))
    command = MakeCharacter(already, name, suggestion(tuple(TYPES), start), 3 if city.rules.low_number_drives else 4)
    return Offer(
        f"{key}-{already}",
        (Button("Join the night shift", command),),
        "Make another character" if already else "Make your character",
        "One number sets both poles: Drive for the road and for force, Being for people and wits.",
        (
            Field("name", "Character name", choices=by_name(CHARACTERS)),
            Field("type", "Type", "select", type_choices(city.rules)),
            Field("number", "Number", "radio", number_choices(city.rules), NUMBER_HINT),
            *creation_fields(QUESTIONS),
        ),
        rule="character",
        folded=folded,
    )


def rename_offer(character: Character) -> Offer:
    return Offer(
        f"rename-{character.id}",
        (Button("Rename", RenameCharacter(character.id, character.name)),),
        "Change name",
        fields=(Field("name", "New name"),),
        folded=True,
    )
