import pytest

from tables.limits.addresses import household
from tables.limits.pace import TokenBuckets, drawing_for


@pytest.fixture
def clock(monkeypatch, settings):
    settings.LIMIT_SCALE = 1
    now = [1000.0]
    monkeypatch.setattr("tables.limits.pace.monotonic", lambda: now[0])
    return now


def allowed(pace, key="ann"):
    return sum(pace.allows(key) for _ in range(1000))


def test_a_burst_is_allowed_and_then_the_rate(clock):
    pace = TokenBuckets(4, burst=16)
    assert [allowed(pace), allowed(pace, "ben")] == [16, 16]
    clock[0] += 2
    assert allowed(pace) == 8
    clock[0] += 3600
    assert allowed(pace) == 16


def test_a_debt_is_paid_at_the_rate(clock):
    pace = TokenBuckets(4, burst=16)
    assert [pace.spend("ann", 16), pace.spend("ann", 8)] == [0, 2]
    clock[0] += 2
    assert allowed(pace) == 0


def test_the_scale_multiplies_both_rate_and_burst(clock, settings):
    settings.LIMIT_SCALE = 8
    pace = TokenBuckets(4, burst=16)
    assert allowed(pace) == 128
    clock[0] += 1
    assert allowed(pace) == 32


def test_quiet_keys_are_forgotten_and_busy_ones_are_not(clock):
    pace = TokenBuckets(4, burst=16)
    pace.spend("ann", 100_000)
    for key in range(20_000):
        pace.spend(key)
        clock[0] += 0.01
    assert len(pace) < 2_000 and not pace.allows("ann")


def test_drawing_is_paid_for_by_the_millisecond_up_to_a_point(clock, monkeypatch):
    frames = TokenBuckets(50, burst=100)
    monkeypatch.setattr("tables.limits.pace.FRAMES", frames)
    monkeypatch.setattr("tables.limits.pace.process_time", iter([0, 0.1, 0, 60]).__next__)
    for _ in range(2):
        with drawing_for("ann"):
            pass
    assert frames.spend("ann", 0) == pytest.approx(5)


def test_a_household_is_an_ipv4_address_or_an_ipv6_network():
    assert household("2001:db8::1") == household("2001:db8::ffff:2") != household("2001:db8:0:1::1")
    assert household("::ffff:192.0.2.1") == household("192.0.2.1") != household("::ffff:192.0.2.2")
    assert household("") == household("not an address")
