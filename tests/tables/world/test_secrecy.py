"""Whatever a GM does in secret, every byte that anyone else can fetch stays the same."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile

from rules.core.table import Role
from rules.shared.writing.people import PersonMet
from rules.shared.writing.talk import Say
from tables.lobby import seats
from tests.tables import photos
from tests.tables.readers import Reader, every_page, play_until
from tests.tables.writers import Writer, happen

GUESSED = "0123456789ab"  # the hidden page's key, as if a player had come by it
_TOKEN = re.compile(rb'(csrfmiddlewaretoken" value="|"token": ")\w+')
PARTS = ("", "edit/", "mentioned/", "versions/", "versions/?back=1", "picture/small.webp")


def everything(reader, stored, keys):
    """Pages, lists, counts, search, suggestions, backlinks, pictures, the table, recaps, the book and the web."""
    history = getattr(reader, "history", reader.home)
    paths = [history + page for page in (*every_page(stored.campaign), "book/", "log/?q=orlok")]
    if isinstance(reader, Writer):
        paths += [reader.table, "", "?kind=person", "?kind=scene", "?q=orlok", "?q=quagmire", "on-table/", "screen/"]
        paths += ["names/?q=", "names/?q=orl", "names/?q=Orlok", "names/?name=Orlok&name=The+Count&name=Sal"]
        paths += [f"{reader.table}earlier/?up_to={stored.campaign.entries.count()}"]
        paths += [f"{key}/{part}" for key in keys for part in PARTS]
    responses = {path: reader.get(path) for path in paths}
    return {path: (each.status_code, _TOKEN.sub(b"", each.content)) for path, each in responses.items()}


def test_nothing_hidden_changes_a_byte_for_a_player_a_spectator_or_the_read_only_link(stored, gm, ann):
    play_until(stored, 2)
    watcher = Writer(stored.campaign, seats.take(stored.campaign, "Wes", Role.SPECTATOR).number)
    sal, bar = gm.make("Sal", text="Fears @[Orlok]", shared="on"), gm.make("The bar", "place")
    gm.do(sal, "tie", other="The bar", label="drinks at")
    stored.move(1, Say("/narrate @[Sal] whispers of @[Orlok]."))
    happen(stored, PersonMet("Odile"))
    met = stored.campaign.pages.get(name="Odile")
    readers, keys = (ann, watcher, Reader(stored.campaign)), (sal.key, bar.key, met.key, GUESSED)
    before, entries = [everything(reader, stored, keys) for reader in readers], stored.campaign.entries.count()
    assert sum(status == 200 for status, _ in before[0].values()) > 30

    orlok = gm.make("Orlok", text="Hunts @[Sal] at @[The bar]", secret="quagmire", hidden="on")
    stored.campaign.pages.filter(pk=orlok.pk).update(key=GUESSED)
    orlok.refresh_from_db()
    gm.post(f"{GUESSED}/picture/", picture=SimpleUploadedFile("a.png", photos.plain()))
    gm.edit(orlok, name="The Count")
    gm.edit(met, secret="quagmire")
    gm.edit(sal, secret="quagmire, at @[The bar], for @[The Count]")
    clock, _ = gm.make("Doom", "clock", hidden="on"), gm.make("Ambush", "scene", text="@[Sal] dies", hidden="on")
    spare = gm.make("Spare", secret="more", hidden="on")
    assert not any(
        (
            gm.do(orlok, "tie", other="Sal", label="hunts"),
            gm.do(sal, "tie", other="The bar", label="robbed", secret="on"),
            gm.do(clock, "fill 3"),
            gm.do(spare, "merge", other="The bar"),
            gm.do(gm.make("Mistake", hidden="on"), "delete"),
        )
    )
    assert gm.get(f"{GUESSED}/picture/small.webp").status_code == 200

    assert stored.campaign.entries.count() == entries  # so no socket is sent anything
    for reader, was in zip(readers, before, strict=True):
        for path, response in everything(reader, stored, keys).items():
            assert response == was[path], path
    assert (ann.do(orlok, "reveal"), ann.do(sal, "tie", other="The Count")) == (404, ann.do(sal, "tie", other="Nobody"))
    assert ann.make("The Count") != orlok

    gm.do(ann.campaign.pages.get(author=2), "delete")
    gm.do(orlok, "reveal")
    assert "Hunts Sal" in ann.page(orlok) and "Orlok" not in ann.page(orlok) + ann.page(orlok, "versions/", back=1)


def test_a_gm_can_view_the_world_as_a_player_does(gm):
    sal, orlok = gm.make("Sal", text="A fence", secret="quagmire"), gm.make("Orlok", hidden="on")
    seen = gm.text(**{"as": "player"}) + gm.page(sal, **{"as": "player"})
    assert "A fence" in seen and "quagmire" not in seen and "Orlok" not in seen
    assert f"{sal.key}/?as=player" in gm.html(**{"as": "player"})
    assert gm.get(f"{orlok.key}/", **{"as": "player"}).status_code == 404


def test_backlinks_show_a_whisper_only_to_those_who_heard_it(stored, gm, ann, ben):
    sal = gm.make("Sal")
    stored.move(2, Say("/w Ben: @[Sal] has the xylophone"))
    assert ["xylophone" in each.page(sal, "mentioned/") for each in (gm, ann, ben)] == [False, True, True]
