"""Deleting words throughout whole campaigns."""

import re
from random import Random

import pytest
from msgspec.structs import replace

from rules.registry import GAMES
from rules.shared.checks import check
from rules.shared.writing.revisions import DeleteWords
from tables.play.log import commit, load, rebuild
from tables.play.models import Entry, Snapshot
from tests.fixtures.make import fixtures
from tests.tables.play.test_rebuild import derived
from tests.tables.readers import imported
from tests.tables.stored import Stored


def lines(head):
    return [line for record in load.records(head.campaign, head.game, 0) for line in record.lines]


def dice(head):
    inline = (die for line in lines(head) if line.writing for roll in line.writing.rolls for die in roll.dice)
    return sorted(die.face for die in (*inline, *(die for line in lines(head) for die in line.dice)))


@pytest.mark.django_db
@pytest.mark.parametrize("fixture", fixtures(), ids=lambda fixture: fixture.name)
def test_deleting_leaves_the_dice_and_what_a_replay_would_derive(fixture):
    campaign = imported(fixture.read_bytes())
    head = load.latest(campaign.pk, campaign.rules)
    gm, rolled = campaign.seats.filter(role="gm", removed=False)[0].number, dice(head)
    sources = [line.source for line in lines(head) if line.source and not line.audience]
    sources = Random(0).sample(sources, min(len(sources), 25))
    assert sources
    for source in sources:
        move = commit.from_server(DeleteWords(source.seq, source.event, source.field))
        head, _ = commit.submit(head, replace(move, seat=gm))
    assert not [line for line in lines(head) if line.source in sources]
    assert dice(head) == rolled
    check(head.game, head.table)
    kept = derived(campaign), load.latest(campaign.pk, campaign.rules).table
    rebuild.rebuild(campaign)
    assert (derived(campaign), load.latest(campaign.pk, campaign.rules).table) == kept
    assert head.table == kept[1]


@pytest.mark.django_db
@pytest.mark.parametrize("game", GAMES)
def test_no_copy_of_words_typed_in_play_outlives_their_deletion(game, loaded_dice):
    stored, chance = Stored(game), Random(0)
    for number in range(400):
        seat = chance.choice((1, 2, 3))
        if offers := stored.offers(seat):
            offer = chance.choice((offers[0], chance.choice(offers)))
            command = chance.choice(offer.buttons).command
            names = [one.name for one in offer.fields if one.kind in ("text", "prose") and hasattr(command, one.name)]
            stored.attempt(seat, replace(command, **{name: f"typed{number}x{name}x" for name in names}))
    deleted = set()
    for record in load.records(stored.campaign.pk, stored.game, 0):
        for source in (line.source for line in record.lines if line.source):
            deleted.add(getattr(record.events[source.event], source.field))
            stored.attempt(source.author, DeleteWords(source.seq, source.event, source.field))
    assert len(deleted) > 10
    rows = [*Entry.objects.values_list("events", "words", "changes"), *Snapshot.objects.values_list("table")]
    # A fallout that became a condition is a name on a sheet, which later moves refer to.
    deleted -= set(re.findall(r'"condition":"(\w+)"', str(rows)))
    assert not [row for row in rows if deleted.intersection(re.findall(r"typed\d+x[a-z_]+x", str(row)))]
