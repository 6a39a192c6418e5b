"""Writing pages: who may, what is kept, and how mentions find them."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from rules.core.text import DOCUMENT_LIMIT
from rules.shared.seating.campaign import ArchiveCampaign
from rules.shared.writing.talk import Say
from tables.pictures.models import Picture
from tables.prose import as_html, as_text
from tables.world.editing import ROW_SIZE
from tables.world.models import PageVersion
from tests.tables import photos
from tests.tables.readers import exported, words


def fresh(page):
    return type(page).objects.get(pk=page.pk)


def test_a_gms_form_starts_hidden_and_says_who_reads_each_part(gm, ann):
    assert 'name="hidden" checked' in gm.html("new/")
    assert "Players never read this" in gm.text("new/")
    assert "Everyone at the table reads this." in ann.text("new/")
    page = ann.make("Sal", secret="planted", hidden="on")
    assert (page.hidden, page.secret) == (False, "")


def test_only_its_author_or_a_gm_deletes_a_page_or_edits_a_locked_one(gm, ann, ben):
    locked, shared = ann.make("Diary", text="Mine"), ann.make("Clues", shared="on")
    assert "What I typed" in words(ben.edit(locked, text="What I typed").content.decode())
    ben.edit(shared, text="A glove", shared="")
    assert (fresh(locked).text, fresh(shared).text, fresh(shared).locked) == ("Mine", "A glove", False)
    assert [ben.do(shared, action) for action in ("delete", "hide", "show", "merge")] == [403] * 4
    assert (ann.do(shared, "delete"), gm.do(locked, "delete"), gm.campaign.pages.count()) == ("", "", 0)


def test_two_edits_lose_no_line_and_a_players_leaves_the_secret_alone(gm, ann):
    page = gm.make("Clues", text="A glove", secret="Odile’s", shared="on")
    gm.edit(page, name="Evidence", text="A key\r\nA glove", secret="Odile’s\r\nPlanted")
    ann.edit(page, text="A glove\r\nA ticket", secret="", secret_base="Odile’s")
    page = fresh(page)
    assert (page.name, page.text, page.secret) == ("Evidence", "A key\nA glove\nA ticket", "Odile’s\nPlanted")


@pytest.mark.parametrize("fields", [{"name": " "}, {"name": "n" * 121}, {"name": "SAL"}, {"secret": "s" * 20_001}])
def test_a_refused_page_comes_back_with_what_was_typed(gm, fields):
    gm.make("Sal")
    html = gm.post("new/", **{"name": "Kit", "text": "An hour’s work"} | fields).content.decode()
    assert 'role="alert">' in html and "An hour’s work</textarea>" in html
    assert gm.campaign.pages.count() == 1


def test_an_edit_outlasts_its_pages_deletion_and_the_campaigns_archiving(stored, gm, ann):
    page, other = gm.make("Clues", shared="on"), gm.make("Debts", shared="on")
    gm.do(page, "delete")
    assert "A ticket</textarea>" in ann.edit(page, text="A ticket").content.decode()
    stored.move(1, ArchiveCampaign(True))
    assert "Ten to Sal</textarea>" in ann.edit(other, text="Ten to Sal").content.decode()
    assert fresh(other).text == ""


def test_an_earlier_version_can_be_read_and_restored(gm, ann):
    page = gm.make("Clues", text="A glove", secret="first", shared="on")
    gm.edit(page, text="Nothing", secret="second")
    assert "A glove" in ann.page(page, "versions/", back=1)
    ann.do(page, f"restore {page.versions.earliest('pk').at.isoformat()}")
    assert (fresh(page).text, fresh(page).secret, page.versions.count()) == ("A glove", "second", 3)


def test_a_deleted_pages_words_and_picture_leave_the_database(gm):
    page = gm.make("Zeppelin", text="xylophone", secret="quagmire")
    gm.post(f"{page.key}/picture/", picture=SimpleUploadedFile("a.png", photos.plain()))
    gm.edit(fresh(page), name="Airship")
    assert photos.looks(gm.get(f"{page.key}/picture/medium.webp").content, photos.RED)
    gm.do(page, "show")
    gm.do(page, "delete")
    assert not any(word in exported(gm.campaign).lower() for word in (b"zeppelin", b"airship", b"xylo", b"quagmire"))
    assert not PageVersion.objects.exists() and not Picture.objects.exists()


def test_a_player_who_deletes_their_page_leaves_the_gms_part(gm, ann):
    page = ann.make("Sal", text="A fence")
    gm.edit(page, secret="An informer")
    ann.do(page, "delete")
    assert list(gm.campaign.pages.values_list("name", "text", "secret", "hidden")) == [("Sal", "", "An informer", True)]


def test_mentions_follow_a_rename_on_pages_in_history_and_at_the_table(stored, gm, ann):
    sal, bar = gm.make("Sal"), gm.make("The bar", "place", text="Ask **@sal**, not `@Sal` or sal@bar.org")
    stored.move(2, Say("/narrate I owe @[Sal] <b>ten</b>."))
    gm.edit(sal, name="Salomé <i>")
    link = f'<a class="mention" href="{ann.home}{sal.key}/">Salomé &lt;i&gt;</a>'
    assert f"<strong>{link}</strong>, not <code>@Sal</code> or sal@bar.org" in ann.html(f"{bar.key}/")
    assert f"I owe {link} &lt;b&gt;" in ann.html(f"{ann.history}log/")
    assert ann.get("names/", name="Sal").json()["Sal"]["name"] == "Salomé <i>"
    mentioned = ann.page(sal, "mentioned/")
    assert "Mentioned on The bar" in mentioned and "I owe Salomé <i> <b>ten</b>." in mentioned
    assert "former name" in gm.post("new/", name="sal").content.decode()


def test_a_mention_is_text_wherever_it_is_shown():
    assert as_text("@[Agnes Vell], @Kit and a@b.org") == "Agnes Vell, @Kit and a@b.org"
    assert "<script" not in as_html('@["><script>]')


def test_suggestions_match_however_a_name_is_typed(stored, gm, ann):
    stored.press(4)
    gm.make("Old Zoë [the elder]"), gm.make("Zoetrope", "place"), gm.make("Zoe’s killer", hidden="on")
    found = ann.get("names/", q="ZOE").json()
    assert ([each["name"] for each in found["found"]], found["new"]) == (["Zoetrope", "Old Zoë (the elder)"], "ZOE")
    beast = stored.campaign.characters.first().name
    assert ann.get("names/", q=beast).json()["found"][0]["kind"] == "character"


def test_merging_keeps_words_ties_and_mentions_and_what_was_hidden_stays_secret(gm, ann):
    voice, diner = gm.make("The voice", text="Hoarse"), gm.make("Diner", "place", text="@[Radio woman] eats here")
    twin, nadia = gm.make("Radio woman", text="Calm"), gm.make("Nadia", text="A dispatcher", hidden="on")
    gm.do(twin, "tie", other="diner", label="eats at"), gm.do(nadia, "tie", other="Diner", label="grew up in")
    assert "Reveal the other first" in gm.do(voice, "merge", other="Nadia")
    assert (gm.do(twin, "merge", other="The voice"), gm.do(nadia, "merge", other="The voice")) == ("", "")
    assert (fresh(voice).text, fresh(voice).secret) == ("Hoarse\n\nCalm", "A dispatcher")
    seen = ann.page(voice) + ann.page(diner) + ann.text(f"{ann.history}web/")
    assert "The voice eats here" in seen and "The voice eats at Diner" in ann.text(f"{ann.history}web/")
    assert "Nadia" not in seen and "grew up" not in seen
    assert voice.versions.filter(name="Nadia", public=False).exists()
    assert ann.get("names/", name="Nadia").json() == {}


def test_a_merge_moves_a_picture_or_is_refused_and_never_loses_one(gm):
    sal, kit, bare, spy = gm.make("Sal"), gm.make("Kit"), gm.make("Bare"), gm.make("Spy", hidden="on")
    for page in (sal, kit, spy):
        gm.post(f"{page.key}/picture/", picture=SimpleUploadedFile("a.png", photos.plain()))
    assert "would lose" in gm.do(sal, "merge", other="Kit") and "would lose" in gm.do(spy, "merge", other="Bare")
    assert gm.do(sal, "merge", other="Bare") == ""
    assert set(Picture.objects.values_list("owner", flat=True)) == {bare.owner, kit.owner, spy.owner}


def test_a_tie_can_be_removed(gm, ann):
    sal, kit = ann.make("Sal"), ann.make("Kit")
    ann.do(sal, "tie", other="Kit", label="owes money to")
    assert "Sal owes money to Kit" in gm.page(kit)
    ann.do(kit, f"untie {sal.key} {kit.key} 0 owes money to")
    assert "Sal" not in gm.page(kit)


def test_a_page_at_its_limits_opens_in_under_100_kb(gm):
    page = gm.make("Tome", text="word " * (DOCUMENT_LIMIT // 5), secret="word " * (DOCUMENT_LIMIT // 5))
    assert all(len(gm.get(f"{page.key}/{part}").content) < 100_000 for part in ("", "edit/"))


def test_a_tie_takes_room_once_and_gives_it_back(gm):
    def size():
        gm.campaign.refresh_from_db()
        return gm.campaign.log_size

    sal = gm.make("Sal")
    alone, kit, untied = size(), gm.make("Kit"), size()
    gm.do(sal, "tie", other="Kit", label="owes"), gm.do(sal, "tie", other="Kit", label="owes")
    assert size() == untied + ROW_SIZE
    gm.do(sal, f"untie {sal.key} {kit.key} 0 owes")
    assert size() == untied
    gm.do(sal, "tie", other="Kit", label="owes"), gm.do(kit, "delete")
    assert size() == alone
