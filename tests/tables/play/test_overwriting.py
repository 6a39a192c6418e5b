"""Deleting words throughout whole campaigns."""

from random import Random

import pytest
from msgspec.structs import replace

from rules.shared.checks import check
from rules.shared.physical import EnterDice
from rules.shared.writing.revisions import DeleteWords
from tables.play.log import commit, load, rebuild
from tests.fixtures.make import fixtures
from tests.tables.play.test_rebuild import derived
from tests.tables.readers import exported, imported
from tests.tables.stored import Stored


def lines(head):
    return [line for record in load.records(head.campaign, head.game, 0) for line in record.lines]


def dice(head):
    inline = (die for line in lines(head) if line.writing for roll in line.writing.rolls for die in roll.dice)
    return sorted(die.face for die in (*inline, *(die for line in lines(head) for die in line.dice)))


@pytest.mark.django_db
@pytest.mark.parametrize("fixture", fixtures(), ids=lambda fixture: fixture.name)
def test_deleting_leaves_the_dice_and_what_a_replay_would_derive(fixture, monkeypatch):
    monkeypatch.setattr(commit, "SNAPSHOT_EVERY", 10)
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
    start = load.empty(campaign.pk, campaign.rules)
    for seq in campaign.snapshots.values_list("seq", flat=True):
        assert load.snapshot_before(head, seq + 1) == load.replayed(start, seq)
    kept = derived(campaign), load.latest(campaign.pk, campaign.rules).table
    rebuild.rebuild(campaign)
    assert (derived(campaign), load.latest(campaign.pk, campaign.rules).table) == kept
    assert head.table == kept[1]


@pytest.mark.django_db
def test_the_reason_given_with_physical_dice_is_the_gms_to_delete():
    stored = Stored()
    stored.move(1, EnterDice(2, "6 6", reason="xylophone"))
    delete = DeleteWords(stored.head.seq, 0, "reason")
    assert "someone else's" in str(stored.attempt(2, delete))
    stored.move(1, delete)
    assert b"xylophone" not in exported(stored.campaign)
    assert stored.table.entered_dice == {2: (6, 6)}
