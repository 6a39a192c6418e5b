"""The panels of the table: the scene, the stakes, the latest roll and each beast's card.

A panel is sent again whenever its data changes, so each holds only what it shows.
"""

from typing import Literal

from msgspec import Struct

from rules.core.sheets import Status
from rules.core.story import Line, Who
from rules.core.table import Actor
from rules.core.text import isolated, sentence
from rules.engine.offers import Panel
from rules.nightbeasts.beast import STARVATION, Age, Beast, Power, Stakes
from rules.nightbeasts.content import GLOSSES
from rules.nightbeasts.play.hunger import on_the_brink
from rules.nightbeasts.play.outcomes import CHANCES, Outcome
from rules.nightbeasts.rolls import LastRoll, Result
from rules.nightbeasts.state import View

# Each result's headline, its caption, the words that lead to the roll's subject, and its tone.
_CARDS: dict[Result, tuple[str, str, str, Literal["", "good", "bad"]]] = {
    Result.FAILURE: ("Failure", "{who} fails", " to ", "bad"),
    Result.COST: ("Yes, at a cost", "{who} pays a price", " to ", ""),
    Result.SUCCESS: ("Success", "{who} finds a way", " to ", "good"),
    Result.EXTRA: ("Yes, and more", "{who} does more than enough", " to ", "good"),
    Result.STUNNED: ("The victim lives", "{who} feeds", " on ", "good"),
    Result.KILLED: ("The victim dies", "{who} feeds", " on ", "bad"),
    Result.POWER: ("{subject}", "{who} calls", " on ", ""),
    Result.HEALED: ("Healed", "{who} mends a condition", ": ", "good"),
    Result.WON: ("{who} wins", "{who} and {rival} are at odds", " over ", ""),
    Result.LOST: ("{rival} wins", "{who} and {rival} are at odds", " over ", ""),
    Result.DEAD_HEAT: ("A dead heat", "{who} and {rival} must roll again", " over ", ""),
}


class RollCard(Struct, frozen=True):
    verdict: str
    story: Line  # with the roll's dice


class StakesCard(Struct, frozen=True):
    who: Who
    stakes: Stakes
    chances: tuple[tuple[Outcome, int], ...]
    could_starve: bool


class Controller(Struct, frozen=True):
    name: str
    age: Age
    hunger: int
    conditions: tuple[str, ...]
    roll: LastRoll | None

    @property
    def last_roll(self) -> RollCard | None:
        return roll_card(self.roll)


class Layout(Struct, frozen=True):
    """What the board is for every seat."""

    scene: Panel
    stakes: dict[int, Panel]  # by beast
    last_roll: Panel


class Heading(Struct, frozen=True):
    """The part of a sheet that seldom changes."""

    id: int
    name: str
    status: Status
    starving: bool
    age: Age
    powers: tuple[Power, ...]


def roll_card(roll: LastRoll | None) -> RollCard | None:
    if not roll:
        return None
    verdict, caption, lead, tone = _CARDS[roll.result]
    if roll.hunger == STARVATION:
        verdict, tone = "{who} starves", "bad"
    names = {"who": roll.who, "rival": roll.rival, "subject": isolated(roll.subject)}
    told = (
        sentence((caption + (lead + "{subject}" if roll.subject else "")).format_map(names)),
        GLOSSES.get(roll.subject) if roll.result is Result.POWER else "",
        f"Hunger is now {roll.hunger}." if roll.hunger else "",
    )
    return RollCard(verdict.format_map(names), Line(" ".join(filter(None, told)), dice=roll.dice, tone=tone))


def layout(view: View) -> Layout:
    # The latest roll gives way to stakes that are still open.
    roll = None if view.acting else roll_card(view.last_roll)
    return Layout(
        Panel("scene", "nightbeasts/scene.html:scene", (view.night, view.phase, view.scene.tonight, view.scene.text)),
        {beast.id: _stakes(beast) for beast in view.playing},
        Panel("last-roll", "nightbeasts/board.html:last_roll", roll, beside=True),
    )


def board(layout: Layout, actor: Actor) -> tuple[Panel, ...]:
    own = {number: layout.stakes[number] for number in actor.characters if number in layout.stakes}
    return layout.scene, *(own | layout.stakes).values(), layout.last_roll


def _stakes(beast: Beast) -> Panel:
    """Empty while the beast has no stakes, so that a card can come and go without moving other panels."""
    card = None
    if stakes := beast.stakes:
        odds = CHANCES[stakes.pool.size, stakes.has_failure_die]
        card = StakesCard(beast.who, stakes, odds, on_the_brink(beast.hunger))
    return Panel(f"stakes-{beast.id}", "nightbeasts/board.html:stakes", card, beside=True)


def _sheet(beast: Beast) -> Panel:
    number = beast.id
    heading = Heading(number, beast.name, beast.status, on_the_brink(beast.hunger), beast.age, beast.powers)
    past = number, beast.victims, beast.victims and beast.tally, beast.ties, beast.powers
    parts = (
        Panel(f"hunger-{number}", "nightbeasts/sheet.html:hunger", (beast.hunger, beast.age)),
        Panel(f"marks-{number}", "nightbeasts/sheet.html:marks", (beast.status, heading.starving, beast.conditions)),
        Panel(f"past-{number}", "nightbeasts/sheet.html:past", past),
    )
    return Panel(f"beast-{number}", "nightbeasts/sheet.html:beast", heading, parts=parts)


def crew(view: View) -> tuple[Panel, ...]:
    return tuple(map(_sheet, view.shown))


def controller(beast: Beast) -> Panel:
    """The top of a player's own sheet, above their moves."""
    roll = None if beast.stakes else beast.last_roll
    summary = Controller(beast.name, beast.age, beast.hunger, beast.conditions, roll)
    return Panel(f"controller-{beast.id}", "nightbeasts/sheet.html:controller", summary)
