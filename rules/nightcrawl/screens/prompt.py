"""What a seat can do now, with the natural next step first."""

from msgspec.structs import replace

from rules.engine.offers import Offer, Prompt
from rules.engine.sheets import Status
from rules.engine.table import Actor, Role
from rules.engine.text import listed
from rules.nightcrawl.gm import pacing
from rules.nightcrawl.play import calls, cars, complications, dawn, gear, obstacles, sunset, travel
from rules.nightcrawl.play.character import making
from rules.nightcrawl.screens.board import View
from rules.nightcrawl.state import Character, City, Roll, Stage
from rules.shared.seating.cast import on_loan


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
        return complications.offers(character, character.complication)
    if character.gear_to_name:
        return (sunset.gear_offer(character),)
    if character.connections:
        return sunset.connection_offers(character)
    if city.stage is Stage.DAWN:
        return dawn.offers(city, character)
    if city.stage is Stage.SUNSET or character.district is None:
        return sunset.offers(city, character)
    if cars.is_free(city, character):
        return (calls.offer(city, character, character.district),)
    if travel.on_the_road(character):
        return (travel.drive_offer(city, character),)
    if (card := obstacles.facing(city, character)) and obstacles.FaceObstacle.is_open(city, character):
        return obstacles.face_offers(city.rules, character, card)
    return ()


def _alone(character: Character, streets: City) -> tuple[tuple[Offer, ...], tuple[Offer, ...], bool]:
    """Made from a city with nobody else in it, so that nobody else's move can change them."""
    city = replace(streets, characters={character.id: character})
    if not character.busy:
        return (), (), False
    return _offers(city, character), cars.leaving_offers(city, character), cars.is_free(city, character)


def _offers_and_extras(city: View, character: Character) -> tuple[tuple[Offer, ...], tuple[Offer, ...]]:
    if character.id in city.in_company and character.busy:
        return _offers(city, character), cars.leaving_offers(city, character)
    offers, extras, may_ride = _alone(character, city.streets)
    if may_ride and (drivers := cars.lifts(character, city.free)):
        return (*offers, cars.ride_offer(character, tuple(drivers))), extras
    return offers, extras


def _waiting(city: City, actor: Actor, mine: list[Character], awaited: tuple[str, ...]) -> str:
    for character in mine:
        if character.busy:
            car = city.car_of(character)
            if rolling := next((one for one in car if one.roll), None):
                return f"Waiting for {rolling.who} to settle the dice."
            return f"Waiting for {car[0].who} to {'drive on' if car[0].job else 'pick a call'}."
    away = [character.who for character in mine if character.status is Status.AWAY]
    lead = f"{listed(away)} {'is' if len(away) == 1 else 'are'} sitting out. " if away else ""
    if awaited:
        return f"{lead}Waiting for {listed(awaited)}."
    if not pacing.can_move_on(city):
        return f"{lead}Waiting for someone to bring a character, under “My characters”."
    return f"{lead}Waiting for the host to {pacing.next_step(city).lower()}."


def prompt(city: View, actor: Actor) -> Prompt:
    mine = [one for one in city.crew if one.id in actor.characters]
    offers: list[Offer] = []
    extras: list[Offer] = []
    for character in mine:
        own, spare = _offers_and_extras(city, character)
        if len(mine) > 1:
            own, spare = (tuple(_named(character, offer) for offer in group) for group in (own, spare))
        offers += own
        extras += spare
    if offers and not actor.is_gm:
        return Prompt(tuple(offers), "", tuple(extras))
    awaited = pacing.awaited(city, actor)
    if actor.is_gm and pacing.can_move_on(city):
        if not awaited:
            offers.append(pacing.offer(city))
        elif not offers:
            extras.append(pacing.regardless_offer(city, awaited))
    if not mine and (lent := [one.who for one in city.crew if one.id in actor.lent]):
        waiting = "" if offers else f"{on_loan(lent)} {_waiting(city, actor, mine, awaited)}"
        return Prompt(tuple(offers), waiting, tuple(extras))
    if not mine and actor.role is not Role.SPECTATOR:
        # A host who let the first Sunset go by without a character is running the table, and is not nagged.
        only_hosting = actor.is_gm and pacing.can_move_on(city) and (city.night, city.stage) != (1, Stage.SUNSET)
        if only_hosting:
            extras.append(making(city, actor, folded=True))
        else:
            offers.insert(0, making(city, actor))
    return Prompt(tuple(offers), "" if offers else _waiting(city, actor, mine, awaited), tuple(extras))


def _named(character: Character, offer: Offer) -> Offer:
    return replace(offer, title=f"{character.who}: {offer.title}" if offer.title else str(character.who))
