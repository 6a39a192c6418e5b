"""Campaigns as released versions stored them. If one fails to open, fix the code and never the file."""

import json

import pytest

from rules.registry import GAMES
from tables.play.log import load
from tests.fixtures.make import fixtures, outcome, outcome_path, uncovered
from tests.tables.readers import Reader, every_page, exported, imported


@pytest.mark.parametrize("game", GAMES)
def test_the_fixtures_hold_every_kind_and_field_of_event(game):
    assert not uncovered(GAMES[game]), "Add a fixture: python -m tests.fixtures.make NAME"


@pytest.mark.parametrize("fixture", fixtures(), ids=lambda path: path.name)
def test_a_stored_campaign_opens_whole(fixture):
    campaign = imported(fixture.read_bytes())
    table = load.latest(campaign.pk, campaign.rules).table
    expected = json.loads(outcome_path(fixture).read_bytes())
    notes = campaign.pages.filter(origins__key__startswith="note:").values_list("name", "text", "hidden")
    assert sorted(map(list, notes)) == sorted(expected.pop("notes", []))
    assert outcome(campaign.rules, table) == expected
    assert {*expected["people"]} <= {*campaign.pages.filter(kind="person").values_list("name", flat=True)}
    assert campaign.pages.filter(kind="thread").count() == expected["threads"]
    assert holds(json.loads(exported(campaign))["entries"], json.loads(fixture.read_bytes())["entries"])
    reader = Reader(campaign, 1)
    assert all(reader.html(page) for page in (reader.table, *every_page(campaign)))
    assert all(reader.pages("log/"))
    assert imported(reader.get(f"{reader.table}export/").content).night == campaign.night


def holds(now, then):
    """Whether all that was stored is still there. A later release may add fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then
