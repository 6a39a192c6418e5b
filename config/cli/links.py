"""Read a table's address from the command line, and print links to seats."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click
from django.conf import settings

if TYPE_CHECKING:
    from tables.campaigns.models import Campaign, Seat


def find_campaign(table: str) -> "Campaign":
    """By its id, or by the address of any of its pages. One with no seats is an unfinished import."""
    from tables.campaigns.models import Campaign

    segments = urlsplit(table.strip().lower()).path.split("/")
    campaign = Campaign.objects.exclude(seats=None).filter(slug__in=segments).first()
    if campaign is None:
        raise click.ClickException(f"There is no table {table!r}. `smallhours tables` lists them.")
    return campaign


def link_to(seat: "Seat") -> str:
    from tables.campaigns.access import seat_link

    return seat_link(settings.PUBLIC_URL or f"http://127.0.0.1:{settings.PORT}", seat)


def print_address_advice() -> None:
    if not settings.PUBLIC_URL:
        click.echo("If the server is at another address, put that before /seat/.")
