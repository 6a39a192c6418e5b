"""What each seat can do now, with the natural next step first."""

from msgspec.structs import replace

from rules.core.table import Actor
from rules.core.text import isolated, listed
from rules.engine.offers import Offer, Prompt
from rules.nightbeasts.additions.aftermath import question_offer
from rules.nightbeasts.additions.leading import lead_offers
from rules.nightbeasts.additions.ties import tie_offers
from rules.nightbeasts.beast import Beast
from rules.nightbeasts.play.actions import revision_offer, roll_offer
from rules.nightbeasts.play.conditions import condition_offers, harm_offer, warning_offers
from rules.nightbeasts.play.creation import creation_offer, note_offers
from rules.nightbeasts.play.failing import failure_offers, threat_offers
from rules.nightbeasts.play.feeding import feed_offer
from rules.nightbeasts.play.healing import heal_offer, sleep_offers, waking_offer
from rules.nightbeasts.play.hunger import on_the_brink, power_offer
from rules.nightbeasts.play.nights import begin_offer, dawn_offers, last_rolls_offer, scene_offers
from rules.nightbeasts.play.presence import PRESENT_LIMIT
from rules.nightbeasts.play.risen import risen_offer
from rules.nightbeasts.play.rolloff import rematch_offers, rolloff_offer
from rules.nightbeasts.play.stakes import act_offer
from rules.nightbeasts.rolls import Asked, Question
from rules.nightbeasts.screens.board import controller
from rules.nightbeasts.state import SCENES_A_NIGHT, Phase, View

HUNGRY = 4  # from here feeding is suggested before anything else
ROLLS_EACH = 2  # after this many for each beast a scene has run its course, even if one has yet to roll

Offers = tuple[Offer, ...]


def moves(view: View, actor: Actor, playing: list[Beast]) -> Prompt:
    own = sorted(playing, key=lambda beast: (not _must_answer(beast), not _holds_up(view, beast), -beast.led))
    offers = _beast_offers(view, own) if own else ()
    extras = failure_offers(view)
    if own and view.phase is Phase.NIGHT and not own[0].stakes:
        if view.scene.closing and not _must_answer(own[0]):
            cost = (question_offer(view, own[0], owed),) if (owed := _cost_owed(view, own[0])) else ()
            offers, extras = cost, _without(offers, cost) + extras
        if len(view.playing) > 1:
            extras += (rolloff_offer(view, own[0]),)
    if actor.is_gm:
        return _gm_prompt(view, actor, own, offers, extras)
    if own and view.phase is not Phase.NIGHT:
        extras += tie_offers(view, own[0], "waiting-tie")
    if own and view.risen and _has_room(view):
        extras += tuple(risen_offer(view, risen, "new-risen") for risen in view.risen if risen.night == view.night)
    return Prompt(offers, extras=extras)


def beast_tools(view: View, beast: Beast) -> Offers:
    return *tie_offers(view, beast, "tie"), *note_offers(beast)


def _has_room(view: View) -> bool:
    return sum(beast.present for beast in view.shown) < PRESENT_LIMIT


def new_beast(view: View, actor: Actor, in_drawer: bool = False) -> Offers:
    if not _has_room(view):
        return ()
    place = "sheet" if in_drawer else "move"
    risen = tuple(risen_offer(view, each, f"{place}-risen") for each in view.risen)
    # A drawer's section is open if its first offer is folded, which leaves the risen one fold deep.
    return replace(creation_offer(view, actor, f"{place}-beast"), folded=in_drawer and bool(risen)), *risen


def _must_answer(beast: Beast) -> bool:
    return bool(beast.stakes) or (beast.rested and not beast.harms)


def _beast_offers(view: View, own: list[Beast]) -> Offers:
    """Those of the beast that leads. What its last roll asks comes second, so that the first button plays on."""
    beast, *others = own
    offers = [waking_offer(beast)] if beast.rested and not beast.harms else []
    if beast.stakes:
        offers += [roll_offer(beast, beast.stakes), revision_offer(beast, beast.stakes)]
    elif view.phase is Phase.NIGHT:
        offers += [*rematch_offers(view, beast), *_free_moves(view, beast)]
        if beast.question and not beast.harms:
            offers.insert(1, question_offer(view, beast, beast.question))
    if not offers:
        return ()
    switch = () if _must_answer(beast) else lead_offers(others)
    return replace(offers[0], figure=controller(beast)), *offers[1:], *switch


