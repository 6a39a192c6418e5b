"""A user's tables, as the home page lists them."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone
from msgspec import Struct

from rules.shared.together.evening import HOURS_SHOWN
from tables.campaigns.models import Seat
from tables.characters.models import Character
from tables.notices import digests
from tables.notices.models import Digest
from tables.play.log.load import of_latest_entry

FIRST_PAGE = 24
# Every abandoned table waits for someone. After this long, it no longer comes before those in use.
DORMANT = timedelta(days=30)


class Listed(Struct):
    seat: Seat
    played: datetime
    digest: Digest
    characters: list[Character] = []
    others: list[str] = []  # the names at the table, which tell two campaigns of one name apart

    @property
    def my_move(self) -> bool:
        return self.digest.my_move and not self.seat.campaign.archived

    @property
    def evening(self) -> datetime | None:
        start = datetime.fromtimestamp(0, UTC) + timedelta(seconds=self.digest.evening)
        return start if start + timedelta(hours=HOURS_SHOWN) > timezone.now() else None


def my_tables(user: int | None, everything: bool) -> tuple[list[Listed], int]:
    """Those that wait for the user come first, then the most recently played. Also returns how many are left off."""
    if user is None:
        return [], 0
    played, latest = (of_latest_entry(column, "campaign") for column in ("at", "seq"))
    held = Seat.objects.filter(holder__user=user).select_related("campaign")
    seats = list(held.annotate(played=played, latest=latest).order_by("campaign__archived", "-played"))
    known = digests.of([(seat, seat.latest) for seat in seats])
    tables = [Listed(seat, seat.played, known.get(seat.pk) or Digest()) for seat in seats]
    tables.sort(key=lambda table: not (table.my_move and table.played > timezone.now() - DORMANT))
    shown = {table.seat.campaign_id: table for table in (tables if everything else tables[:FIRST_PAGE])}
    for character in Character.objects.filter(campaign__in=shown).order_by("number"):
        table = shown[character.campaign_id]
        if table.seat.number in (character.owner, character.player):
            table.characters.append(character)
    seated = Seat.objects.filter(campaign__in=shown, removed=False).order_by("number")
    for campaign, number, name in seated.values_list("campaign", "number", "name"):
        if number != shown[campaign].seat.number:
            shown[campaign].others.append(name)
    return list(shown.values()), len(tables) - len(shown)
