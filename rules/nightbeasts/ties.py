"""A beast's ties to mortals, ghouls and other beasts."""

from msgspec.structs import replace

from rules.kept import kept
from rules.moves import Access, Command, Turn
from rules.nightbeasts.beast import Beast, Bond, Nature
from rules.nightbeasts.content import BONDS, MORTAL_NAMES, suggestion
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.state import State
from rules.offers import Button, Choice, Field, Offer, by_name
from rules.refusal import STALE, found, require
from rules.story import Line, Who
from rules.table.people import PersonMet
from rules.text import Name, folded, isolated, one_line

TIE_LIMIT = 100

_NATURE = Field("nature", "Who is a", "radio", tuple(Choice(nature, nature.capitalize()) for nature in Nature))
_STANDING = Field("standing", "How it stands", choices=by_name(BONDS))


def bond_with(beast: Beast, name: str) -> Bond | None:
    key = folded(name)
    return next((bond for bond in beast.bonds if folded(bond.name) == key), None)


class TieMade(BeastEvent, frozen=True, tag="tie_made"):
    """Also a tie that has changed."""

    name: str
    nature: Nature
    standing: str

    def change(self, beast: Beast) -> Beast:
        bonds = {bond.name: bond for bond in beast.bonds} | {self.name: Bond(self.name, self.nature, self.standing)}
        return replace(beast, bonds=tuple(bonds.values()))

    def tell(self) -> tuple[Line, ...]:
        standing = f": {self.standing}" if self.standing else ""
        return (Line(f"{self.who} is tied to {isolated(self.name)}, a {self.nature}{standing}."),)


class TieEnded(BeastEvent, frozen=True, tag="tie_ended"):
    name: str

    def change(self, beast: Beast) -> Beast:
        bonds = (replace(bond, over=True) if bond.name == self.name else bond for bond in beast.bonds)
        return replace(beast, bonds=tuple(bonds))

    def tell(self) -> tuple[Line, ...]:
        return (Line(f"It is over between {self.who} and {isolated(self.name)}.", tone="bad"),)


class MakeTie(Command, frozen=True, tag="make_tie"):
    access = Access.CHARACTER
    character: int
    name: Name
    nature: Nature = Nature.MORTAL
    standing: Name = ""

    def decide(self, turn: Turn[State]) -> None:
        beast = turn.state.beast(self.character)
        require(self.name, "A tie needs someone's name.")
        other, known = turn.state.present(self.name), bond_with(beast, self.name)
        require(other is not beast, "A beast cannot be tied to itself.")
        require(known or len(beast.bonds) < TIE_LIMIT, f"A beast can have {TIE_LIMIT} ties.")
        name = known.name if known else other.name if other else one_line(self.name)
        bond = Bond(name, Nature.BEAST if other else self.nature, self.standing)
        if bond == known:
            return
        turn.emit(TieMade(beast.who, bond.name, bond.nature, bond.standing))
        if not other:
            turn.emit(PersonMet(name, f"{bond.nature} tied to {beast.who}", beast.who))


class EndTie(Command, frozen=True, tag="end_tie"):
    access = Access.CHARACTER
    character: int
    name: Name

    def decide(self, turn: Turn[State]) -> None:
        beast = turn.state.beast(self.character)
        bond = found(bond_with(beast, self.name), f"{beast.who} has no such tie.")
        require(not bond.over, STALE)
        turn.emit(TieEnded(beast.who, bond.name))


@kept
def tie_offers(beast: Beast, playing: tuple[Who, ...], key: str) -> tuple[Offer, ...]:
    tied = {folded(bond.name) for bond in beast.bonds}
    mortals = (suggestion(MORTAL_NAMES, 3 * beast.id + nth) for nth in range(len(MORTAL_NAMES)))
    others = (other.name for other in playing if other.id != beast.id)
    names = [name for name in (*mortals, *others) if folded(name) not in tied and name != beast.name]
    living = [bond for bond in beast.bonds if not bond.over]
    whom = Field("name", "Tie", "select", tuple(Choice(bond.name, bond.name) for bond in living))
    offers = []
    if len(beast.bonds) < TIE_LIMIT:
        name = names[0] if names else f"Stranger {len(beast.bonds) + 1}"
        offers.append(
            Offer(
                f"{key}-{beast.id}-{len(beast.bonds)}",
                (Button("Make the tie", MakeTie(beast.id, name, standing=suggestion(BONDS, len(beast.bonds)))),),
                "Make or change a tie",
                "Someone who matters. Name someone you are already tied to, and that tie changes.",
                (Field("name", "Tied to", choices=by_name(names)), _NATURE, _STANDING),
                rule="ties",
                folded=True,
            )
        )
    if living:
        end = Button("End the tie", EndTie(beast.id, living[0].name), tone="danger")
        offers.append(Offer(f"end-{key}-{beast.id}", (end,), "End a tie", fields=(whom,), folded=True))
    return tuple(offers)
