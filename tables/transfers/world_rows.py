"""The World as a campaign file holds it: a list of rows, each page before whatever refers to it."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from rules.core.refusal import require
from rules.core.table import Progress
from tables.campaigns.models import Campaign
from tables.limits.long_work import in_batches, steps
from tables.world.models import PAGE_NAME_LIMIT, Alias, Origin, Page, PageKind, PageTie, PageVersion, lookup

ROW_LIMIT = 500_000

_NO_NUL = r"\A[^\x00]*\Z"  # which Postgres cannot store
Key = Annotated[str, Meta(pattern=r"\A[0-9a-f]{12}\Z")]
Name = Annotated[str, Meta(max_length=PAGE_NAME_LIMIT, pattern=_NO_NUL)]
Text = Annotated[str, Meta(max_length=100_000, pattern=_NO_NUL)]
Number = Annotated[int, Meta(ge=0, le=10**9)]


class _Row(Struct, tag_field="row", forbid_unknown_fields=True):
    pass


class PageRow(_Row, tag="page"):
    key: Key
    kind: PageKind
    name: Name
    text: Text
    secret: Text
    hidden: bool
    author: Number
    locked: bool
    untouched: bool
    progress: Progress
    position: Number
    segments: Literal[4, 6, 8]
    filled: Annotated[int, Meta(ge=0, le=8)]
    shown: bool


class VersionRow(_Row, tag="version"):
    page: Key
    at: Annotated[datetime, Meta(tz=True)]
    by: Name
    public: bool
    name: Name
    text: Text
    secret: Text


class AliasRow(_Row, tag="alias"):
    page: Key
    name: Name
    secret: bool


class TieRow(_Row, tag="tie"):
    page: Key
    other: Key
    label: Name
    secret: bool


class OriginRow(_Row, tag="origin"):
    page: Key | None
    key: Annotated[str, Meta(pattern=r"\A(person:[0-9a-f]{24}|(thread|note):-?[0-9]{1,20})\Z")]


Row = PageRow | VersionRow | AliasRow | TieRow | OriginRow


def rows_of(campaign: Campaign) -> Iterator[Row]:
    """Rows about a page that is made meanwhile are left out."""
    keys: dict[int | None, str] = {}
    for pk, *values in campaign.pages.order_by("pk").values_list("pk", *PageRow.__struct_fields__):
        keys[pk] = values[0]
        yield PageRow(*values)
    tables: list[tuple[Any, Any]] = [
        (VersionRow, PageVersion.objects.filter(page__campaign=campaign)),
        (AliasRow, Alias.objects.filter(campaign=campaign).exclude(page=None)),
        (TieRow, PageTie.objects.filter(page__campaign=campaign)),
        (OriginRow, Origin.objects.filter(campaign=campaign)),
    ]
    for kind, stored in tables:
        for row in stored.order_by("pk").values(*kind.__struct_fields__):
            if all(row[end] in keys for end in ("page", "other") if row.get(end)):
                yield kind(**row | {end: keys.get(row[end]) for end in ("page", "other") if end in row})


def check(rows: list[Row]) -> None:
    pages, origins = set[str](), set[str]()
    for row in steps(rows):
        if isinstance(row, PageRow | OriginRow):
            seen = pages if isinstance(row, PageRow) else origins
            require(row.key not in seen, f"it lists {row.key} twice")
            seen.add(row.key)
        ends = (getattr(row, "page", None), getattr(row, "other", None))
        require(all(end in pages for end in ends if end), "a row refers to a page that is not before it")
        require(not isinstance(row, PageRow) or row.filled <= row.segments, "a clock is more than full")
        require(not isinstance(row, VersionRow) or 1970 <= row.at.year < 9999, "a version has an impossible time")


def store(campaign: int, rows: list[Row], renew_lease: Callable[[], None]) -> None:
    pks: dict[str | None, int] = {}

    def write(made: list[Any]) -> None:
        renew_lease()
        type(made[0]).objects.bulk_create(made)
        pks.update({page.key: page.pk for page in made if isinstance(page, Page)})

    for kind in (PageRow, VersionRow, AliasRow, TieRow, OriginRow):
        in_batches((_model(campaign, row, pks) for row in steps(rows) if isinstance(row, kind)), write)


def _model(campaign: int, row: Row, pks: dict[str | None, int]) -> Any:
    fields = asdict(row)
    fields |= {f"{end}_id": pks.get(fields.pop(end)) for end in ("page", "other") if end in fields}
    match row:
        case PageRow():
            return Page(campaign_id=campaign, **fields).indexed()
        case VersionRow():
            return PageVersion(**fields | {"at": row.at.astimezone(UTC)})
        case AliasRow():
            return Alias(campaign_id=campaign, lookup=lookup(row.name), **fields)
        case TieRow():
            return PageTie(**fields)
    return Origin(campaign_id=campaign, **fields)
