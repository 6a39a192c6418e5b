"""Deriving a whole campaign's columns, rows and snapshots from its log. Upgrades and imports both use this path."""

import logging
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from django.db import Error
from django.db.models import Q
from msgspec.structs import replace

from rules.engine.record import Record
from tables.campaigns.models import Campaign
from tables.characters.models import Character
from tables.limits import long_work
from tables.play.log import commit, load, projections, quota, sql
from tables.play.log.changes import sheet_changes
from tables.play.log.load import Version
from tables.play.log.projections import Transition
from tables.play.log.sql import Row
from tables.play.models import Entry, Rebuild, Snapshot

logger = logging.getLogger(__name__)


def derive(start: Version, records: Iterable[Record], store: Callable[[list[Row]], None]) -> list[Version]:
    """Replay a log, handing `store` its entries' derived columns in batches. Returns the versions to snapshot."""
    head = start
    kept: dict[int, Version] = {}

    def rows() -> Iterator[Row]:
        nonlocal head, kept
        for record in records:
            if head.seq and head.seq % commit.SNAPSHOT_EVERY == 0:
                kept = {seq: kept[seq] for seq in commit.snapshots_to_keep(kept, head.seq)} | {head.seq: head}
            transition = commit.transition(head, head.after([record]))
            head = transition.after
            yield commit.derived_columns(transition, record)

    long_work.in_batches(rows(), store, lambda row: len(row["words"]) + len(row["changes"]))
    return [*kept.values(), head]


def write_rows(recent: list[Version]) -> Transition:
    """Write the rows and snapshots of the versions that `derive` returned, but for the seats, which open a campaign.

    Returns the transition that writes those.
    """
    head = recent[-1]
    start, unseated = load.empty(head.campaign, head.game), replace(head, table=replace(head.table, seats={}))
    Character.objects.filter(campaign=head.campaign).delete()
    sheets = long_work.steps(sheet_changes(start, head))
    long_work.in_batches(sheets, lambda some: projections.write([Transition(unseated, unseated, some)]))
    projections.write([Transition(start, unseated, ())])
    quota.charge_whole_log(head.campaign)
    load.drop_snapshots(head, Q())
    for version in recent:
        with long_work.short_transaction():
            load.snapshot(version)
    return Transition(unseated, head, ())


def rebuild(campaign: Campaign) -> None:
    start, last = load.empty(campaign.pk, campaign.rules), load.latest_seq(campaign.pk)
    log = long_work.steps(chain.from_iterable(load.chunks(start, last)), "Rebuilding", last)
    projections.write([write_rows(derive(start, log, lambda rows: sql.update(Entry, rows, ("campaign_id", "seq"))))])
    # A running worker may have saved an undo or an edit meanwhile.
    if stale := [seq for record in load.records(campaign.pk, campaign.rules, last) for seq in record.replays]:
        Snapshot.objects.filter(campaign=campaign, seq__gte=min(stale)).delete()


def rebuild_outdated(announce: Callable[[], None] = lambda: None) -> None:
    """Rebuild every campaign if what is stored has another shape. A run that is killed resumes where it stopped."""
    state, _ = Rebuild.objects.get_or_create(shape=load.SHAPE)
    Rebuild.objects.exclude(pk=state.pk).delete()
    if state.finished:
        return
    # A campaign with no seats is an import or a deletion that has not finished.
    waiting = Campaign.objects.filter(pk__gt=state.last_campaign).exclude(seats=None).order_by("pk")
    lengths = {campaign: load.latest_seq(campaign.pk) for campaign in waiting}
    if lengths:
        announce()
    before, total = 0, sum(lengths.values())
    for campaign, length in lengths.items():
        try:
            with long_work.as_part(before, total):
                rebuild(campaign)
        except Error:
            raise
        except Exception:
            logger.exception("The log of campaign %s cannot be replayed. The others are unaffected.", campaign.slug)
        state.last_campaign, before = campaign.pk, before + length
        state.save()
    state.finished = True
    state.save()
