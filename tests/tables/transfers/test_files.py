import json
import re
from copy import deepcopy
from datetime import timedelta
from pathlib import Path
from secrets import token_hex

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import DatabaseError
from django.test import Client
from django.utils import timezone

from rules.core.refusal import Refusal
from rules.core.table import Role
from rules.registry import GAMES
from rules.shared.deck import DrawFreeCard
from rules.shared.safety import Pause, Resume
from rules.shared.seating.roles import SetRole
from rules.shared.writing.talk import Say
from tables import json_reader
from tables.campaigns.models import Campaign
from tables.characters.models import Relationship
from tables.chronicle.models import SharedLink
from tables.limits.quotas import Quota
from tables.play.log import commit, load
from tables.play.models import Entry
from tables.transfers import campaign_file, exporting, importing
from tests.support.seat import field_value
from tests.tables.readers import Reader, exported, imported
from tests.tables.stored import Stored
from tests.tables.writers import write_page

# Every column is in the file, rebuilt from it, or left behind on purpose. `None` leaves a whole model behind.
CARRIED = {
    "campaigns.Campaign": ("game created name archived night phase", "id slug invite log_size"),
    "campaigns.Seat": ("number name role removed reissues", "id campaign key seen active advised"),
    "characters.Character": ("number owner player name kind status summary pronouns portrait", "id campaign"),
    "characters.Relationship": ("name standing over", "id character"),
    "play.Entry": ("seq seat at events voided night kinds about words faces changes", "id campaign command_id"),
    "play.Snapshot": ("", "id campaign seq table"),  # a cache of the log
    "world.Page": (
        "key kind name lookup hidden author locked untouched progress position segments filled shown text secret words "
        "secret_words mentions",
        "id campaign picture",
    ),
    "world.PageVersion": ("at by public name text secret", "id page"),
    "world.Alias": ("character name lookup secret", "id campaign page"),
    "world.Origin": ("key name figures", "id campaign page"),
    "world.PageTie": ("label secret", "id page other"),
    "pictures.Picture": ("owner width height", "id campaign version size"),
    "pictures.StoredFile": None,
    **dict.fromkeys(("notices.Digest", "notices.Ping", "notices.Receiver", "notices.Post")),
    "accounts.User": None,
    "accounts.Receipt": None,
    "play.IndexRow": None,
    "play.Rebuild": None,
    "campaigns.Holder": None,
    "campaigns.LastSeat": None,
    "campaigns.OldInvite": None,
    "chronicle.SharedLink": None,
}


def eventful(game="nightcrawl"):
    """Stopped in the middle of a night, with secrets, an undo and an anonymous pause."""
    stored = Stored(game).press(20)
    stored.undo()
    for seat, command in [(2, Pause()), (3, Resume(1)), (2, Say("/w Ben psst")), (3, DrawFreeCard(True))]:
        stored.move(seat, command)
    write_page(stored.campaign, "Plans", "Line one\nLine two \\u0000 🌙", hidden=True)
    return stored.press(12)


def rows(campaign):
    def of(label, columns):
        model = apps.get_model(label)
        owner = {Campaign: "pk", Relationship: "character__campaign"}.get(model, "campaign")
        owner = "page__campaign" if label in ("world.PageVersion", "world.PageTie") else owner
        # What a move changed before it was undone is never read.
        standing = {"voided": False} if model is Entry else {}
        return sorted(map(repr, model.objects.filter(**{owner: campaign.pk}, **standing).values_list(*columns.split())))

    return {label: of(label, columns[0]) for label, columns in CARRIED.items() if columns and columns[0]}


def counts():
    return {model: model.objects.count() for model in apps.get_models()}


def upload(client, data):
    return client.post("/import/", {"file": SimpleUploadedFile("campaign.json", data)}, follow=True)


def test_no_model_or_column_is_forgotten():
    ours = [model for model in apps.get_models() if model.__module__.startswith("tables.")]
    assert {model._meta.label for model in ours} == CARRIED.keys()
    for model in ours:
        if columns := CARRIED[model._meta.label]:
            assert {field.name for field in model._meta.fields} == set(" ".join(columns).split())


