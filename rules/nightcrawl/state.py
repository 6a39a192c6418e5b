"""What a game of Nightcrawl holds. `City` is all that a seat may see, and `State` adds the hidden cards."""

from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from rules.core.cards import DECK, Card, Suit
from rules.core.dealer import Dealing
from rules.core.sheets import PRESENT, Figure
from rules.core.text import isolated
from rules.nightcrawl.content import INCIDENTS

ROAD = (Suit.HEARTS, Suit.SPADES, Suit.CLUBS, Suit.DIAMONDS)
NUMBERS = range(2, 6)


class Stage(StrEnum):
    """Sunset, the three rounds of the Night, and Dawn."""

    SUNSET = "sunset"
    FLOP = "flop"
    TURN = "turn"
    RIVER = "river"
    DAWN = "dawn"

    @property
    def is_night(self) -> bool:
        return self in _ROUNDS


_ROUNDS = (Stage.FLOP, Stage.TURN, Stage.RIVER)


class Pole(StrEnum):
    DRIVE = "Drive"
    BEING = "Being"


class Standing(StrEnum):
    """Worst first."""

    OVER = "over"
    BAD = "bad"
    TENSE = "tense"
    GOOD = "good"


class Effect(StrEnum):
    CONDITION = "condition"
    CASH = "cash"
    RELATIONSHIP = "relationship"
    STORY = "story"


class Fallout(Struct, frozen=True, omit_defaults=True):
    text: str
    effect: Effect
    cash: int = 0
    relationship: str = ""
    condition: str = ""  # its name, where that is not the text
    suggested: bool = False


class Target(Struct, frozen=True):
    """What a die must show to be a success."""

    pole: Pole
    number: int
    at_most: bool

    def met_by(self, face: int) -> bool:
        return face <= self.number if self.at_most else face >= self.number

    def __str__(self) -> str:
        return f"{self.number} or {'less' if self.at_most else 'more'}"


class Roll(Struct, frozen=True):
    """The two dice of a test."""

    target: Target
    faces: tuple[int, int]

    @property
    def successes(self) -> int:
        return sum(map(self.target.met_by, self.faces))

    @property
    def doubles(self) -> bool:
        return self.faces[0] == self.faces[1]


class Relationship(Struct, frozen=True):
    name: str
    standing: Standing


class Goal(Struct, frozen=True):
    """What a character is saving for."""

    name: str
    price: int
    saved: int = 0

    @property
    def needed(self) -> int:
        return self.price - self.saved


class Job(Struct, frozen=True):
    """A car's answer to a call. The driver holds it."""

    call: int
    ahead: tuple[Card, ...]  # the obstacles still to face, in order
    arrived: bool = False

    @property
    def facing(self) -> Card | None:
        return self.ahead[0] if self.arrived and self.ahead else None


class Character(Figure, frozen=True, omit_defaults=True):
    type: str
    number: int
    cash: int
    gear: tuple[str, ...] = ()  # a re-roll each; "" unless hard mode named it
    conditions: dict[str, int] = {}  # how many times each is held
    shed: tuple[str, ...] = ()  # the last few conditions bought off, which can come back as scenes
    relationships: tuple[Relationship, ...] = ()
    pay: int = 0  # tonight's, which becomes cash at Dawn
    owed: int = 0  # fallout that is yet to come out of tonight's pay
    goal: Goal | None = None
    district: Suit | None = None  # None at home
    stops: bool = False  # in every district, where the car would otherwise drive on
    attended: int = 0  # the call at which they last arrived

    # Rises with every choice and every stage. A command carries it, so that a late or doubled one is refused.
    decision: int = 0
    met: int = 0  # people named at calls; a move names this count, so that none is made twice
    gear_to_name: int = 0
    connections: int = 0  # Being successes from Sunset that are yet to be spent
    complication: Roll | None = None  # doubles whose complication is yet to be named
    complications: int = 0  # tells one from the next

    # Cleared by each new stage.
    done: bool = False
    prepared: bool = False
    connected: bool = False
    riding_with: int | None = None
    job: Job | None = None
    roll: Roll | None = None  # a Night test whose result is yet to be applied
    stakes: tuple[Fallout, ...] = ()  # of that roll, when it is against an obstacle
    drift: Pole | None = None  # this Dawn's direction
    twist: str = ""  # just dealt, so that it can still be swapped

    @property
    def at(self) -> tuple[int, int]:
        """The first two values of any command that answers the open decision."""
        return self.id, self.decision

    @property
    def owes_a_choice(self) -> bool:
        """Whether a roll has left something to settle before anything else."""
        return bool(self.roll or self.complication or self.gear_to_name or self.connections)

    @property
    def busy(self) -> bool:
        return self.playing and (not self.done or self.owes_a_choice)


class Call(Struct, frozen=True):
    number: int
    incident: str
    district: Suit
    card: Card | None  # None for a call that the host wrote
    obstacles: tuple[Card, ...]
    reward: Card | None = None  # once it is face up
    scene: str = ""  # what the scanner says of it
    angles: tuple[tuple[str, str], ...] = ()  # what it is to each type in the crew

    @property
    def pays_double(self) -> bool:
        return self.district is Suit.DIAMONDS


class HouseRules(Struct, frozen=True):
    low_number_drives: bool = False
    hard_mode: bool = False
    once_a_night: bool = False
    starting_cash: int = 2
    condition_price: int = 0  # 0 when cash cannot clear a condition
    districts: tuple[str, ...] = tuple(suit.title() for suit in ROAD)
    incidents: tuple[str, ...] = INCIDENTS  # ace to king
    types: dict[str, tuple[str, ...]] = {}  # the group's own, each with its 13 events


class Deck(Struct, frozen=True):
    """Unordered: a card is picked at random when drawn. Secret, since a face-down reward could be deduced from it."""

    undrawn: tuple[Card, ...] = DECK
    on_table: tuple[Card, ...] = ()
    discards: tuple[Card, ...] = ()
    packs: int = 1


class City(Dealing, frozen=True, dict=True):
    night: int = 1
    stage: Stage = Stage.SUNSET
    rules: HouseRules = HouseRules()
    characters: dict[int, Character] = {}
    calls: dict[int, Call] = {}
    last_call: int = 0

    @cached_property
    def crew(self) -> list[Character]:
        """Those who have not retired. A long campaign has hundreds who have, and play concerns none of them."""
        return [one for one in self.characters.values() if one.status in PRESENT]

    def place(self, district: Suit) -> str:
        return isolated(self.rules.districts[ROAD.index(district)])

    def driver_of(self, character: Character) -> Character:
        return self.characters[character.riding_with] if character.riding_with else character

    def riders(self, driver: Character) -> tuple[Character, ...]:
        return tuple(other for other in self.crew if other.riding_with == driver.id)

    def car_of(self, character: Character) -> tuple[Character, ...]:
        """Everyone in this character's car, the driver first."""
        driver = self.driver_of(character)
        return (driver, *self.riders(driver))


class State(City, frozen=True):
    deck: Deck = Deck()
    face_down: dict[int, Card] = {}  # rewards, by call

    @cached_property
    def city(self) -> City:
        return City(self.night, self.stage, self.rules, self.characters, self.calls, self.last_call, dealer=self.dealer)


def tests_to(call: Call, district: Suit) -> int:
    """One Drive test in every district on the way, both ends included."""
    return abs(ROAD.index(call.district) - ROAD.index(district)) + 1
