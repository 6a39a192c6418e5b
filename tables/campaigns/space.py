"""Quotas on the disk that one campaign takes, and that all of them take together."""

import logging
from typing import Any

from django.conf import settings
from django.db.models import F, QuerySet, Sum
from django.db.models.functions import Greatest
from msgspec import Struct

from rules.core.refusal import Refusal
from tables.campaigns.models import Campaign

logger = logging.getLogger(__name__)

MEGABYTE = 1_000_000


class Full(Refusal):
    """A quota on disk space is used up."""


class Allowance(Struct, frozen=True):
    name: str  # as its settings spell it
    column: str  # that counts its bytes
    holds: str
    advice: str  # for a campaign that is full

    def require_room(self, size: int, own: QuerySet[Any], everyone: QuerySet[Any]) -> float:
        """Raise `Full` unless so many more bytes fit in the campaign and on the server. Returns the room left then."""
        setting, in_campaign = self._room("CAMPAIGN", own)
        if size > in_campaign:
            raise Full(
                f"This campaign has no more room for {self.holds}: its limit is {settings.SPACE[setting]:,g} MB. "
                f"{self.advice}, or ask whoever runs this server to raise {setting}."
            )
        setting, on_server = self._room("SERVER", everyone)
        if size > on_server:
            logger.warning("The server has no more room for %s. Delete a campaign, or raise %s.", self.holds, setting)
            raise Full(
                f"This server has no more room for {self.holds}. Ask whoever runs it to delete old campaigns or raise "
                f"{setting}. You can still export your campaign and play on elsewhere."
            )
        return min(in_campaign, on_server) - size

    def _room(self, scope: str, rows: QuerySet[Any]) -> tuple[str, float]:
        """The setting, and the bytes that these rows leave of it."""
        setting = f"SMALLHOURS_{scope}_{self.name}_MB"
        return setting, settings.SPACE[setting] * MEGABYTE - rows.aggregate(used=Sum(self.column, default=0))["used"]


PICTURES = Allowance("PICTURES", "size", "pictures", "Remove some that you no longer need")
LOG = Allowance("LOG", "log_size", "moves and writing", "Export it and start a new one, delete long writing")


def require_room(campaign: int | None, size: int) -> float:
    """For so many more bytes of moves or writing, in a campaign or in one that is yet to be made."""
    return LOG.require_room(size, Campaign.objects.filter(pk=campaign or 0), Campaign.objects.all())


def charge(campaign: int, size: int) -> None:
    """A negative size gives room back."""
    Campaign.objects.filter(pk=campaign).update(log_size=Greatest(F("log_size") + size, 0))


def spend(campaign: int, size: int) -> None:
    require_room(campaign, size)
    charge(campaign, size)