def _free_moves(view: View, beast: Beast) -> list[Offer]:
    act, feed = [act_offer(view, beast)], [feed_offer(view, beast)]
    powers = [power_offer(beast)] if beast.powers else []
    heal = [heal_offer(beast)] if beast.conditions and not beast.harms else []
    if len(beast.conditions) > 1 and not on_the_brink(beast.hunger):
        return heal + act + powers + feed
    return feed + act + powers + heal if beast.hunger >= HUNGRY else act + powers + feed + heal


def _cost_owed(view: View, beast: Beast) -> Question | None:
    """That of a roll in this scene, unless a condition may yet be the cost."""
    asked = beast.question and beast.question.asked is Asked.COST
    return beast.question if asked and beast.last_scene == view.scene.number and not beast.harms else None


def _holds_up(view: View, beast: Beast) -> bool:
    return view.scene.closing and _cost_owed(view, beast) is not None


def _gm_questions(view: View, shown: Offers) -> tuple[Offers, Offers]:
    """The costs that are owed in this scene, and the other costs and extras that the GM could name."""
    owed, rest, keys = [], [], {offer.key for offer in shown}
    for beast in view.playing:
        if beast.question and beast.question.asked in (Asked.COST, Asked.EXTRA) and not beast.harms:
            offer = question_offer(view, beast, beast.question)
            if _cost_owed(view, beast):
                owed.append(offer)
            elif offer.key not in keys:
                rest.append(replace(offer, folded=True))
    return tuple(owed), tuple(rest)


def _without(offers: Offers, others: Offers) -> Offers:
    keys = {offer.key for offer in others}
    return tuple(offer for offer in offers if offer.key not in keys)


def _gm_prompt(view: View, actor: Actor, own: list[Beast], offers: Offers, extras: Offers) -> Prompt:
    """A scene is left only once its stakes are rolled, its rulings made and its costs named."""
    if view.phase is not Phase.NIGHT:
        new = () if own else tuple(replace(offer, folded=True) for offer in new_beast(view, actor))
        return Prompt(
            (*offers, begin_offer(view)), extras=(*extras, *condition_offers(view), *sleep_offers(view), *new)
        )
    rulings = tuple(harm_offer(beast, harm) for beast in view.playing for harm in beast.harms)
    owed, questions = _gm_questions(view, offers + extras)
    next_scene, own_scene = scene_offers(view)
    dawn, quiet_dawn = dawn_offers(view)
    step: Offers = ()
    if not view.playing and not actor.newcomers and len(actor.characters) == len(view.beasts):  # playing alone
        step = new_beast(view, actor)
    elif _scene_played(view) and not (own and _must_answer(own[0])):
        if view.acting:
            step = () if view.scene.closing else (last_rolls_offer(view),)
        elif not (owed and view.scene.closing):  # after last rolls, players are asked for their own costs
            step = (*owed, dawn if view.scene.tonight >= SCENES_A_NIGHT else next_scene)
    now = (*rulings, *step, *_without(offers, step))
    at_hand = (*warning_offers(view), *_without(owed, extras), *threat_offers(view), *extras, *questions)
    at_hand += (*condition_offers(view), *sleep_offers(view), own_scene, quiet_dawn)
    return Prompt(now, extras=_without(at_hand, now))


def _scene_played(view: View) -> bool:
    scene, playing = view.scene, view.playing
    everyone = all(beast.last_scene == scene.number for beast in playing)
    return scene.closing or (scene.rolls > 0 and (everyone or scene.rolls >= ROLLS_EACH * len(playing)))


def awaited(view: View, actor: Actor) -> str:
    if view.phase is not Phase.NIGHT:
        return "Waiting for the GM to begin the night."
    if rolling := [beast.who for beast, _ in view.acting]:
        return f"Waiting for {listed(rolling)} to roll."
    if owing := [beast.who for beast in view.playing if _holds_up(view, beast)]:
        return f"Waiting for {listed(owing)} to name the cost."
    if view.scene.closing:
        return "Waiting for the GM to move the night on."
    if view.playing:
        return f"Waiting for {listed((beast.who for beast in view.playing), 'or')} to make a move."
    return f"Waiting for {listed(map(isolated, actor.newcomers)) or 'a player'} to bring a beast into the night."
