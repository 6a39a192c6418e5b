"""A mention keeps its page, whatever becomes of the name that it was written with."""

import json
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from rules.shared.writing.people import PersonMet
from rules.shared.writing.talk import Say
from rules.shared.writing.threads import ThreadOpened
from tests.tables.readers import play_until
from tests.tables.writers import happen


def leads_to(reader, name):
    return reader.get("names/", name=name).json()[name]["address"].split("/")[-2]


def add_pack(gm, *pages, **fields):
    pack = json.dumps({"format": "smallhours-pack", "version": 1, "pages": pages}).encode()
    gm.post("packs/add/", pack=SimpleUploadedFile("pack.json", pack), **fields)


def test_the_later_of_two_renames_is_told_of_the_earlier(gm, ann):
    page = gm.make("Sal", shared="on")
    gm.edit(page, name="Salomé")
    assert "renamed this page “Salomé”" in ann.text(ann.edit(page, name="Old Sal").url)
    assert "renamed" not in ann.text(ann.edit(page, name="Old Sal").url) + gm.text(gm.edit(page, text="A fence").url)
    assert leads_to(ann, "Salomé") == page.key


def test_a_stale_form_leaves_alone_the_settings_that_it_did_not_change(gm, ann):
    page = ann.make("Pier", shared="on")
    ann.post(f"{page.key}/edit/", name="Pier", name_base="Pier", kind="place", kind_base="person", shared_base="on")
    gm.edit(page, text="Burnt", kind="person", kind_base="person", shared_base="on")
    page.refresh_from_db()
    assert (page.text, page.kind, page.locked) == ("Burnt", "place", True)


def test_a_new_page_that_is_sent_twice_is_made_once(gm):
    assert gm.make("Sal", text="A fence", secret="Talks") == gm.make("Sal", text="A fence", secret="Talks")
    assert "already a page" in gm.post("new/", name="Sal", text="A fence", secret="More").content.decode()


@pytest.mark.parametrize(
    "takes",
    [
        lambda stored, gm, ann: happen(stored, PersonMet("The pier")),
        lambda stored, gm, ann: happen(stored, ThreadOpened("The pier", "twist", 1, number=1)),
        lambda stored, gm, ann: add_pack(gm, {"kind": "note", "name": "The pier", "hidden": False}),
        lambda stored, gm, ann: add_pack(gm, {"kind": "note", "name": "B", "hidden": False, "formerly": ["The pier"]}),
    ],
    ids=["a person", "a thread", "a pack's page", "a pack's former name"],
)
def test_whatever_takes_a_former_name_does_not_take_its_mentions(stored, gm, ann, takes):
    pier = gm.make("The pier", "place")
    gm.edit(pier, name="Pier Nine")
    takes(stored, gm, ann)
    assert leads_to(gm, "The pier") == leads_to(ann, "The pier") == pier.key


def test_pages_keep_their_mentions_when_a_name_is_dropped_and_used_again(gm, ann):
    first, bar = gm.make("The stranger"), gm.make("Bar", text="@[The stranger] sings", secret="@[the stranger] pays")
    gm.edit(first, name="Tomas")
    gm.do(first, "drop-name The stranger")
    gm.make("The stranger")
    assert "Tomas sings" in ann.page(bar) and "Tomas pays" in gm.page(bar)


def test_a_gms_notes_keep_their_page_when_a_player_uses_its_secret_former_name(gm, ann):
    orlok, bar = gm.make("Orlok", hidden="on"), gm.make("Bar", text="@Orlok sings", secret="@Orlok pays")
    gm.edit(orlok, name="The Count")
    ann.make("Orlok")
    assert "The Count pays" in gm.page(bar) and "Orlok sings" in ann.page(bar)


def test_a_renamed_namesake_leaves_the_name_to_the_other(stored, gm, ann):
    pier = gm.make("The pier", "place")
    happen(stored, PersonMet("The pier"))
    gm.edit(stored.campaign.pages.get(kind="person"), name="The pier’s keeper")
    assert leads_to(ann, "The pier") == pier.key


def test_excerpts_and_downloads_use_present_names_but_no_hidden_one(stored, gm, ann):
    play_until(stored, 1)
    sal, orlok = gm.make("Sal"), gm.make("Orlok", hidden="on")
    gm.make("Bar", text="@Sal fears @Orlok")
    stored.move(2, Say("/narrate @Sal fears @Orlok."))
    gm.edit(sal, name="Salomé"), gm.edit(orlok, name="The Count")
    for path in ("", f"{sal.key}/mentioned/", f"{ann.history}nights/1.md", f"{ann.history}nights/1/"):
        assert "Salomé fears" in ann.text(path) and "Count" not in ann.text(path), path
    assert "Count" not in gm.text(f"{gm.history}nights/1.md")


def test_merging_a_hidden_page_tells_the_table_nothing_of_who_it_was(stored, gm, ann):
    happen(stored, PersonMet("Nadia", "Benny's sister"))
    nadia, voice = stored.campaign.pages.get(), gm.make("The voice")
    scene = gm.make("Supper", "scene", text="@Nadia waves.", hidden="on")
    gm.do(nadia, "hide"), gm.do(nadia, "merge", other="The voice"), gm.do(scene, "start")
    assert "sister" not in ann.page(voice) + ann.page(voice, "mentioned/")
    assert "@Nadia waves." in ann.page(scene)


def test_a_packs_tie_to_a_secret_does_not_show_on_a_namesake(gm, ann):
    gm.make("Tomas")
    ties = [{"label": "killed", "to": "Tomas"}, {"label": "robbed", "to": "Kit"}]
    add_pack(
        gm,
        {"kind": "person", "name": "Anselm", "hidden": False, "ties": ties},
        *({"kind": "person", "name": name} for name in ("Tomas", "Kit")),
        {"kind": "person", "name": "Kit", "hidden": False},
    )
    anselm = gm.campaign.pages.get(name="Anselm")
    assert [[label in each.page(anselm) for label in ("killed", "robbed")] for each in (gm, ann)] == [
        [True, True],
        [False, False],
    ]


def test_a_pack_from_a_played_campaign_spoils_nothing_unless_asked(gm, ann):
    assert 'name="hidden" checked' in gm.html("packs/")
    add_pack(gm, {"kind": "person", "name": "The killer", "hidden": False}, hidden="on")
    assert "The killer" in gm.text() and "killer" not in ann.text()


def test_backlinks_read_only_the_pages_that_are_marked_and_an_upgrade_marks_them(gm, stored):
    page = gm.make("Sal")
    gm.make("The quay", text="Where @sal fishes.")
    gm.make("The plot", secret="@[Sál] did it.")
    stored.campaign.pages.update(mentions="")
    assert "Mentioned on" not in gm.page(page, "mentioned/")
    import_module("tables.world.migrations.0002_mentions").mark_mentions(apps, None)
    assert all(name in gm.page(page, "mentioned/") for name in ("The quay", "The plot"))
