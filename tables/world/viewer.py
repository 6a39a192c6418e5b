"""Who is reading the World. Every query for pages, names, ties and versions starts here, so hiding is decided once."""

from collections.abc import Sequence
from typing import TypeVar
from urllib.parse import urlencode

from django.db.models import Model, Q, QuerySet
from django.urls import reverse
from msgspec import Struct

from rules.core.table import Actor, Role
from tables.campaigns.models import Campaign
from tables.world.models import Alias, Page, PageTie, PageVersion

M = TypeVar("M", bound=Model)

LONG_COLUMNS = ("text", "secret", "words", "secret_words", "mentions")


class Viewer(Struct, frozen=True):
    campaign: Campaign
    actor: Actor
    previewing: bool = False  # a GM who asked to see what players see

    @property
    def gm(self) -> bool:
        return self.actor.is_gm and not self.previewing

    @property
    def as_player(self) -> "Viewer":
        return Viewer(self.campaign, self.actor, previewing=True)

    @property
    def writes(self) -> bool:
        return self.actor.role is not Role.SPECTATOR and not self.previewing and not self.campaign.archived

    @property
    def runs(self) -> bool:
        return self.gm and self.writes

    def owns(self, page: Page) -> bool:
        """Whether they may lock or delete it."""
        return self.writes and (self.gm or page.author == self.actor.seat)

    def may_edit(self, page: Page) -> bool:
        return self.owns(page) or (self.writes and not page.locked)

    @property
    def pages(self) -> QuerySet[Page]:
        pages = Page.objects.filter(campaign=self.campaign)
        return pages if self.gm else pages.filter(hidden=False)

    @property
    def headings(self) -> QuerySet[Page]:
        return self.pages.defer(*LONG_COLUMNS)

    @property
    def aliases(self) -> QuerySet[Alias]:
        aliases = Alias.objects.filter(campaign=self.campaign).order_by("pk")
        return aliases if self.gm else aliases.filter(Q(page=None) | Q(page__hidden=False), secret=False)

    @property
    def ties(self) -> QuerySet[PageTie]:
        ties = PageTie.objects.filter(page__campaign=self.campaign).select_related("page", "other").order_by("pk")
        ties = ties.defer(*(f"{end}__{column}" for end in ("page", "other") for column in LONG_COLUMNS))
        return ties if self.gm else ties.filter(secret=False, page__hidden=False, other__hidden=False)

    def versions(self, page: Page) -> QuerySet[PageVersion]:
        versions = page.versions.order_by("-pk")
        return versions if self.gm else versions.filter(public=True)

    def holding(self, folded: str) -> Q:
        """Matches the pages that hold this text in a part that the viewer reads."""
        return Q(words__contains=folded) | Q(secret_words__contains=folded) if self.gm else Q(words__contains=folded)

    def link(self, path: str | Page = "", **query: object) -> str:
        query |= {"as": "player"} if self.previewing else {}
        asked = urlencode({name: value for name, value in query.items() if value})
        path = f"{path.key}/" if isinstance(path, Page) else path
        return f"{reverse('world', args=[self.campaign.slug])}{path}{'?' if asked else ''}{asked}"


def in_order(rows: QuerySet[M], keys: Sequence[int]) -> list[M]:
    """For rows that were chosen by their primary keys alone, which is far quicker than to sort them whole."""
    found = rows.in_bulk(keys)
    return [found[key] for key in keys if key in found]
