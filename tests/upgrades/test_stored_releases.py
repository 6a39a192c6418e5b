"""Databases, backups and cookies as a release left them. If one fails to open, fix the code and never the files."""

import gzip
import json
import re
import sqlite3
import subprocess
import zipfile
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg
import pytest
from django.utils.crypto import salted_hmac

from tests.support.page import text_of
from tests.support.seat import Seat, press_first_buttons
from tests.support.server import Server, smallhours
from tests.support.services import postgres_program

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/stored.json"))
# The stored sessions would lapse 400 days after they were made.
KEEP_SESSIONS = "UPDATE django_session SET expire_date = '2999-01-01 00:00:00'"

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@pytest.fixture
def stored(release):
    return json.loads((release / "stored.json").read_text())


@pytest.fixture
def data_dir(tmp_path, static_cache):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "static").symlink_to(static_cache)
    return (tmp_path / "data").resolve()


def keep_sessions(database):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(KEEP_SESSIONS)


def cookie_name(database, stored):
    """What that release would have called its cookie, had its database been this one."""
    return (
        f"smallhours_session_{salted_hmac('smallhours_session', str(database), stored['secret_key']).hexdigest()[:8]}"
    )


def test_a_sqlite_database_is_upgraded_where_it_lies(release, stored, data_dir):
    with zipfile.ZipFile(release / "backup.zip") as backup:  # A backup holds the data directory's own two files.
        backup.extractall(data_dir)
    keep_sessions(database := data_dir / "smallhours.sqlite3")
    with Server(data_dir.parent, seed=0) as server:
        opens_whole_and_plays_on(server, stored, "sqlite", cookie_name(database, stored))


def test_a_backup_is_restored_somewhere_else(release, stored, data_dir):
    smallhours("restore", release / "backup.zip", "--data-dir", data_dir).check_returncode()
    keep_sessions(data_dir / "smallhours.sqlite3")
    with Server(data_dir.parent, seed=0) as server:
        opens_whole_and_plays_on(server, stored, "sqlite")


def test_a_postgres_database_is_upgraded(release, stored, postgres, start_on_postgres):
    url, dump = postgres.new_database(), gzip.decompress((release / "postgres.sql.gz").read_bytes())
    subprocess.run([postgres_program("psql"), "-Xq", "-v", "ON_ERROR_STOP=1", url], input=dump, check=True)
    with psycopg.connect(url) as connection:
        connection.execute(KEEP_SESSIONS)
    server = start_on_postgres(env={"DATABASE_URL": url, "SECRET_KEY": stored["secret_key"]}, seed=0)
    opens_whole_and_plays_on(server, stored, "postgres", cookie_name(url.rpartition("/")[2], stored))


def opens_whole_and_plays_on(server, stored, set_up, session_cookie=None):
    with ExitStack() as browsers:

        def browser(cookies=()):
            seat = browsers.enter_context(closing(Seat(server.url)))
            for name, value in dict(cookies).items():
                seat.http.cookies.set(name if "session" not in name else session_cookie or name, value, "127.0.0.1")
            return seat

        for game, table in stored[set_up].items():
            seats = [seat.sit(seat.get(table["table"])) for seat in map(browser, table["cookies"])]
            table_is_as_it_was_left(table, *seats)
            history_is_whole(table, *seats)
            if "ferry" in table:  # Release 0.2 had no mentions, edits or pictures.
                mentions_edits_and_pictures_are_kept(table, *seats)
            shared_link_shows_the_story_alone(table, browser())
            assert table["table"] in browser().post("/login/", username=f"ann-{game}", password=stored["password"]).text
            assert browser().post(table["seat_link"]).url.path == table["table"]
            play_on(table, seats)
            browsers.enter_context(closing(Seat.join(server.url + table["invite"], "Noor")))
    assert "Traceback" not in server.log


def table_is_as_it_was_left(table, gail, ann, zoe):
    assert [seat.page.seq for seat in (gail, ann, zoe)] == [table["seq"]] * 3
    for seat, first in zip((gail, ann, zoe), table["first_moves"], strict=True):
        open_now = [move["move"] for move in seat.page.moves()]  # a release may suggest them in another order
        assert first[0] in open_now if first else not open_now
    zoe.open_drawer("safety")
    assert "spiders" in zoe.page.html("drawer")
    for words, readers in {"The mayor did it": [gail], "on the quay": [gail, ann, zoe]}.items():
        for seat in (gail, ann, zoe):
            assert (words in seat.get(f"{table['table']}world/?kind=note").text) == (seat in readers)


def found(seat, history, words):
    return len(re.findall(r'<li id="e\d+"', seat.get(f"{history}log/", params={"q": words}).raise_for_status().text))


def history_is_whole(table, gail, ann, zoe):
    history = f"{table['table']}history/"
    assert found(gail, history, "zoe door?") == 1
    assert found(gail, history, "undid") == 2
    assert [found(seat, history, "xylophone") for seat in (gail, ann, zoe)] == [0, 1, 1]
    for page in ("", "web/", "nights/1/", "nights/1.md", "nights/2/", "characters/1/", "characters/2/sheet/"):
        assert ann.get(history + page).status_code == 200, page
    assert "burned, badly" in ann.get(f"{history}characters/{table['burned']}/sheet/").text.lower()
    # The change to the sheet is one condition, and not "burned" and "badly".
    changes = re.findall(r'<p class="changes">.*?</p>', ann.get(f"{history}log/?q=burned+badly").text, re.S)
    assert any("burned, badly" in text_of(change).lower() for change in changes), changes


def mentions_edits_and_pictures_are_kept(table, gail, ann, _):
    for seat in (gail, ann):
        mentioned = text_of(seat.get(f"{table['ferry']}mentioned/").text)
        assert "is early" in mentioned and "is late" not in mentioned
        assert ("Plans" in mentioned) == (seat is gail)
    assert ann.get(f"{table['table']}history/characters/1/small.webp").content.startswith(b"RIFF")


def shared_link_shows_the_story_alone(table, stranger):
    assert found(stranger, table["shared"], "night")
    assert [
        words for words in ("zoe door", "xylophone", "spiders", "zeppelin") if found(stranger, table["shared"], words)
    ] == []


def play_on(table, seats):
    gail, ann, _ = seats
    gail.play(next(move for slot in gail.page.slots for move in gail.page.moves(slot) if move["move"] == "undo"))
    press_first_buttons(seats, 25)
    assert ann.page.seq == table["seq"] + 26
    assert ann.page.table == ann.load().table
    assert (
        "The campaign is imported"
        in gail.post("/import/", files={"file": gail.get(f"{gail.path}export/").content}).text
    )