@pytest.mark.parametrize("game", GAMES)
def test_export_import_export_gives_the_same_campaign_and_play_goes_on(game, monkeypatch):
    monkeypatch.setattr(commit, "SNAPSHOT_EVERY", 10)
    stored = eventful(game)
    file = exported(stored.campaign)
    copy = imported(file)
    assert exported(copy) == file
    assert rows(copy) == rows(stored.campaign)
    assert load.latest(copy.pk, copy.rules).table == stored.table
    stored.campaign = copy
    stored.head = stored.load()
    stored.undo()
    stored.press(30)
    assert load.empty(copy.pk, copy.rules).after(load.records(copy.pk, copy.rules, 0)).table == stored.table


def test_a_file_holds_no_credential_and_does_not_say_who_paused():
    campaign = eventful().campaign
    token = SharedLink.objects.create(campaign=campaign).token
    file = exported(campaign).decode()
    keys = [*campaign.seats.values_list("key", flat=True), *campaign.entries.values_list("command_id", flat=True)]
    assert [secret for secret in (campaign.invite, token, *keys) if secret in file] == []
    pauses = [entry for entry in json.loads(file)["entries"] if entry["events"][0]["event"] == "paused"]
    assert [entry["seat"] for entry in pauses] == [None, None]


def test_the_example_in_the_manual_imports():
    manual = (Path(__file__).parents[3] / "docs" / "formats.md").read_text(encoding="utf-8")
    assert imported(re.search(r"```json(.*?)```", manual, re.S)[1].encode()).name == "Late Shift"


def test_a_closed_invitation_stays_closed():
    campaign = Stored().campaign
    assert imported(exported(campaign)).invite not in (None, campaign.invite)
    Campaign.objects.update(invite=None)
    assert imported(exported(campaign)).invite is None


def test_an_export_is_cut_at_one_moment_whatever_is_played_or_undone_while_it_is_written():
    stored = eventful()
    table, pieces = stored.table, exporting.export(stored.campaign)
    opening = next(pieces)
    stored.undo()
    stored.press(5)
    copy = imported(opening + b"".join(pieces))
    assert load.latest(copy.pk, copy.rules).table == table


@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n") + b"\r\n\r\n",
        lambda data: json.dumps(json.loads(data), indent="\t", sort_keys=True).encode(),
    ],
    ids=["byte-order mark", "CRLF", "reformatted"],
)
def test_a_file_saved_again_by_an_editor_imports_the_same(save):
    file = exported(eventful().campaign)
    assert json.loads(exported(imported(save(file)))) == json.loads(file)


def edited(change):
    def damage(data):
        file = json.loads(data)
        change(file)
        return json.dumps(file).encode()

    return damage


def appended(*events, seat=None):
    def append(file):
        file["entry_count"] += 1
        file["entries"].append(file["entries"][0] | {"seq": file["entry_count"], "seat": seat, "events": events})

    return edited(append)


