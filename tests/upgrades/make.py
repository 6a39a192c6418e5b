"""Stores what a release's users would have: a backup, a Postgres dump, and their cookies and links.

In a checkout of that release, run `PYTHONPATH=. python /path/to/this/make.py FOLDER`. Never make a folder again.
"""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from tests.bench.photographs import photograph
from tests.support.seat import Seat, field_value, press_first_buttons, settle
from tests.support.server import Server
from tests.support.services import Postgres, Redis, postgres_program

SECRET_KEY = "only-for-the-upgrade-tests-0123456789-abcdefghijklmnopqrstuvwxyz"
PASSWORD = "a long night ahead"


def play(server, game):
    """Stops in the middle of the second night or a later one, past the first snapshot."""
    gail = Seat.start(server.url, "Gail", game)
    seats = [gail, ann, zoe] = [gail, Seat.join(gail.invite, "Ann"), Seat.join(gail.invite, "Zoë")]
    press_first_buttons(seats, 30)
    undo(gail)
    ann.say("Is Zoë at the door?")
    ann.say("/w Zoë xylophone")
    zoe.play("set_boundary", text="spiders", veil=False)
    ann.post(f"{ann.path}world/new/", kind="note", name="Zeppelin", text="A glove\non the quay").raise_for_status()
    ferry = ann.post(f"{ann.path}world/new/", kind="place", name="Ferry").url.path
    plans = {"kind": "note", "name": "Plans", "text": "The mayor did it, on the @Ferry", "hidden": "on"}
    gail.post(f"{gail.path}world/new/", **plans).raise_for_status()
    ann.say("/narrate The @Ferry is late.")
    ann.play("edit_words", seq=ann.page.seq, event=0, field="text", text="The @Ferry is early.")
    portrait = gail.post(f"{gail.path}history/characters/1/picture/", files={"picture": ("me.jpg", photograph())})
    portrait.raise_for_status()
    zoe.play("draw_free_card", to_hand=True)
    while gail.page.seq < 105 or gail.get(f"{gail.path}history/nights/2/").is_error:
        press_first_buttons(seats, 1)
    press_first_buttons(seats, 12)
    condition = next(move for move in gail.open_drawer("corrections") if move.get("key") == "conditions")
    gail.play(condition, item="burned, badly")
    press_first_buttons(seats, 2)
    undo(gail)
    settle(*seats)
    ann.post("/account/", username=f"ann-{game}", password=PASSWORD).raise_for_status()
    stored = {
        "table": gail.path,
        "seq": gail.page.seq,
        "burned": condition["character"],
        "ferry": ferry,
        "invite": urlsplit(gail.invite).path,
        "shared": urlsplit(field_value(gail.post(f"{gail.path}share/").text, "shared")).path,
        "seat_link": re.search(r"/seat/\w+/", zoe.get(f"{zoe.path}my-seat/").text)[0],
        "cookies": [{cookie.name: cookie.value for cookie in seat.http.cookies.jar} for seat in seats],
        "first_moves": [[move["move"] for move in seat.page.moves()[:1]] for seat in seats],
    }
    for seat in seats:
        seat.close()
    return stored


def undo(gm):
    gm.play(next(move for slot in gm.page.slots for move in gm.page.moves(slot) if move["move"] == "undo"))


def populate(server):
    return {game: play(server, game) for game in ("nightcrawl", "nightbeasts")}


def main(folder):
    stored, env = {"secret_key": SECRET_KEY, "password": PASSWORD}, {"SECRET_KEY": SECRET_KEY}
    with tempfile.TemporaryDirectory() as scratch:
        with Server(scratch, env=env, seed=1) as server:
            stored["sqlite"] = populate(server)
            server.run("backup", folder / "backup.zip").check_returncode()
        with Redis() as redis, Postgres() as postgres:
            env |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
            with Server(scratch, env=env, seed=2) as server:
                stored["postgres"] = populate(server)
            dump = subprocess.check_output([postgres_program("pg_dump"), "--no-owner", env["DATABASE_URL"]])
    # Older versions of psql and Postgres do not know these lines.
    dump = re.sub(rb"(?m)^(\\(un)?restrict |SET transaction_timeout).*\n", b"", dump)
    (folder / "postgres.sql.gz").write_bytes(gzip.compress(dump, mtime=0))
    (folder / "stored.json").write_text(json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
