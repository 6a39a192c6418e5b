"""A beast's ties to mortals, ghouls and other beasts."""

from operator import attrgetter

from msgspec.structs import replace

from rules.core import sheets
from rules.core.refusal import STALE, found, require
from rules.core.story import Line
from rules.core.text import Name, folded, isolated, one_line
from rules.engine.commands import Access, Command, Turn
from rules.engine.offers import Button, Choice, Field, Offer, by_name
from rules.kit.dealing import allowed, another, held
from rules.kit.relationships import Relationships, as_ties, including, named
from rules.kit.suggesting import suggestion, unused
from rules.nightbeasts.beast import Beast, BeastTie, Nature
from rules.nightbeasts.content import MORTAL_NAMES, STANDINGS
from rules.nightbeasts.events import BeastEvent
from rules.nightbeasts.state import State, View
from rules.shared.writing.people import meet

TIE_LIMIT = 100

_NATURE = Field("nature", "Who is a", "radio", tuple(Choice(nature, nature.capitalize()) for nature in Nature))


RELATIONSHIPS = Relationships[Beast](as_ties(attrgetter("ties"), lambda tie: sheets.Tie(tie.name, tie.words, tie.over)))


class TieMade(BeastEvent, frozen=True, tag="tie_made"):
    """Also a tie that has changed."""

    name: str
    nature: Nature
    standing: str

    def change(self, beast: Beast) -> Beast:
        return replace(beast, ties=including(beast.ties, BeastTie(self.name, self.nature, self.standing)))

    def tell(self) -> tuple[Line, ...]:
        standing = f": {self.standing}" if self.standing else ""
        return (Line(f"{self.who} is tied to {isolated(self.name)}, a {self.nature}{standing}."),)


class TieEnded(BeastEvent, frozen=True, tag="tie_ended"):
    name: str

    def change(self, beast: Beast) -> Beast:
        ties = (replace(tie, over=True) if tie.name == self.name else tie for tie in beast.ties)
        return replace(beast, ties=tuple(ties))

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
        other, known = turn.state.present(self.name), named(beast.ties, self.name)
        require(other is not beast, "A beast cannot be tied to itself.")
        require(known or len(beast.ties) < TIE_LIMIT, f"A beast can have {TIE_LIMIT} ties.")
        name = known.name if known else other.name if other else one_line(self.name)
        tie = BeastTie(name, Nature.BEAST if other else self.nature, self.standing)
        if tie == known:
            return
        turn.emit(TieMade(beast.who, tie.name, tie.nature, tie.standing))
        if not other:
            meet(turn, name, f"{tie.nature} tied to {beast.who}", beast.who)


class EndTie(Command, frozen=True, tag="end_tie"):
    access = Access.CHARACTER
    character: int
    name: Name

    def decide(self, turn: Turn[State]) -> None:
        beast = turn.state.beast(self.character)
        tie = found(named(beast.ties, self.name), f"{beast.who} has no such tie.")
        require(not tie.over, STALE)
        turn.emit(TieEnded(beast.who, tie.name))


def tie_offers(view: View, beast: Beast, key: str) -> tuple[Offer, ...]:
    names = [other.name for other in view.playing if other.id != beast.id and folded(other.name) not in beast.tied]
    living = [tie for tie in beast.ties if not tie.over]
    whom = Field("name", "Tie", "select", by_name(tie.name for tie in living))
    offers = []
    if len(beast.ties) < TIE_LIMIT:
        dealt, standings = held(view, MORTAL_NAMES, beast.id), allowed(view, STANDINGS) or ("",)
        name = unused((dealt.text or "Someone",), 0, (beast.name, *beast.tied))
        make = MakeTie(beast.id, name, standing=suggestion(standings, beast.id + len(beast.ties)))
        standing = Field("standing", "How it stands", choices=by_name(standings))
        offers.append(
            Offer(
                f"{key}-{beast.id}-{len(beast.ties)}",
                (Button("Make the tie", make), *((another(dealt, label="Another name"),) if beast.playing else ())),
                "Make or change a tie",
                "Someone who matters. Name someone you are already tied to, and that tie changes.",
                (Field("name", "Tied to", choices=by_name(names)), _NATURE, standing),
                rule="ties",
                folded=True,
            )
        )
    if living:
        end = Button("End the tie", EndTie(beast.id, living[0].name), tone="danger")
        offers.append(Offer(f"end-{key}-{beast.id}", (end,), "End a tie", fields=(whom,), folded=True))
    return tuple(offers)
