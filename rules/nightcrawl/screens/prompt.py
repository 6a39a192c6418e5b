"""What a seat can do now, with the natural next step first."""

from msgspec.structs import replace

from rules.core.table import Actor
from rules.core.text import listed
from rules.engine.offers import Offer, Prompt
from rules.nightcrawl.additions import cars, saving
from rules.nightcrawl.gm import pacing
from rules.nightcrawl.play import calls, cash, complications, dawn, gear, obstacles, sunset, travel
from rules.nightcrawl.play.character import making, rename_offer
from rules.nightcrawl.play.rewards import twist_offers
from rules.nightcrawl.state import Character, City, Roll, Stage


def _settling(city: City, character: Character, roll: Roll) -> tuple[Offer, ...]:
    card = obstacles.facing(city, character)
    settle = obstacles.settle_offer(character, roll, card) if card else travel.settle_offer(city, character, roll)
    if not character.gear:
        return (settle,)
    reroll = gear.offer(character, roll)
    if roll.successes == 2:
        return settle, replace(reroll, dice=())
    return reroll, replace(settle, title="Or keep the dice", dice=())


def _offers(city: City, character: Character) -> tuple[Offer, ...]:
    if character.roll:
        return _settling(city, character, character.roll)
    if character.complication:
        return complications.offers(city, character, character.complication)
    if character.gear_to_name:
        return (sunset.gear_offer(character),)
    if character.connections:
        return sunset.connection_offers(city, character)
    if city.stage is Stage.DAWN:
        return dawn.offers(city, character)
    if city.stage is Stage.SUNSET or character.district is None:
        return sunset.offers(city, character)
    if cars.is_free(city, character):
        return calls.offer(city, character, character.district), *cars.ride_offers(city, character)
    if travel.on_the_road(character):
        return (travel.drive_offer(city, character),)
    if (card := obstacles.facing(city, character)) and obstacles.FaceObstacle.is_open(city, character):
        return (obstacles.face_offer(city, character, card),)
    return ()


def _named(character: Character, offers: tuple[Offer, ...]) -> list[Offer]:
    return [replace(one, title=f"{character.who}: {one.title}" if one.title else str(character.who)) for one in offers]


def moves(city: City, actor: Actor, playing: list[Character]) -> Prompt:
    present = [one for one in city.crew if one.id in actor.characters]
    offers: list[Offer] = []
    extras: list[Offer] = []
    for character in playing:
        if character.busy:
            own, leaving = _offers(city, character), cars.leaving_offers(city, character)
            offers += _named(character, own) if len(present) > 1 else own
            extras += _named(character, leaving) if len(present) > 1 else leaving
            if actor.is_gm and not own:
                extras += pacing.wheel_offers(city, actor, character)
        extras += (*twist_offers(city, character), *saving.reached_offers(character))
    if actor.is_gm and pacing.can_move_on(city):
        if not (names := pacing.awaited(city, actor)):
            offers.append(pacing.offer(city))
        elif not offers:
            extras.append(pacing.regardless_offer(city, names))
    if actor.is_gm and not present and not any(city.characters[number].present for number in actor.lent):
        # A host who let the first Sunset go by without a character is running the table, and is not nagged.
        if pacing.can_move_on(city) and (city.night, city.stage) != (1, Stage.SUNSET):
            extras.append(making(city, actor, folded=True))
        else:
            offers.insert(0, making(city, actor))
    return Prompt(tuple(offers), extras=tuple(extras))


def awaited(city: City, actor: Actor) -> str:
    for character in city.crew:
        if character.busy and character.id in actor.characters:
            car = city.car_of(character)
            if rolling := next((one for one in car if one.roll), None):
                return f"Waiting for {rolling.who} to settle the dice."
            return f"Waiting for {car[0].who} to {'drive on' if car[0].job else 'pick a call'}."
    if names := pacing.awaited(city, actor):
        return f"Waiting for {listed(names)}."
    if not pacing.can_move_on(city):
        return "Waiting for someone to bring a character, under “My characters”."
    return f"Waiting for the host to {pacing.next_step(city).lower()}."


def new_character(city: City, actor: Actor, in_drawer: bool) -> tuple[Offer, ...]:
    return (making(city, actor, "another" if in_drawer else "make", folded=in_drawer),)


def character_tools(city: City, character: Character) -> tuple[Offer, ...]:
    if not character.playing:
        return ()
    money = cash.trade_offer(character), *saving.tools(city, character)
    return *money, rename_offer(character), *calls.meeting_offers(city, character)
