"""Portraits on real servers."""

from rules.core.text import one_line
from tests.support.seat import Seat
from tests.tables.photos import BLUE, looks, noise, plain


def with_portrait(seat, file):
    seat.play(seat.page.moves()[0])
    page = f"{seat.path}history/characters/1/"
    return page, seat.post(f"{page}picture/", files={"picture": ("me.png", file)})


def test_a_portrait_uploaded_on_one_host_is_served_by_another(start_on_postgres, seat_at):
    one = start_on_postgres(env={"SECRET_KEY": "shared by both hosts"})
    other = start_on_postgres(env={name: one.env[name] for name in ("DATABASE_URL", "SECRET_KEY")})
    assert one.data_dir != other.data_dir
    gail, ann = seat_at(one.url, "Gail", "Ann")
    ben = Seat.join(gail.invite, "Ben", other.url)
    page, _ = with_portrait(ann, plain(BLUE))
    assert looks(ben.get(f"{page}small.webp").content, BLUE)
    ben.until(lambda: "small.webp" in ben.page.html("faces"))
    ben.close()


def test_a_backup_and_an_export_hold_portraits_and_profiles(start_embedded, seat_at, tmp_path):
    server = start_embedded()
    gail, ann = seat_at(server.url, "Gail", "Ann")
    page, _ = with_portrait(ann, plain(BLUE))
    ann.post(f"{page}profile/", pronouns="xe/xem", backstory="Raised by owls.")
    ann.post(f"{page}notes/", notes="I sold the tape.")
    ann.post(f"{page}notes/", notes="I sold the tape twice.", notes_base="I sold the tape.")
    file = gail.get(f"{gail.path}export/").content
    assert b"sold the tape" not in file
    server.run("backup", tmp_path / "night.zip")
    ann.post(f"{page}picture/", files={"picture": ("me.png", plain())})
    server.stop()
    assert server.run("restore", tmp_path / "night.zip").returncode == 0
    server.start()
    assert looks(ann.get(f"{page}large.webp").content, BLUE) and "tape twice" in ann.get(page).text
    imported = gail.post("/import/", files={"file": ("night.json", file)}).url.path.removesuffix("manage/")
    copy = gail.get(f"{imported}history/characters/1/").text
    assert imported != gail.path and "xe/xem" in copy and "Raised by owls." in copy
    assert looks(gail.get(f"{imported}history/characters/1/large.webp").content, BLUE)


def test_an_upload_may_be_larger_than_a_form_up_to_its_own_limit(server, seat_at):
    _, ann = seat_at(server.url, "Gail", "Ann")
    page, answer = with_portrait(ann, noise(1000, 1000))
    assert "medium.webp" in answer.text
    answer = ann.post(f"{page}picture/", files={"picture": ("me.png", bytes(25_020_000))})
    assert answer.status_code == 413 and "25 MB" in one_line(answer.text)
