"""What each seat can do now, with the natural next step first."""

from msgspec.structs import replace

from rules.engine.offers import Offer, Prompt
from rules.engine.table import Actor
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

HUNGRY = 4  # from here feeding is suggested before anything else
SCENES_A_NIGHT = 3  # after which dawn is suggested before another scene

Offers = tuple[Offer, ...]


def moves(view: View, actor: Actor, playing: list[Beast]) -> Prompt:
    # The one with a decision open leads, then one that has yet to roll in this scene.
    own = sorted(playing, key=lambda beast: (not _must_answer(beast), beast.last_scene == view.scene.number))
    offers: Offers = ()
    extras = failure_offers(view.acting)
    for beast in own:
        offers += _beast_offers(view, beast, leads=beast is own[0])
        if view.phase is Phase.NIGHT and len(view.playing) > 1 and not beast.stakes:
            extras += (rolloff_offer(view, beast),)
    if actor.is_gm:
        return _gm_prompt(view, actor, own, offers, extras)
    if own and not offers:
        extras += tie_offers(view, own[0], "waiting-tie")
    return Prompt(offers, extras=extras)


def beast_tools(view: View, beast: Beast) -> Offers:
    return *tie_offers(view, beast, "tie"), *note_offers(beast)


def new_beast(view: View, actor: Actor, in_drawer: bool = False) -> Offers:
    if sum(beast.present for beast in view.shown) >= PRESENT_LIMIT:
        return ()
    place = "sheet" if in_drawer else "move"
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


def _gm_prompt(view: View, actor: Actor, own: list[Beast], offers: Offers, extras: Offers) -> Prompt:
    rulings = [harm_offer(beast, harm) for beast in view.playing for harm in beast.harms if harm.warned]
    sleep = sleep_offers(view)
    extras = (*warning_offers(view.acting), *threat_offers(view.acting), *extras, *proposal_offers(view))
    if view.phase is not Phase.NIGHT:
        new = () if own else tuple(replace(offer, folded=True) for offer in new_beast(view, actor))
        return Prompt((*offers, begin_offer(view), *sleep), extras=(*extras, *new))
    next_scene, own_scene = scene_offers(view)
    dawn, quiet_dawn = dawn_offers(view)
    others = (*extras, *sleep)
    extras = (*others, own_scene)
    if not view.playing and not actor.newcomers and len(actor.characters) == len(view.beasts):  # playing alone
        return Prompt(new_beast(view, actor), extras=(*extras, quiet_dawn))
    if not _scene_played(view) or (own and _must_answer(own[0])):
        return Prompt((*rulings, *offers), extras=(*extras, quiet_dawn))
    if view.scene.tonight >= SCENES_A_NIGHT:
        return Prompt((*rulings, dawn, *offers), extras=extras)
    return Prompt((*rulings, next_scene, *offers), extras=(*others, quiet_dawn))


def _scene_played(view: View) -> bool:
    """Whether the GM might move on: every beast has rolled in this scene, or one has and no stakes are open."""
    waiting = sum(beast.last_scene != view.scene.number for beast in view.playing)
    anyone = any(beast.last_scene == view.scene.number for beast in view.shown)
    return anyone and not (waiting and view.acting)


def awaited(view: View, actor: Actor) -> str:
    if view.phase is not Phase.NIGHT:
        return "Waiting for the GM to begin the night."
    if rolling := [beast.who for beast, _ in view.acting]:
        return f"Waiting for {listed(rolling)} to roll."
    if view.playing:
        return f"Waiting for {listed((beast.who for beast in view.playing), 'or')} to make a move."
    return f"Waiting for {listed(map(isolated, actor.newcomers)) or 'a player'} to bring a beast into the night."
