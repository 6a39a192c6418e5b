"""Starts and deletes campaigns, and gives their seats to users. Changes to the table are committed to its log."""

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from rules.core.refusal import found
from rules.core.table import Role
from rules.core.text import NAME_LIMIT
from rules.engine.game import AnyGame
from rules.shared.seating.campaign import StartCampaign
from rules.shared.seating.seats import ReissueSeat, TakeSeat
from tables.accounts.guests import known_as
from tables.accounts.models import User
from tables.campaigns.models import Campaign, Holder, LastSeat, OldInvite, Seat, new_slug
from tables.chronicle.models import SharedLink
from tables.notices.models import Receiver
from tables.play.live.rooms import announce
from tables.play.log import discarding
from tables.play.log.commit import from_server
from tables.play.submitting import play


@transaction.atomic
def start(game: AnyGame, gm: str) -> Seat:
    campaign = Campaign.objects.create(game=game.slug)
    ending = f"’s {game.title}"
    play(campaign, from_server(StartCampaign(gm[: NAME_LIMIT - len(ending)] + ending, gm)))
    return campaign.seats.get()


@transaction.atomic
def take(campaign: Campaign, name: str, role: Role) -> Seat:
    """A new seat, or a `Refusal` raised."""
    return _stored(campaign, max(play(campaign, from_server(TakeSeat(name, role))).table.seats))


@transaction.atomic
def reissue(seat: Seat) -> Seat:
    """Take a seat from every device that holds it, and give it a new link."""
    play(seat.campaign, from_server(ReissueSeat(seat.number)))
    return _stored(seat.campaign, seat.number)


def _stored(campaign: Campaign, number: int) -> Seat:
    return found(campaign.seats.filter(number=number).first(), "This campaign has been deleted.")


def sit(request: HttpRequest, seat: Seat) -> None:
    """Give a seat to the browser that asks."""
    hold(seat, known_as(request, seat.name))


def hold(seat: Seat, user: User) -> None:
    _, new = Holder.objects.update_or_create(user=user, campaign_id=seat.campaign_id, defaults={"seat": seat})
    LastSeat.objects.update_or_create(user=user, slug=seat.campaign.slug, defaults={"seat": seat})
    if not new:  # Its open sockets were admitted to the seat that it held before.
        announce([seat.campaign_id])


def campaigns_of(user: int | None) -> list[int]:
    return list(Holder.objects.filter(user=user).values_list("campaign", flat=True)) if user else []


@transaction.atomic
def adopt(guest: User, account: User) -> list[Seat]:
    """Move a guest's seats to an account. Returns those left behind, at tables where the account has another seat."""
    for seat in Seat.objects.filter(holder__user=guest).exclude(campaign__in=campaigns_of(account.pk)):
        Holder.objects.filter(user=guest, seat=seat).update(user=account)
        LastSeat.objects.update_or_create(user=account, slug=seat.campaign.slug, defaults={"seat": seat})
    return list(Seat.objects.filter(holder__user=guest).exclude(holder__user=account).select_related("campaign"))


@transaction.atomic
def set_invite(campaign: Campaign, token: str | None) -> None:
    """Replace the invitation, or close it with None."""
    rows = Campaign.objects.filter(pk=campaign.pk)
    if old := rows.select_for_update().values_list("invite", flat=True).first():
        OldInvite.objects.create(token=old, campaign=campaign)
    rows.update(invite=token)
    announce([campaign.pk])


def delete(campaign: Campaign) -> None:
    withdraw(campaign)
    discarding.discard(campaign.pk)


@transaction.atomic
def withdraw(campaign: Campaign) -> None:
    """Close every way into a campaign at once, and leave its rows to be discarded."""
    abandoned = timezone.now() - 2 * discarding.LEASE
    Campaign.objects.filter(pk=campaign.pk).update(slug=new_slug(), invite=None, created=abandoned)
    for way_in in (Seat, OldInvite, SharedLink, Receiver):
        way_in.objects.filter(campaign=campaign).delete()
    announce([campaign.pk])
