"""Deriving a whole campaign's columns, rows and snapshots from its log. Upgrades and imports both use this path."""

import logging
from collections.abc import Callable, Iterable

from django.db import Error, transaction

from rules.engine.codec import write
from rules.engine.record import Record
from tables.campaigns.models import Campaign
from tables.characters.models import Character
from tables.play.log import commit, load, projections, quota, sql
from tables.play.log.load import Version
from tables.play.log.sql import Row
from tables.play.models import Entry, Rebuild, Snapshot

logger = logging.getLogger(__name__)

# What is held in memory at a time: entries, and characters of their events and changes.
CHUNK, CHUNK_SIZE = 500, 1_000_000


def derive(start: Version, records: Iterable[Record], store: Callable[[list[Row]], None]) -> list[Version]:
    """Replay a log, handing `store` its entries' derived columns in chunks. Returns the versions to snapshot."""
    head, chunk, size = start, [], 0
    kept: dict[int, Version] = {}
    for record in records:
        if head.seq and head.seq % commit.SNAPSHOT_EVERY == 0:
            kept = {seq: kept[seq] for seq in commit.snapshots_to_keep(kept, head.seq)} | {head.seq: head}
        transition = commit.transition(head, head.after([record]))
        head = transition.after
        chunk.append(commit.derived_columns(transition, record))
        size += len(write(record.events)) + len(chunk[-1]["changes"])
        if len(chunk) == CHUNK or size > CHUNK_SIZE:
            store(chunk)
            chunk, size = [], 0
    store(chunk)
    return [*kept.values(), head]


def write_rows(recent: list[Version]) -> None:
    """Replace a campaign's rows and snapshots with those of the versions that `derive` returned."""
    head = recent[-1]
    start = load.empty(head.campaign, head.game)
    Character.objects.filter(campaign=head.campaign).delete()
    Snapshot.objects.filter(campaign=head.campaign).delete()
    projections.write([commit.transition(start, head)])
    quota.charge_whole_log(head.campaign)
    for version in recent:
        load.snapshot(version)


@transaction.atomic
def rebuild(campaign: Campaign) -> None:
    start = load.empty(campaign.pk, campaign.rules)
    log = load.stream(start, load.latest_seq(campaign.pk))
    write_rows(derive(start, log, lambda rows: sql.update(Entry, rows, ("campaign_id", "seq"))))


def rebuild_outdated(progress: Callable[[list[int]], Iterable[int]] = iter) -> None:
    """Rebuild every campaign if what is stored has another shape. A run that is killed resumes where it stopped."""
    state, _ = Rebuild.objects.get_or_create(shape=load.SHAPE)
    Rebuild.objects.exclude(pk=state.pk).delete()
    if state.finished:
        return
    # A campaign with no seats is an import that has not finished.
    waiting = Campaign.objects.filter(pk__gt=state.last_campaign).exclude(seats=None).order_by("pk")
    for state.last_campaign in progress(list(waiting.values_list("pk", flat=True))):
        campaign = Campaign.objects.get(pk=state.last_campaign)
        try:
            rebuild(campaign)
        except Error:
            raise
        except Exception:
            logger.exception("The log of campaign %s cannot be replayed. The others are unaffected.", campaign.slug)
        state.save()
    state.finished = True
    state.save()
