import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import psycopg

from tests.support.processes import ROOT
from tests.support.seat import Seat
from tests.support.server import clean_environment

LONG_AGO = "'2001-01-01 00:00:00'"


def slug(seat):
    return seat.path.split("/")[2]


def execute(server, sql):
    url = server.env.get("DATABASE_URL")
    with closing(psycopg.connect(url) if url else sqlite3.connect(server.data_dir / "smallhours.sqlite3")) as database:
        cursor = database.execute(sql)
        rows = cursor.fetchall() if cursor.description else None
        database.commit()
        return rows


def age(server, seat, entries="seq > 0"):
    campaign = f"(SELECT id FROM campaigns_campaign WHERE slug = '{slug(seat)}')"
    execute(server, f"UPDATE campaigns_campaign SET created = {LONG_AGO} WHERE id = {campaign}")
    execute(server, f"UPDATE play_entry SET at = {LONG_AGO} WHERE campaign_id = {campaign} AND {entries}")


def test_a_gm_who_lost_their_seat_gets_it_back_while_people_play(server, sit, refusal):
    gm = sit(server, "Gail")
    player = sit(server, "Ben", at=gm)
    assert re.search(f"{slug(gm)} .* 0.1 MB  nightcrawl +Gail", server.run("tables").stdout)
    assert "no table" in refusal(server.run("restore-seat", "nowhere"))
    assert "Gail, Ben" in refusal(server.run("restore-seat", slug(gm), "--seat", "Cy"))

    printed = server.run("restore-seat", server.url + gm.path).stdout
    with closing(Seat(server.url)) as new_laptop:
        new_laptop.sit(new_laptop.post(re.search(r"/seat/\w+/", printed)[0])).say("I am back")
        assert new_laptop.get(f"{gm.path}manage/").status_code == 200
        assert "I am back" in str(player.reach(new_laptop.page.seq).page.log)
    assert gm.closed_with() >= 4000
    assert gm.get(gm.path).status_code == 404
    assert "Send this to Ben" in server.run("restore-seat", slug(gm), "--seat", " BEN ").stdout


def test_only_allowed_accounts_start_tables_and_anyone_joins(start_server, sit, refusal):
    server = start_server(env={"SMALLHOURS_TABLE_STARTERS": "allowed"})
    with closing(Seat(server.url)) as ada:

        def start():
            return ada.post("/", game="nightcrawl", name="Ada")

        assert "no account" in refusal(server.run("allow", "ada"))
        ada.post("/account/", username="ada", password="a long night's drive")
        assert start().url.path == "/"
        assert server.run("allow", "ADA").stdout == "Allowed to start tables: ada.\n"
        sit(server, "Ben", at=ada.sit(start())).say("no account needed")
        assert server.run("allow", "ada", "--revoke").stdout == "Allowed to start tables: nobody.\n"
        assert start().url.path == "/"
        ada.say("my table stays")


def test_prune_asks_and_then_deletes_only_what_is_abandoned(start_server, sit):
    server = start_server()
    abandoned, long_running, archived = (sit(server, name) for name in ("Abe", "Lon", "Arch"))
    long_running.say("still here")
    age(server, abandoned)
    age(server, long_running, f"seq < {long_running.page.seq}")
    age(server, archived)
    execute(server, f"UPDATE campaigns_campaign SET archived = TRUE WHERE slug = '{slug(archived)}'")
    execute(server, f"UPDATE accounts_user SET last_login = {LONG_AGO}")

    def statuses():
        return [seat.get(seat.path).status_code for seat in (abandoned, long_running, archived)]

    asked = server.run("prune", answer="n\n")
    assert slug(abandoned) in asked.stdout and "Delete 1 table for good?" in asked.stdout
    assert statuses() == [200, 200, 200]
    assert "Deleted 1 table" in server.run("prune", answer="y\n").stdout
    assert statuses() == [404, 200, 200]
    assert execute(server, "SELECT name FROM accounts_user ORDER BY name") == [("Arch",), ("Lon",)]
    assert len(list(server.data_dir.glob("backups/*before-prune.zip"))) == (0 if "DATABASE_URL" in server.env else 1)


def test_a_command_closes_its_postgres_pool_as_it_ends(start_on_postgres):
    """Exit handlers run last first, so this one sees what Small Hours's own have left."""
    script = (
        "import atexit, threading; from config.cli import main;"
        "atexit.register(lambda: print('left:', [one.name for one in threading.enumerate() if 'pool' in one.name]));"
        "main()"
    )
    server = start_on_postgres()
    command = [sys.executable, "-c", script, "tables", "--data-dir", server.data_dir]
    done = subprocess.run(command, cwd=ROOT, env=clean_environment() | server.env, capture_output=True, text=True)
    assert done.stdout.endswith("left: []\n") and not done.stderr
