"""When a campaign was last in use."""

from django.db.models import OuterRef, Subquery

from tables.play.models import Entry


def last_played(campaign_field: str) -> Subquery:
    """The time of the latest entry, to annotate rows that name a campaign in this field."""
    return Subquery(Entry.objects.filter(campaign=OuterRef(campaign_field)).order_by("-seq").values("at")[:1])