SAID = {"event": "said", "seat": 1, "name": "Gail", "text": "hello"}
DAMAGE = {
    "empty": lambda data: b"",
    "not UTF-8": lambda data: data.decode().encode("utf-16"),
    "cut short": lambda data: data[:-200],
    "not a Small Hours|text": lambda data: b"name,cash\nVic,3\n",
    "not a Small Hours|list": lambda data: b"[1, 2]",
    "not a Small Hours|object": lambda data: b'{"version": 1, "actors": []}',
    "nested too deeply": lambda data: b'{"entries":' + b"[" * 100_000,
    "newer Small Hours: it is version 99": edited(lambda file: file.update(version=99, entries={})),
    "no version": edited(lambda file: file.update(version="1")),
    "plays “chess”": edited(lambda file: file.update(game="chess")),
    "missing required field `created`": edited(lambda file: file.pop("created")),
    "in its header": edited(lambda file: file.update(created="0001-01-01T00:00:00+12:00")),
    "should hold 8 entries, and holds 7": edited(lambda file: file["entries"].pop()),
    "at entry 1: entry 8 stands in its place": edited(lambda file: file["entries"].reverse()),
    "at entry 2: .*timezone": edited(lambda file: file["entries"][1].update(at="2026-01-01T00:00:00")),
    "at its end: Nobody runs": edited(lambda file: file.update(entries=[], entry_count=0)),
    "unknown event at entry 9.*teleported": appended({"event": "teleported"}),
    "at entry 9: Expected `str`": appended(SAID | {"text": 5}),
    "at entry 9: it holds a NUL": appended(SAID | {"name": "a\0"}),
    "at entry 9: its seat does not exist": appended(SAID, seat=2**40),
    "at entry 9: an entry can be up to 1 MB": appended(SAID | {"text": "x" * 1_000_000}),
    "at entry 1: Expected `object`": edited(lambda file: file.update(entries=[0, 0])),
    "header is longer": edited(lambda file: file.update(game="x" * 20_000)),
    "unknown field `entries`": lambda data: data.rstrip()[:-1] + b',"entries":[]}',
    "More follows its end": lambda data: data * 2,
    "at entry 9: it undoes": appended({"event": "undone", "seq": 9, "by": "", "summary": ""}),
    "at entry 9: that cannot follow": appended({"event": "seat_reissued", "seat": 9, "name": ""}),
    "at entry 9: there is no such night": appended({"event": "stage_began", "night": 2**40, "stage": "dawn"}),
    "at its end: The seats are not": appended({"event": "seat_taken", "seat": 9, "name": "X", "role": "gm"}),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_bad_file_is_refused_with_its_cause_and_creates_nothing(cause):
    data = DAMAGE[cause](exported(Stored().press(5).campaign))
    before = counts()
    page = upload(Client(), data).content.decode()
    assert re.search(cause.partition("|")[0], re.search(r'role="alert">(.*?)</p>', page)[1])
    assert counts() == before


def test_a_file_past_a_limit_is_refused(monkeypatch):
    file = exported(Stored().campaign)
    with pytest.raises(Refusal, match="up to 200 MB"):
        imported(file + b" " * campaign_file.SIZE_LIMIT)
    monkeypatch.setattr(importing, "SECONDS_ALLOWED", -1)
    with pytest.raises(Refusal, match="too long to replay"):
        imported(file)
    monkeypatch.setattr(campaign_file, "ENTRY_LIMIT", 2)
    with pytest.raises(Refusal, match="the limit is 2 entries"):
        imported(file)


def test_there_is_no_way_in_while_the_log_is_written_and_a_failure_leaves_nothing(monkeypatch):
    file = exported(eventful().campaign)
    before, ways_in = counts(), []

    def fail(seating, file):
        half_made = Campaign.objects.get(pk=seating.after.campaign)
        ways_in.append((half_made.entries.exists(), half_made.invite, half_made.seats.count()))
        raise DatabaseError

    monkeypatch.setattr(importing, "_open", fail)
    with pytest.raises(DatabaseError):
        imported(file)
    assert ways_in == [(True, None, 0)]
    assert counts() == before


def test_what_a_crashed_import_left_is_cleared_by_a_later_one():
    played = Stored().campaign
    Campaign.objects.create(game="nightcrawl", invite=None)
    Campaign.objects.update(created=timezone.now() - 2 * importing.LEASE)
    running = Campaign.objects.create(game="nightcrawl", invite=None)
    copy = imported(exported(played))
    assert set(Campaign.objects.all()) == {played, running, copy}


def test_the_importer_takes_the_gms_seat_and_is_shown_how_to_hand_out_the_rest():
    gm = Reader(eventful().campaign, 1)
    download = gm.get(f"{gm.table}export/")
    assert download["Content-Disposition"] == 'attachment; filename="gails-nightcrawl-night-1.json"'
    page = upload(Client(), download.content).content.decode()
    assert "you have Gail’s seat" in page
    assert "New link for <bdi>Ann</bdi>" in page


def test_of_two_gms_the_importer_chooses_and_nobody_else_can():
    stored = Stored()
    stored.move(1, SetRole(3, Role.GM))
    ben, client = Reader(stored.campaign, 3), Client()
    page = upload(client, ben.get(f"{ben.table}export/").content).content.decode()
    copy = Campaign.objects.latest("pk")
    assert re.findall("I am <bdi>(.*?)<", page) == ["Gail", "Ben"]
    Client().post("/import/", {"seat": 1})
    client.post("/import/", {"seat": 2})
    assert not copy.holder_set.exists()
    assert "you have Ben’s seat" in client.post("/import/", {"seat": 3}, follow=True).content.decode()
    client.post("/import/", {"seat": 1})
    assert copy.holder_set.get().seat.name == "Ben"


@pytest.mark.parametrize("gms", [1, 2])
def test_a_double_tap_makes_one_campaign_which_the_second_answer_leads_to(gms):
    stored = Stored()
    if gms == 2:
        stored.move(1, SetRole(3, Role.GM))
    first, second = Client(), Client()
    token = field_value(first.get("/").content.decode(), "csrfmiddlewaretoken")
    second.cookies = deepcopy(first.cookies)  # A browser drops the first answer, with its cookies.
    for client in (first, second):
        form = {"csrfmiddlewaretoken": token, "file": SimpleUploadedFile("campaign.json", exported(stored.campaign))}
        page = client.post("/import/", form, follow=True).content.decode()
        assert ("you have Gail’s seat" if gms == 1 else "Which seat is yours?") in page
    assert Campaign.objects.count() == 2


@pytest.mark.parametrize(
    ("move", "said"),
    [
        (Say("/w GM psst"), []),
        (Say("/w Ben psst"), ["were left out"]),
        (DrawFreeCard(True), ["were dealt afresh"]),
    ],
)
def test_the_imported_log_says_once_what_the_export_withheld(move, said):
    stored = Stored()
    stored.move(2, move)
    copy = imported(exported(imported(exported(stored.campaign, stored.actor(1)))))
    assert re.findall("were left out|were dealt afresh", Reader(copy, 3).text("log/")) == said
    assert "was imported" not in Reader(imported(exported(stored.campaign)), 3).text("log/")


def test_an_older_file_that_lacks_whispers_says_so_too():
    stored = Stored()
    stored.move(2, Say("/w Ben psst"))
    file = json.loads(exported(stored.campaign, stored.actor(1))) | {"version": 2}
    del file["whispers_left_out"], file["cards_dealt_afresh"]
    assert "were left out" in Reader(imported(file), 3).text("log/")


@pytest.mark.parametrize("limit", [2_000, 2_003, 3_001])
def test_a_file_reads_the_same_wherever_the_readers_buffer_ends(limit, monkeypatch):
    stored = Stored()
    for length in range(60):
        stored.move(2, Say("é🌙" * length + '"]}'))
    file = exported(stored.campaign)
    monkeypatch.setattr(json_reader, "VALUE_LIMIT", limit)
    assert exported(imported(file)) == file


def test_an_import_that_stalls_past_its_lease_gives_up(monkeypatch):
    file = exported(Stored().campaign)
    before = counts()
    monkeypatch.setattr(importing, "LEASE", timedelta(0))
    with pytest.raises(Refusal, match="stalled"):
        imported(file)
    assert counts() == before


def test_only_those_who_may_start_tables_may_import(settings):
    file = exported(Stored().campaign)
    settings.TABLE_STARTERS = "allowed"
    assert upload(Client(), file).status_code == 403
    assert "Campaign file" not in Client().get("/").content.decode()
    assert Campaign.objects.count() == 1


@pytest.mark.parametrize("quota", ["tables.limits.quotas.NEW_TABLES", "tables.transfers.views.IMPORTS"])
def test_an_import_past_a_quota_is_too_many_requests(quota, monkeypatch, settings):
    file = exported(Stored().campaign)
    settings.LIMIT_SCALE = 1
    monkeypatch.setattr(quota, Quota(token_hex(8), 1, 60))
    assert [upload(Client(), file).status_code for _ in range(2)] == [200, 429]
    assert Campaign.objects.count() == 2


def test_a_damaged_file_does_not_count_as_a_new_table(monkeypatch, settings):
    file = exported(Stored().press(5).campaign)
    settings.LIMIT_SCALE = 1
    monkeypatch.setattr("tables.limits.quotas.NEW_TABLES", Quota(token_hex(8), 1, 60))
    for cause in ("cut short", "at entry 9: that cannot follow"):
        assert b"This file is damaged" in upload(Client(), DAMAGE[cause](file)).content
    assert b"The campaign is imported" in upload(Client(), file).content
