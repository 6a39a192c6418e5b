"""Commands that list and prune tables, and manage seats, accounts and sessions."""

from datetime import datetime, timedelta
from typing import Any

import click
from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from config.cli import backup_file
from config.cli.links import find_campaign, link_to, print_address_advice
from config.cli.startup import with_database
from rules.core.refusal import Refusal
from rules.core.text import count, folded, printable


def campaigns() -> "QuerySet[Any]":
    """All campaigns, latest first, with `played`, the time of the last move or message, and `size` in bytes."""
    from tables.campaigns.models import Campaign
    from tables.play.log.load import of_latest_entry

    whole = Campaign.objects.exclude(seats=None)  # One with no seats is an unfinished import or deletion.
    size = F("log_size") + Sum("pictures__size", default=0)
    return whole.annotate(played=Coalesce(of_latest_entry("at", "pk"), "created"), size=size).order_by("-played")


def describe(campaign: Any) -> str:
    archived = " (archived)" if campaign.archived else ""
    use = f"{campaign.played:%Y-%m-%d} {campaign.size / 1e6:6.1f} MB"
    return f"{campaign.slug}  {use}  {campaign.game:<12} {printable(campaign.name)}{archived}"


@click.command()
@with_database
def tables() -> None:
    """List the tables: id, last played, size, game and name."""
    click.echo("\n".join(map(describe, campaigns())) or f"No tables yet (data directory: {settings.DATA_DIR}).")


@click.command()
@click.argument("table")
@click.option("--seat", "name", metavar="NAME", help="Whose seat. [default: the GM's]")
@with_database
def restore_seat(table: str, name: str | None) -> None:
    """Give a GM who lost their seat a new link to it.

    TABLE is the table's id or address. Every device that holds the seat loses it, and the table's log says so.
    """
    from tables.lobby import seats

    everyone = list(find_campaign(table).seats.filter(removed=False).order_by("number"))
    chosen = [seat for seat in everyone if (folded(seat.name) == folded(name.strip()) if name else seat.is_gm)]
    if len(chosen) != 1:
        names = ", ".join(printable(seat.name) for seat in everyone)
        raise click.ClickException(f"Choose one seat with --seat: {names}.")
    try:
        seat = seats.reissue(chosen[0])
    except Refusal as refusal:
        raise click.ClickException(str(refusal)) from refusal
    click.echo(f"Send this to {printable(seat.name)} alone. Whoever opens it takes the seat.")
    click.echo(link_to(seat))
    print_address_advice()


@click.command()
@click.argument("username", required=False)
@click.option("--revoke", is_flag=True, help="Take the permission away. Their tables stay.")
@with_database
def allow(username: str | None, revoke: bool) -> None:
    """Let an account start tables, or list those that may.

    This matters on a server run with SMALLHOURS_TABLE_STARTERS=allowed.
    """
    from tables.accounts.models import User

    if username is not None:
        try:
            user = User.objects.get_by_natural_key(username.strip())
        except User.DoesNotExist:
            raise click.ClickException(f"There is no account {username!r}. They can make one at /account/.") from None
        user.may_start_tables = not revoke
        user.save(update_fields=["may_start_tables"])
    elif revoke:
        raise click.UsageError("Name the account to revoke.")
    allowed = User.objects.filter(may_start_tables=True).order_by("username").values_list("username", flat=True)
    click.echo(f"Allowed to start tables: {', '.join(allowed) or 'nobody'}.")


@click.command()
@click.option(
    "--idle-days",
    type=click.IntRange(1, 36500),
    default=365,
    show_default=True,
    metavar="N",
    help="Days without a move or message.",
)
@click.option("--yes", is_flag=True, help="Do not ask first.")
@with_database
def prune(idle_days: int, yes: bool) -> None:
    """Delete abandoned tables, after listing them and asking.

    Archived campaigns stay. The embedded database is backed up first.
    Expired sessions, unfinished imports, and idle guests who have no seat go too.
    """
    from tables.lobby import seats
    from tables.play.log.discarding import clear_abandoned

    cutoff = timezone.now() - timedelta(days=idle_days)
    abandoned = campaigns().filter(played__lt=cutoff, archived=False)
    listed = list(abandoned.all())
    deleted = 0
    if listed:
        click.echo("\n".join(map(describe, listed)))
        if not yes:
            click.confirm(f"Delete {count(len(listed), 'table')} for good?", abort=True)
        if connection.vendor == "sqlite":
            click.echo(f"Backed up to {backup_file.write(backup_file.automatic_path('before-prune'))}")
    for campaign in listed:
        with transaction.atomic():
            # Someone may have come back to it while the question waited.
            if abandoned.filter(pk=campaign.pk).exists():
                seats.withdraw(campaign)
                deleted += 1
    delete_idle_guests(cutoff)
    clear_abandoned()
    click.echo(f"Deleted {count(deleted, 'table')} idle for {count(idle_days, 'day')} or more.")


def delete_idle_guests(cutoff: datetime) -> None:
    from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
    from django.contrib.sessions.backends.db import SessionStore

    from tables.accounts.models import User

    SessionStore.clear_expired()
    with transaction.atomic():
        User.objects.filter(password__startswith=UNUSABLE_PASSWORD_PREFIX, holder=None, last_login__lt=cutoff).delete()


@click.command()
@click.confirmation_option(prompt="Guests will need a seat link to sit down again. Sign everyone out?")
@with_database
def sign_out_everyone() -> None:
    """End every session, so that the secret key can change."""
    from django.contrib.sessions.models import Session

    ended, _ = Session.objects.all().delete()
    click.echo(f"Ended {count(ended, 'session')}. `smallhours restore-seat` lets a GM back in.")
