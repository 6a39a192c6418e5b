"""A page's picture is limited, and erased, as a portrait is."""

from secrets import token_hex

from django.core.files.uploadedfile import SimpleUploadedFile

from tables.limits.quotas import Quota
from tests.tables import photos


def test_page_pictures_count_against_an_address_s_limit(gm, monkeypatch, settings):
    settings.LIMIT_SCALE = 1
    monkeypatch.setattr("tables.limits.quotas.PICTURES", Quota(token_hex(8), 1, 60))
    first, second = gm.make("Sal"), gm.make("Kit")
    for page in (first, second):
        gm.post(f"{page.key}/picture/", picture=SimpleUploadedFile("a.png", photos.plain()))
    assert "There have been too many" in gm.page(second)
    assert [page.name for page in gm.campaign.pages.exclude(picture="")] == ["Sal"]


def test_a_removed_page_picture_leaves_the_database_s_files(start_embedded, seat_at):
    server = start_embedded()
    (gail,) = seat_at(server.url)
    page = gail.post(f"{gail.path}world/new/", name="Sal", kind="person").url.path
    gail.post(f"{page}picture/", files={"picture": ("a.png", photos.noise(96, 96))})
    sample = gail.get(f"{page}picture/small.webp").content[100:132]

    def on_disk():
        return any(sample in file.read_bytes() for file in server.data_dir.glob("*.sqlite3*"))

    assert on_disk()
    gail.post(f"{page}picture/", remove="1")
    assert not on_disk()
