"""Who is reading a campaign's history, and the log as that reader may see it."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec
from urllib.parse import urlencode

from django.db.models import Max, Min, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from msgspec import Struct

from rules.core.story import Kind, Line
from rules.core.table import STRANGER, Actor, Role
from rules.engine.codec import codec
from rules.engine.record import Record
from tables.campaigns import access
from tables.campaigns.models import Campaign
from tables.characters.models import Character
from tables.chronicle.models import SharedLink
from tables.pages import whole_number
from tables.play.index.finding import Index
from tables.play.log.changes import Change, read_changes
from tables.play.models import Entry
from tables.world.linking import render_linked
from tables.world.viewer import Viewer

P = ParamSpec("P")

# All that the read-only link shows, with table talk if a GM adds it. A new kind of line is hidden until it is listed.
SHARED_KINDS = frozenset({Kind.CHAPTER, Kind.STORY, Kind.CAPTION, Kind.ROLL, Kind.DETAIL})


class Passage(Struct, frozen=True):
    """An entry, with only the lines that its reader may see."""

    record: Record
    at: datetime
    night: int
    lines: tuple[Line, ...]
    changes: list[Change]

    @property
    def seq(self) -> int:
        return self.record.seq

    @property
    def standing(self) -> list[Line]:
        return [line for line in self.lines if not line.struck]

    def by_event(self, reader: Actor) -> Iterator[tuple[Line, tuple[int, ...]]]:
        """The lines that no undo took back, each with the characters that its own event is about."""
        for index, event in enumerate(self.record.events):
            for line in self.record.lines_of(index):
                if not line.struck and reader.may_read(line.audience):
                    yield line, event.about()


class Reading(Struct, frozen=True, dict=True):
    campaign: Campaign
    reader: Actor
    home: str  # the address of the history's first page
    kinds: frozenset[Kind] | None = None  # for the read-only link, the only kinds of line to show

    @property
    def seated(self) -> bool:
        return self.reader is not STRANGER

    @property
    def writes(self) -> bool:
        return self.reader.role is not Role.SPECTATOR

    @property
    def entries(self) -> QuerySet[Entry]:
        return Entry.objects.filter(campaign=self.campaign)

    @cached_property
    def index(self) -> Index:
        return Index(self.campaign)

    def of_nights(self, nights: range) -> QuerySet[Entry]:
        """With their first and last, or else a database that is asked for them in order reads the rest of the log."""
        within = self.entries.filter(night__range=(nights.start, nights.stop - 1))
        first, last = (Subquery(within.values("campaign").annotate(end=end("seq")).values("end")) for end in (Min, Max))
        return within.filter(seq__range=(first, last))

    def players(self) -> dict[int, str]:
        return dict(self.campaign.seats.values_list("number", "name"))

    def link(self, page: str = "", /, **query: object) -> str:
        asked = urlencode({name: value for name, value in query.items() if value not in (None, "")})
        return f"{self.home}{page}{'?' if asked else ''}{asked}"

    def entry(self, seq: int, **query: object) -> str:
        """A link to an entry in the log, with what came before and after."""
        return f"{self.link('log/', around=seq, **query)}#e{seq}"

    def passages(self, entries: QuerySet[Entry], batch: int, backwards: bool = False) -> Iterator[Passage]:
        """Fetched a batch at a time, for as long as the caller goes on. Some may have no lines."""
        read_events = codec(self.campaign.rules).read_events
        entries = rest = entries.order_by("-seq" if backwards else "seq")
        while True:
            rows = list(rest.values_list("seq", "seat", "at", "night", "events", "voided", "changes")[:batch])
            for seq, seat, at, night, events, voided, changes in rows:
                record = Record(seq, seat, read_events(events), voided)
                if self.kinds is not None:
                    if not (shared := _shared(record, self.kinds)):
                        continue
                    record = shared
                changed = read_changes(changes) if changes and not voided else []
                yield Passage(record, at, night, record.told_to(self.reader), changed)
            if len(rows) < batch:
                return
            rest = entries.filter(seq__lt=rows[-1][0]) if backwards else entries.filter(seq__gt=rows[-1][0])

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        return render_linked(request, self.world, f"chronicle/{template}.html", context | {"reading": self})

    @property
    def world(self) -> Viewer:
        """History is read aloud and shared, so even a GM's has nothing that is hidden."""
        return Viewer(self.campaign, Actor(self.reader.seat, self.reader.name, Role.SPECTATOR))


def _shared(record: Record, kinds: frozenset[Kind]) -> Record | None:
    """An entry's standing events that have only these kinds of line.

    Any other kind but a correction hides the whole entry: the call dealt after a redraw would betray the redraw.
    """
    if any(line.kind not in kinds and line.kind is not Kind.CORRECTION for line in record.lines):
        return None
    events = (event for event in record.events if all(line.kind in kinds for line in event.tell()))
    return Record(record.seq, None, tuple(filter(record.stands, events)))


def from_seat(request: HttpRequest, slug: str) -> Reading:
    seat = access.my_seat(request, slug)
    return Reading(seat.campaign, access.reader(seat), reverse("history", args=[slug]))


def history_page(view: Callable[Concatenate[HttpRequest, Reading, P], HttpResponse]) -> Callable[..., HttpResponse]:
    """A page that is reached from a seat at the table, or by the shared link."""

    @require_safe
    @never_cache
    @wraps(view)
    def page(request: HttpRequest, slug: str = "", token: str = "", *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if slug:
            reading = from_seat(request, slug)
        elif shared := SharedLink.objects.select_related("campaign").filter(token=token).first():
            kinds = SHARED_KINDS | {Kind.TALK} if shared.talk else SHARED_KINDS
            reading = Reading(shared.campaign, STRANGER, reverse("chronicle", args=[token]), kinds)
        else:
            return render(request, "chronicle/withdrawn.html", status=404)
        response = view(request, reading, *args, **kwargs)
        response["X-Robots-Tag"] = "noindex"
        return response

    return page


def one_of(cast: Mapping[int, Character], which: int) -> Character:
    if which not in cast:
        raise Http404
    return cast[which]


def number(request: HttpRequest, name: str) -> int | None:
    """A whole number from the query, if it has one."""
    asked = request.GET.get(name, "").strip()
    return whole_number(asked) if asked else None
