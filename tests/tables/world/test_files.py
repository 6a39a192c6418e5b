"""The World in campaign files and in packs."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from rules.core.refusal import Refusal
from rules.registry import GAMES
from tables.campaigns.models import Campaign
from tables.play.log import load
from tables.world import mentions
from tables.world.models import PageTie, lookup
from tables.world.packs import pack_file, packing
from tests.fixtures.make import fixtures
from tests.tables import photos
from tests.tables.readers import exported, imported, words
from tests.tables.stored import Stored
from tests.tables.writers import Writer

PACK = {"format": "smallhours-pack", "version": 1, "pages": [{"kind": "note", "name": "Fine"}]}


@pytest.fixture
def sal(gm):
    gm.post("packs/add/", starter="1")
    sal = gm.make("Sal", text="A fence 🌙", secret="An informer")
    gm.edit(sal, name="Salomé")
    gm.post(f"{sal.key}/picture/", picture=SimpleUploadedFile("a.png", photos.plain()))
    gm.do(sal, "tie", other="Mr Pell", label="blackmails", secret="on")
    return sal


def add(gm, pack):
    data = pack if isinstance(pack, bytes) else json.dumps(pack).encode()
    return gm.text(gm.post("packs/add/", pack=SimpleUploadedFile("pack.json", data)).url)


def test_a_campaign_file_carries_pages_versions_ties_and_pictures(gm, sal):
    file = exported(gm.campaign)
    copy = Writer(imported(file), 1)
    rows = json.loads(file)["world"]
    assert json.loads(exported(copy.campaign))["world"] == rows
    assert {row["row"] for row in rows} == {"page", "version", "alias", "tie"}
    assert f"{sal.key}/picture/medium.webp?v=" in copy.html(f"{sal.key}/")
    assert photos.looks(copy.get(f"{sal.key}/picture/medium.webp").content, photos.RED)


@pytest.mark.parametrize(
    "damage",
    [
        lambda rows: rows.append(rows[0]),
        lambda rows: rows.reverse(),
        lambda rows: rows[0].update(text="\0"),
        lambda rows: rows[0].update(key="../../etc"),
        lambda rows: rows[0].update(segments=10**6),
        lambda rows: rows[1].update(at="0001-01-01T00:00:00+23:00"),
        lambda rows: rows.append({"row": "origin", "page": None, "key": "thread:x"}),
    ],
)
def test_a_damaged_world_is_refused_and_leaves_nothing(gm, damage):
    gm.make("Sal")
    file = json.loads(exported(gm.campaign))
    damage(file["world"])
    with pytest.raises(Refusal, match="damaged"):
        imported(file)
    assert Campaign.objects.count() == 1


def test_a_pack_carries_a_world_to_another_campaign_and_overwrites_nothing(gm, sal):
    pack = gm.get("packs/export/").content
    other = Writer(Stored("nightbeasts").campaign, 1)
    other.make("The Lido", "place", text="My own")
    assert "their names: 1." in add(other, pack) and "0 pages" in add(other, b"\xef\xbb\xbf" + pack)
    assert other.campaign.pages.get(name="The Lido").text == "My own"
    copy = other.campaign.pages.get(name="Salomé")
    assert all(each in other.page(copy) for each in ("A fence 🌙", "An informer", "blackmails Mr Pell", "Formerly Sal"))
    assert photos.looks(other.get(f"{copy.key}/picture/small.webp").content, photos.RED)
    sent, again = json.loads(pack), json.loads(other.get("packs/export/").content)
    assert (again["tables"], again["premise"]) == (sent["tables"], sent["premise"]) and sent["tables"]


@pytest.mark.parametrize("stopped_in", range(5))
def test_a_pack_that_was_cut_short_is_whole_once_it_is_added_again(gm, sal, stopped_in, monkeypatch):
    def world(writer):
        pack = json.loads(writer.get("packs/export/").content)
        pages = {page["name"]: page | {"picture": "picture" in page} for page in pack["pages"]}
        scenes = [name for name, page in pages.items() if page["kind"] == "scene"]
        return pages, scenes, sorted(writer.campaign.pages.values_list("name", "versions__name"))

    runs, in_batches = iter(range(5)), packing.in_batches

    def stopping(items, *rest):
        if next(runs, None) == stopped_in:
            items = list(items)
            in_batches(items[: len(items) // 2], *rest)
            raise Refusal("The server stops here.")
        in_batches(items, *rest)

    pack = gm.get("packs/export/").content
    whole, cut = (Writer(Stored("nightbeasts").campaign, 1) for _ in range(2))
    add(whole, pack)
    monkeypatch.setattr(packing, "in_batches", stopping)
    assert "stops here" in add(cut, pack) and world(cut) != world(whole)
    add(cut, pack)
    assert world(cut) == world(whole)


def test_finishing_a_pack_gives_no_open_page_the_ties_of_its_hidden_namesake(gm, monkeypatch):
    def stop(*pages):
        raise Refusal("The server stops here.")

    sals = [
        {"kind": "person", "name": "Sal", "hidden": hidden, "ties": [{"label": label, "to": "Fine"}]}
        for hidden, label in ((True, "informs"), (False, "pays"))
    ]
    pack = PACK | {"pages": [*PACK["pages"], *sals]}
    with monkeypatch.context() as patch:
        patch.setattr(packing, "_connect", stop)
        assert "stops here" in add(gm, pack)
    add(gm, pack)
    assert set(PageTie.objects.values_list("page__hidden", "label")) == {(True, "informs"), (False, "pays")}
    assert [page.versions.count() for page in gm.campaign.pages.filter(name="Sal")] == [1, 1]


@pytest.mark.parametrize(
    ("pack", "cause"),
    [
        (b"", "not a Small Hours pack"),
        ({"format": "smallhours-campaign", "version": 3, "entries": []}, "not a Small Hours pack"),
        (json.dumps(PACK).encode("utf-16"), "not UTF-8"),
        (json.dumps(PACK).encode()[:-5], "damaged"),
        (b'{"format":"smallhours-pack","tables":' + b"[" * 100_000, "damaged"),
        (PACK | {"version": 2, "maps": []}, "Upgrade Small Hours"),
        (PACK | {"pages": [{"kind": "note", "name": "\u200b"}]}, "no name"),
        (PACK | {"pages": [{"kind": "note", "name": "A", "text": "a" * 2_000_000}]}, "1,000,000 characters"),
        (PACK | {"pages": [{"kind": "note", "name": "A"}] * 10_001}, "at most 10,000 pages"),
        (PACK | {"tables": {"a": {"lines": [7]}}}, "tables cannot be read"),
        (
            PACK
            | {
                "pages": [{"kind": "note", "name": "A", "picture": "a"}],
                "pictures": [{"owner": "a", "data": "PHN2Zz4="}],
            },
            "cannot be used",
        ),
    ],
    ids=range(11),
)
def test_a_bad_pack_is_refused_with_its_cause(gm, pack, cause):
    assert cause in add(gm, pack)
    assert not gm.campaign.pages.exists()


@pytest.mark.parametrize("game", GAMES)
def test_a_table_can_begin_with_its_games_starter(game):
    starter = pack_file.starter(game)
    named = {lookup(page.name) for page in starter.pages}
    for page in starter.pages:
        assert {*mentions.names_in(page.text + page.secret), *(lookup(tie.to) for tie in page.ties)} <= named
    Client().post("/", {"game": game, "name": "Gail", "starter": "on"})
    campaign = Campaign.objects.get()
    assert campaign.pages.count() == len(starter.pages)
    assert campaign.pages.filter(kind="scene", hidden=True).count() == 3
    assert starter.premise in words(Client().get(f"/join/{campaign.invite}/").content.decode())


@pytest.mark.parametrize("fixture", [path for path in fixtures() if "-0.2." in path.name], ids=lambda path: path.name)
def test_a_stored_campaigns_npcs_and_threads_arrive_whole_and_stay_the_tables(fixture):
    events = [event for entry in json.loads(fixture.read_bytes())["entries"] for event in entry["events"]]
    campaign = imported(fixture.read_bytes())
    table, ann = load.latest(campaign.pk, campaign.rules).table, Writer(campaign, 2)
    notes = {event["name"]: event["note"] for event in events if event["event"] == "person_noted"}
    assert notes and table.threads
    for person in table.people.values():
        page = campaign.pages.get(origins__name=person.name)
        assert (page.text, page.hidden, page.locked) == (notes.get(person.name, ""), False, False)
        assert page.origins.get().figures.splitlines() == list(person.links)
    for number, thread in table.threads.items():
        page = campaign.pages.get(origins__key=f"thread:{number}")
        assert (page.text or page.name, page.progress, page.hidden) == (thread.text, thread.progress, False)
    assert ann.edit(page, text="Still ours").status_code == 302


def test_a_hidden_pages_detailed_picture_travels_in_a_pack_and_stays_hidden(gm):
    chart = gm.make("Chart", "handout", hidden="on")
    gm.post(f"{chart.key}/picture/", picture=SimpleUploadedFile("a.png", photos.noise(1200, 1200)))
    campaign = Stored("nightcrawl").campaign
    host, player = Writer(campaign, 1), Writer(campaign, 2)
    add(host, gm.get("packs/export/").content)
    path = f"{campaign.pages.get().key}/picture/large.webp"
    assert len(host.get(path).content) > 300_000 and player.get(path).status_code == 404
