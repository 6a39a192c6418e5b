"""What is true of every state that the rules can reach."""

from collections import Counter

from rules.core.cards import DECK
from rules.core.refusal import require
from rules.nightcrawl.content import INCIDENTS
from rules.nightcrawl.gm.street_corrections import CALL_LIMIT
from rules.nightcrawl.play.character import all_types
from rules.nightcrawl.play.obstacles import facing
from rules.nightcrawl.state import NUMBERS, ROAD, Character, State


def check(state: State) -> None:
    rules = state.rules
    require(state.night >= 1, "Nights are numbered from 1.")
    require(len(rules.districts) == len(ROAD), "The city must have four districts.")
    require(len(rules.incidents) == len(INCIDENTS), "There must be 13 incidents.")
    require(all(len(events) == len(INCIDENTS) for events in rules.types.values()), "A type must have 13 events.")
    require(min(rules.starting_cash, rules.condition_price) >= 0, "A house rule holds a negative amount of cash.")
    _check_cards(state)
    for character in state.characters.values():
        _check_sheet(state, character)
        _check_car(state, character)


def _check_cards(state: State) -> None:
    deck = state.deck
    piles = Counter(deck.undrawn + deck.on_table + deck.discards)
    require(piles == dict.fromkeys(DECK, deck.packs), "Each card must be in exactly one place.")
    require(state.stage.is_night or not state.calls, "There are calls on the scanner outside the Night.")
    require(len(state.calls) <= CALL_LIMIT, f"The scanner holds at most {CALL_LIMIT} calls.")
    hidden = {number for number, call in state.calls.items() if not call.reward}
    require(hidden == set(state.face_down), "Each call must have exactly one reward.")
    laid = Counter(state.face_down.values())
    for number, call in state.calls.items():
        require(number == call.number <= state.last_call, "A call is filed under the wrong number.")
        laid.update(card for card in (call.card, call.reward, *call.obstacles) if card)
    for character in state.characters.values():
        if character.job:
            require(character.job.call in state.calls, f"{character.who} is on a call that is not on the scanner.")
            laid += Counter(character.job.ahead) - Counter(state.calls[character.job.call].obstacles)
    require(laid <= Counter(deck.on_table), "A card is on the table without having been drawn.")


def _check_sheet(state: State, character: Character) -> None:
    who = character.who
    require(character.number in NUMBERS, f"{who}'s number must be from 2 to 5.")
    require(min(character.cash, character.pay, character.owed) >= 0, f"{who}'s cash cannot be negative.")
    if goal := character.goal:
        require(0 <= goal.saved <= goal.price, f"{who}'s savings must be from 0 to the price.")
    require(character.type in all_types(state.rules), f"{who} is of a type that this table does not have.")
    require(all(times > 0 for times in character.conditions.values()), f"{who} holds a condition less than once.")
    require(min(character.gear_to_name, character.connections) >= 0, f"{who} has spent successes never rolled.")


def _check_car(state: State, character: Character) -> None:
    who, job, roll = character.who, character.job, character.roll
    if job or character.riding_with:
        out = state.stage.is_night and character.playing and character.district and not character.done
        require(out, f"{who} is in a car without being out tonight.")
    if character.riding_with:
        driver = state.characters.get(character.riding_with)
        with_driver = driver and driver.district is character.district and driver.busy and not driver.riding_with
        require(with_driver and not job, f"{who} is riding with someone who is not driving there.")
    if job and job.arrived:
        at_scene = character.district is state.calls[job.call].district
        require(at_scene and job.ahead, f"{who} is at a scene that is elsewhere, or already over.")
    if roll:
        require(all(1 <= face <= 6 for face in roll.faces), f"{who} rolled a face that no die has.")
        require(roll.successes < 2 or roll.doubles, f"{who} has dice down that leave nothing to choose.")
        require(job or facing(state, character), f"{who} has dice down with nothing to test.")
    stakes = 2 if roll and facing(state, character) else 0
    require(len(character.stakes) == stakes, f"{who} must have two fallouts at stake against an obstacle, else none.")
