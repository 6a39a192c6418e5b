"""Long work, on a clock that the tests move."""

from collections import Counter
from itertools import pairwise
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from rules.core.refusal import Refusal
from rules.core.table import Role
from rules.shared.seating.seats import TakeSeat
from tables.campaigns.models import Campaign
from tables.chronicle.models import SharedLink
from tables.limits import long_work
from tables.lobby import seats
from tables.play.index import stretches
from tables.play.log import discarding
from tables.play.log.commit import from_server
from tables.play.models import IndexRow
from tables.play.submitting import play
from tests.fixtures.make import fixtures
from tests.tables.readers import Reader, imported
from tests.tables.stored import Stored


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    clock.monotonic = clock.thread_time = clock.perf_counter = lambda: clock.now
    clock.sleep = clock.work = lambda seconds: vars(clock).update(now=clock.now + seconds)
    monkeypatch.setattr(long_work, "time", clock)
    for turns in ("_interpreter", "_database"):
        monkeypatch.setattr(long_work, turns, long_work._Turns())
    return clock


@pytest.mark.django_db(transaction=True)
def test_batches_are_short_transactions_with_gaps_between_them(clock):
    written, held = [], []

    def write(some):
        assert connection.in_atomic_block
        began = clock.now
        clock.work(0.001 * len(some))
        written.extend(some)
        held.append((began, clock.now))

    long_work.in_batches(range(500), write)
    assert written == list(range(500))
    assert max(end - began for began, end in held) < 1.01 * long_work.TURN_SECONDS
    assert all(later - end > 1.5 * (end - began) for (began, end), (later, _) in pairwise(held[3:]))


@pytest.mark.django_db(transaction=True)
def test_the_gap_after_a_transaction_allows_for_its_commit(clock):
    locked = []
    for _ in range(2):
        with long_work.short_transaction():
            locked.append(clock.now)
            transaction.on_commit(lambda: clock.work(0.02))
    assert locked[1] - locked[0] == pytest.approx(0.02 * (1 + long_work.GAP))


@pytest.mark.django_db
def test_large_rows_are_deleted_a_few_at_a_time(loaded_dice, monkeypatch):
    campaign, value = Stored().press(3).campaign, "x" * (long_work.BATCH_SIZE + 1)
    IndexRow.objects.bulk_create(IndexRow(campaign=campaign, key="", stretch=n, value=value) for n in range(5))
    monkeypatch.setattr(discarding, "ROWS_A_QUERY", 2)
    with CaptureQueriesContext(connection) as queries:
        seats.delete(campaign)
    by_key = 'DELETE FROM "play_indexrow" WHERE "play_indexrow"."id"'
    assert sum(query["sql"].startswith(by_key) for query in queries) == 5
    assert not Campaign.objects.exists()


@pytest.mark.django_db
def test_a_batch_ends_early_at_large_items():
    batches = []
    long_work.in_batches([0, long_work.BATCH_SIZE + 1, 0], batches.append, size_of=int)
    assert list(map(len, batches)) == [1, 1, 1]


@pytest.mark.django_db
def test_slow_queries_do_not_shrink_batches_to_single_items(clock):
    batches = []

    def write(some):
        clock.work((0.02 if batches else 0.001) + 0.000_2 * len(some))  # The first is lucky.
        batches.append(some)

    long_work.in_batches(range(1_000), write)
    assert len(batches) < 25


def test_a_thread_waits_between_steps_only_for_the_turn_of_another(clock, monkeypatch):
    def step(thread, steps, seconds):
        monkeypatch.setattr(long_work, "get_ident", lambda: thread)
        clock.work(seconds)
        before = clock.now
        next(steps)
        return round(clock.now - before, 3)

    one, other = long_work.steps(range(9)), long_work.steps(range(9))
    assert [step(1, one, seconds) for seconds in (0, 0.08, 0.02, 0.05)] == [0] * 4
    assert [step(2, other, seconds) for seconds in (0, 0.02)] == [0, 0.03]


def test_a_list_is_let_go_as_it_is_gone_through():
    items = list("abc")
    assert [(item, len(items)) for item in long_work.draining(items)] == [("a", 2), ("b", 1), ("c", 0)]


