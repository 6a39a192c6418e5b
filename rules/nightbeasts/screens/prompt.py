"""What each seat can do now, with the natural next step first."""

from msgspec.structs import replace

from rules.engine.offers import Offer, Prompt, Section
from rules.engine.table import Actor, Role
from rules.engine.text import isolated, listed
from rules.nightbeasts.beast import Beast
from rules.nightbeasts.play.actions import revision_offer, roll_offer
from rules.nightbeasts.play.conditions import harm_offer, proposal_offers, warning_offers
from rules.nightbeasts.play.creation import creation_offer, note_offers
from rules.nightbeasts.play.failing import failure_offers, threat_offers
from rules.nightbeasts.play.feeding import feed_offer
from rules.nightbeasts.play.healing import heal_offer, sleep_offers, waking_offer
from rules.nightbeasts.play.hunger import on_the_brink, power_offer
from rules.nightbeasts.play.nights import begin_offer, dawn_offers, scene_offers
from rules.nightbeasts.play.presence import PRESENT_LIMIT
from rules.nightbeasts.play.risen import risen_offers
from rules.nightbeasts.play.rolloff import rolloff_offer
from rules.nightbeasts.play.stakes import act_offer
from rules.nightbeasts.play.ties import tie_offers
from rules.nightbeasts.screens.board import controller
from rules.nightbeasts.state import Phase, View
from rules.shared.seating.cast import on_loan

HUNGRY = 4  # from here feeding is suggested before anything else
SCENES_A_NIGHT = 3  # after which dawn is suggested before another scene

Offers = tuple[Offer, ...]


def prompt(view: View, actor: Actor) -> Prompt:
    if actor.role is Role.SPECTATOR:
        return Prompt(waiting=f"You are watching. {_awaited(view, actor)}")
    own = [beast for beast in view.playing if beast.id in actor.characters]
    if len(own) > 1:
        # The one with a decision open leads, then one that has yet to roll in this scene.
        own.sort(key=lambda beast: (not _must_answer(beast), beast.last_scene == view.scene.number))
    night = view.phase is Phase.NIGHT
    moves: Offers = ()
    extras = failure_offers(view.acting)
    for beast in own:
        moves += _beast_offers(view, beast, leads=beast is own[0])
        if night and len(view.playing) > 1 and not beast.stakes:
            extras += (rolloff_offer(view, beast),)
    if actor.is_gm:
        return _gm_prompt(view, actor, own, moves, extras)
    if not own and not any(beast.present and beast.id in actor.characters for beast in view.shown):
        if lent := [beast.who for beast in view.shown if beast.present and beast.id in actor.lent]:
            return Prompt(waiting=f"{on_loan(lent)} {_awaited(view, actor)}", extras=extras)
        moves = _new_beast(view, actor)
    if moves:
        return Prompt(moves, extras=extras)
    if own:
        return Prompt(waiting=_awaited(view, actor), extras=(*extras, *tie_offers(own[0], view.names, "waiting-tie")))
    return Prompt(waiting=f"{_awaited(view, actor)} You are sitting out: come back under My characters.", extras=extras)


def sheet_tools(view: View, actor: Actor) -> tuple[Section, ...]:
    if actor.role is Role.SPECTATOR:
        return ()
    sections = [
        Section(f"beast-{beast.id}", beast.name, (*tie_offers(beast, view.names, "tie"), *note_offers(beast)))
        for beast in view.shown
        if beast.present and beast.id in actor.characters
    ]
    if offers := _new_beast(view, actor, "sheet"):
        sections.append(Section("another-beast", "A new beast", offers, folded=bool(sections)))
    return tuple(sections)


def _new_beast(view: View, actor: Actor, place: str = "move") -> Offers:
    if sum(beast.present for beast in view.shown) >= PRESENT_LIMIT:
        return ()
    return (creation_offer(view, actor, f"{place}-beast"), *risen_offers(view, f"{place}-risen"))


def _must_answer(beast: Beast) -> bool:
    return bool(beast.stakes) or beast.rested or beast.asked_to_accept


def _beast_offers(view: View, beast: Beast, leads: bool) -> Offers:
    offers = [harm_offer(beast, harm) for harm in beast.harms if not harm.warned]
    if beast.rested:
        offers.append(waking_offer(beast))
    if beast.stakes:
        offers += [roll_offer(beast, beast.stakes), revision_offer(beast, beast.stakes)]
    elif view.phase is Phase.NIGHT:
        offers += _free_moves(view, beast)
    if not offers:
        return ()
    if not leads:
        return tuple(
            replace(offer, title=f"{beast.who}: {offer.title or 'Change the dice'}", folded=True) for offer in offers
        )
    return (replace(offers[0], figure=controller(beast)), *offers[1:])


def _free_moves(view: View, beast: Beast) -> list[Offer]:
    act, feed = [act_offer(beast)], [feed_offer(view, beast)]
    powers = [power_offer(beast)] if beast.powers else []
    heal = [heal_offer(beast)] if beast.conditions else []
    if len(beast.conditions) > 1 and not on_the_brink(beast.hunger):
        return heal + act + powers + feed
    return feed + act + powers + heal if beast.hunger >= HUNGRY else act + powers + feed + heal


def _folded(offers: Offers) -> Offers:
    return tuple(replace(offer, folded=True) for offer in offers)


def _gm_prompt(view: View, actor: Actor, own: list[Beast], moves: Offers, extras: Offers) -> Prompt:
    rulings = tuple([harm_offer(beast, harm) for beast in view.playing for harm in beast.harms if harm.warned])
    sleep = sleep_offers(view)
    extras = (*warning_offers(view.acting), *threat_offers(view.acting), *extras, *proposal_offers(view))
    if view.phase is not Phase.NIGHT:
        new = () if own else _folded(_new_beast(view, actor))
        return Prompt((*moves, begin_offer(view), *sleep), extras=(*extras, *new))
    next_scene, own_scene = scene_offers(view)
    dawn, quiet_dawn = dawn_offers(view)
    others = (*extras, *sleep)
    extras = (*others, own_scene)
    if not view.playing and not actor.newcomers and _plays_alone(view, actor):
        return Prompt(_new_beast(view, actor), extras=(*extras, quiet_dawn))
    if not _scene_played(view) or (own and _must_answer(own[0])):
        return Prompt((*rulings, *moves), "" if rulings or moves else _awaited(view, actor), (*extras, quiet_dawn))
    if view.scene.tonight >= SCENES_A_NIGHT:
        return Prompt((*rulings, dawn, *moves), extras=extras)
    return Prompt((*rulings, next_scene, *moves), extras=(*others, quiet_dawn))


def _plays_alone(view: View, actor: Actor) -> bool:
    return len(actor.characters) == len(view.beasts)


def _scene_played(view: View) -> bool:
    """Whether the GM might move on: every beast has rolled in this scene, or one has and no stakes are open."""
    waiting = sum(beast.last_scene != view.scene.number for beast in view.playing)
    anyone = any(beast.last_scene == view.scene.number for beast in view.shown)
    return anyone and not (waiting and view.acting)


def _awaited(view: View, actor: Actor) -> str:
    if view.phase is not Phase.NIGHT:
        return "Waiting for the GM to begin the night."
    if rolling := [beast.who for beast, _ in view.acting]:
        return f"Waiting for {listed(rolling)} to roll."
    if view.playing:
        return f"Waiting for {listed((beast.who for beast in view.playing), 'or')} to make a move."
    return f"Waiting for {listed(map(isolated, actor.newcomers)) or 'a player'} to bring a beast into the night."
