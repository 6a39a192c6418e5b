import pytest
from django.db import IntegrityError

from rules.engine.codec import write
from rules.registry import GAMES
from rules.shared.safety import Pause
from rules.shared.writing.talk import Say
from tables.characters.models import Character, Relationship
from tables.play.log import commit, load, rebuild
from tables.play.log.commit import Submission
from tables.play.models import Entry, Snapshot
from tests.tables.stored import Stored

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("loaded_dice")]


def replayed(stored):
    campaign, game = stored.campaign.pk, stored.game
    return load.empty(campaign, game).after(load.records(campaign, game, 0))


def assert_rows_match(stored):
    table, game, campaign = stored.table, stored.game, stored.campaign
    sheets = {number: game.sheet(character) for number, character in game.characters(table.play).items()}
    assert {
        row.number: (row.name, row.kind, row.status, row.summary, row.owner, row.player)
        for row in Character.objects.filter(campaign=campaign)
    } == {
        number: (s.name, s.kind, s.status, s.summary, table.cast[number].owner, table.cast[number].player)
        for number, s in sheets.items()
    }
    ties = Relationship.objects.filter(character__campaign=campaign)
    assert sorted(ties.values_list("character__number", "name", "standing", "over")) == sorted(
        (number, tie.name, tie.standing, tie.over) for number, sheet in sheets.items() for tie in sheet.ties
    )
    assert {row.number: (row.name, row.role, row.removed) for row in campaign.seats.all()} == {
        number: (seat.name, seat.role, seat.removed) for number, seat in table.seats.items()
    }
    campaign.refresh_from_db()
    phases = game.phases(table.play)
    assert (campaign.name, campaign.night, campaign.phase) == (table.name, phases.night, phases.current)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("players", [0, 2, 5])
def test_random_play_replays_from_the_log_to_the_same_state_and_rows(game, players):
    stored = Stored(game, [f"Player {number}" for number in range(players)], seed=players)
    for turn in range(30):
        stored.play_randomly(8)
        if turn % 3 == 0 and stored.table.last_move:
            stored.undo()
        assert stored.load() == stored.head
        assert_rows_match(stored)
    stored.play_randomly(40, in_drawers=True)
    assert stored.head.seq > commit.SNAPSHOT_EVERY
    assert replayed(stored) == stored.load() == stored.head
    assert_rows_match(stored)


def test_undoing_everything_reaches_back_past_every_snapshot(monkeypatch):
    monkeypatch.setattr(commit, "SNAPSHOT_EVERY", 5)
    stored = Stored()
    start = stored.table
    stored.press(40)
    assert sorted(Snapshot.objects.values_list("seq", flat=True)) == [5, 20, 25, 30, 35, 40]
    for _ in range(40):
        stored.undo()
        assert stored.load() == replayed(stored) == stored.head
    assert stored.table == start
    assert not Character.objects.exists()


@pytest.mark.parametrize("stored_as", ["%s", "[2,%s]", '["another",%s]'], ids=["0.1", "0.2", "another"])
def test_a_snapshot_of_another_shape_is_passed_over(stored_as):
    stored = Stored()
    wrong = stored_as % write(stored.table)
    stored.press(12)
    Snapshot.objects.create(campaign=stored.campaign, seq=stored.head.seq, table=wrong)
    assert stored.load() == stored.head


def test_a_snapshot_that_a_rebuild_writes_late_does_not_bring_an_undone_move_back(monkeypatch):
    stored, write_rows = Stored().press(6), rebuild.write_rows

    def after_an_undo(recent):
        stored.undo()
        Snapshot.objects.all().delete()
        return write_rows(recent)

    monkeypatch.setattr(rebuild, "write_rows", after_an_undo)
    rebuild.rebuild(stored.campaign)
    stored.press(1)
    assert stored.load() == replayed(stored) == stored.head
    stored.undo()
    assert replayed(stored) == stored.head


def test_a_head_that_holds_an_undone_move_catches_up():
    stored = Stored().press(6)
    stale = stored.head
    stored.undo()
    stored.press(2)
    assert load.catch_up(stale) == stored.head


def test_a_move_sent_twice_has_one_effect():
    stored = Stored()
    stale = stored.head
    assert not stored.attempt(2, Say("hello"), id="once")
    assert commit.submit(stale, Submission(Say("hello"), 2, "once")) == (stored.head, None)
    assert stored.head.seq == stale.seq + 1


def test_two_drafts_from_one_head_cannot_both_be_saved():
    stored = Stored()
    first, second = (commit.draft(stored.head, Submission(Say(text), 1, text)) for text in ("one", "two"))
    commit.save([first])
    with pytest.raises(IntegrityError):
        commit.save([second])
    assert stored.load() == first.transition.after


def test_drafts_of_several_campaigns_are_saved_together():
    tables = [Stored(seed=seed).press(5) for seed in range(3)]
    for _ in range(25):
        drafts = []
        for stored in tables:
            seat = next(seat for seat in reversed(stored.seats) if stored.prompt(seat).offers)
            move = Submission(stored.prompt(seat).offers[0].buttons[0].command, seat, f"m{stored.head.seq}")
            drafts.append(commit.draft(stored.head, move))
        commit.save(drafts[::-1])
        for stored, draft in zip(tables, drafts, strict=True):
            stored.head, stored.table = draft.transition.after, draft.transition.after.table
    for stored in tables:
        assert replayed(stored) == stored.head
        assert_rows_match(stored)


def test_an_anonymous_move_stores_no_seat():
    stored = Stored()
    stored.move(2, Pause())
    entry = Entry.objects.get(seq=stored.head.seq)
    assert (entry.seat, entry.about) == (None, "")
    assert "Ann" not in entry.events


def test_a_refused_move_stores_nothing():
    stored = Stored()
    assert str(stored.attempt(2, Say("/nonsense"))).startswith("Nothing was sent")
    assert str(stored.attempt(9, Say("hello"))) == "You no longer have a seat at this table."
    assert Entry.objects.count() == 3


@pytest.mark.parametrize("played", [100, 250])
def test_an_undo_after_much_talk_reads_back_only_about_as_far_as_it_reaches(monkeypatch, played):
    monkeypatch.setattr(commit, "SNAPSHOT_EVERY", 5)
    monkeypatch.setattr(load, "CHUNK", 10)
    stored, reads, records = Stored().press(played), [], load.records
    for number in range(22):
        stored.move(2, Say(f"Remark {number}"))
    monkeypatch.setattr(load, "records", lambda *args, **more: reads.append(records(*args, **more)) or reads[-1])
    stored.undo()
    assert 22 < sum(map(len, reads)) < 50
    assert max(map(len, reads)) == 10
    assert stored.head == replayed(stored)


def test_a_million_entries_keep_few_snapshots_and_one_near_any_entry():
    kept = []
    for head in range(100, 1_000_001, 100):
        kept = [*commit.snapshots_to_keep(kept, head), head]
        assert len(kept) < 32
    for seq in range(101, head, 997):
        assert head - max(earlier for earlier in kept if earlier < seq) <= 3 * (head - seq) + 100
