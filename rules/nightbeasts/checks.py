"""What is always true of a Nightbeasts table."""

from rules.core.refusal import require
from rules.core.sheets import Status
from rules.nightbeasts.beast import STARVATION, TOO_MANY_CONDITIONS, Beast
from rules.nightbeasts.gm.house_rules import POWERS_TABLE
from rules.nightbeasts.play.presence import at_rest
from rules.nightbeasts.state import Phase, State


def check(state: State) -> None:
    require(state.night >= 1, "Nights are numbered from 1.")
    POWERS_TABLE.check(state.house_rules.powers)
    for beast in state.beasts.values():
        _check_beast(beast)
        require(not beast.stakes or state.phase is Phase.NIGHT, f"{beast.who} has stakes open outside the night.")
    for grave in state.graves:
        require(grave.killer.id in state.beasts, "A victim was killed by a beast that does not exist.")
        require(1 <= grave.die <= 6, "A secret die shows a face that no die has.")
    for risen in state.risen:
        require(risen.sire.id in state.beasts, "A risen victim has a sire that does not exist.")
    for roll in (state.last_roll, *(beast.last_roll for beast in state.beasts.values())):
        require(not roll or all(1 <= die.face <= 6 for die in roll.dice), "A die shows a face that no die has.")


def _check_beast(beast: Beast) -> None:
    who, minimum, conditions = beast.who, beast.age.minimum_hunger, len(beast.conditions)
    require(beast.name, "A beast has no name.")
    require(minimum <= beast.hunger <= STARVATION, f"{who}'s Hunger is {beast.hunger}, outside {minimum} to 6.")
    require(
        (beast.hunger == STARVATION) == (beast.status is Status.DEAD),
        f"{who} is {beast.status} at Hunger {beast.hunger}, but a beast dies at Hunger 6 and only then.",
    )
    require(
        conditions == TOO_MANY_CONDITIONS if beast.status is Status.REMOVED else conditions < TOO_MANY_CONDITIONS,
        f"{who} is {beast.status} with {conditions} conditions, but the third, and only that, removes a beast.",
    )
    require(len(set(beast.power_names)) == len(beast.powers), f"{who} has a Power twice.")
    require(min(beast.stunned, beast.killed) >= 0, f"{who} has fewer than no victims.")
    require(beast.playing or at_rest(beast) is beast, f"{who} is {beast.status}, yet has a decision open.")
    require(beast.conditions or not beast.rested, f"{who} is sleeping off a condition, and has none.")
    if stakes := beast.stakes:
        require(not stakes.power or stakes.pool.has_hunger_die, f"{who} is using a Power without the Hunger die.")
        require(not stakes.power or stakes.power in beast.power_names, f"{who} is using a Power that it lacks.")