@pytest.mark.parametrize("pieces", [0, 1, long_work.LARGEST_BATCH, 2 * long_work.LARGEST_BATCH + 1])
def test_pieces_are_joined_whole_and_in_order_past_a_run_of_empty_ones(pieces):
    parts = [b""] * long_work.LARGEST_BATCH + [b"%d," % number for number in range(pieces)]
    assert long_work.joined(parts) == b"".join(parts)


def test_parts_are_reported_as_one_run(clock):
    reports = []
    with long_work.watched_by(lambda *report: reports.append(report)):
        for before in (0, 2):
            with long_work.as_part(before, 4):
                for _ in long_work.steps("ab", "Rebuilding"):
                    clock.work(0.02)
    assert list(dict.fromkeys(reports)) == [("Rebuilding", done, 4) for done in range(5)]


@pytest.mark.django_db
def test_a_page_can_follow_its_export(loaded_dice, monkeypatch):
    gm, seen = Reader(Stored().press(3).campaign, 1), []

    def look(*_, **__):
        seen.append(gm.client.get("/progress/?id=17").json())

    monkeypatch.setattr(long_work, "TURN_SECONDS", -1)
    monkeypatch.setattr(long_work._interpreter, "wait", look)
    assert gm.client.get(f"{gm.table}export/?progress=17").json()["entries"]
    look()
    assert (seen[0], seen[-1]) == ({"label": "Reading the log", "share": 0}, {"finished": True})
    assert gm.client.get("/progress/?id=18").json() == {}


@pytest.mark.django_db
def test_a_deletion_that_is_cut_short_has_closed_every_way_in_and_is_finished_later(loaded_dice, client):
    campaign = Stored().press(3).campaign
    gm, shared = Reader(campaign, 1), SharedLink.objects.create(campaign=campaign)
    ways_in = [f"/join/{campaign.invite}/", f"/seat/{campaign.seats.first().key}/", f"/chronicle/{shared.token}/"]
    assert {client.get(path).status_code for path in ways_in} == {gm.client.get(gm.table).status_code} == {200}
    seats.withdraw(campaign)
    assert campaign.entries.exists()
    assert {client.get(path).status_code for path in ways_in} == {gm.client.get(gm.table).status_code} == {404}
    discarding.clear_abandoned()
    assert not Campaign.objects.exists()


@pytest.mark.django_db
def test_a_seat_that_changes_as_a_deletion_begins_does_not_keep_it_from_being_finished(loaded_dice):
    campaign = Stored().press(3).campaign
    seat = campaign.seats.get(number=2)
    seats.withdraw(campaign)
    play(campaign, from_server(TakeSeat("Di", Role.PLAYER)))  # as a move that was on its way from a socket would
    assert not campaign.seats.exists()
    for late in (lambda: seats.take(campaign, "Cy", Role.PLAYER), lambda: seats.reissue(seat)):
        with pytest.raises(Refusal, match="has been deleted"):
            late()
    discarding.clear_abandoned()
    assert not Campaign.objects.exists()


def test_any_worker_can_say_how_far_anothers_work_has_come(start_on_postgres, seat_at):
    first = start_on_postgres()
    (gail,), second = seat_at(first.url), start_on_postgres(beside=first)
    assert gail.http.get(f"{second.url}/progress/?id=17").json() == {}
    gail.get(f"{gail.path}export/?progress=17").raise_for_status()
    assert gail.http.get(f"{second.url}/progress/?id=17").json() == {"finished": True}


@pytest.mark.django_db(transaction=True)
def test_an_import_commits_no_run_of_rows_one_by_one(monkeypatch):
    """SQLite's write lock would be free only for instants, which a waiting move would miss."""
    monkeypatch.setattr(stretches, "LENGTH", 10)
    alone = Counter()

    def count(execute, sql, values, many, context):
        if not connection.in_atomic_block and sql.startswith(("INSERT", "UPDATE", "DELETE")):
            alone[sql] += len(values) if many else 1
        return execute(sql, values, many, context)

    with connection.execute_wrapper(count):
        imported(max((fixture.read_bytes() for fixture in fixtures()), key=len))
    assert set(alone.values()) == {1}, alone
