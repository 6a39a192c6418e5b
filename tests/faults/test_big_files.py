"""Big files under a cap on memory, and imports that are killed."""

import json
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import chain, repeat

import pytest

from tests.support.processes import ROOT, wait_until
from tests.support.server import SMALLHOURS, clean_environment, smallhours

MB = 1_000_000
# What the program needs with an empty file is about a third of this.
ALLOWANCE = 200 * MB
HEADER = (
    '{"format":"smallhours-campaign","version":3,"game":"nightcrawl",'
    '"created":"2027-01-02T20:00:00Z","invitation_open":true,'
)
START = [{"event": "campaign_named", "name": "Big"}, {"event": "seat_taken", "seat": 1, "name": "G", "role": "gm"}]


def filled(opening, piece, closing, megabytes):
    return chain([HEADER, opening], repeat(piece * (MB // len(piece)), megabytes), [closing])


def campaign(count, event):
    yield f'{HEADER}"entry_count":{count},"entries":['
    for seq in range(1, count + 1):
        entry = {"seq": seq, "at": "2027-01-02T20:00:00Z", "seat": None, "events": [event(seq)] if seq > 1 else START}
        yield "," * (seq > 1) + json.dumps(entry, separators=(",", ":"))
    yield "]}"


def said(text):
    return lambda seq: {"event": "said", "seat": 1, "name": "G", "text": text}


WIDE = "🌙" + "x" * 990_000  # One emoji makes Python spend four bytes on each letter.
FILES = {
    "60 MB of zeros": (lambda: filled('"entries":[', "0,", "0]}", 60), "at entry 1: Expected `object`"),
    "198 MB of zeros": (lambda: filled('"entries":[', "0,", "0]}", 198), "at entry 1: Expected `object`"),
    "a huge version": (lambda: filled('"version":[', "[],", "0]}", 60), "header is longer"),
    "a huge game": (lambda: filled('"game":"🌙', "x", '"}', 60), "header is longer"),
    "many header fields": (lambda: filled("", '"a":0,', '"a":0}', 60), "header is longer"),
    "one huge entry": (lambda: filled('"entries":[{"events":[', "{},", "0]}]}", 60), "an entry can be up to 1 MB"),
    "a huge number": (lambda: filled('"entry_count":', "1", "}", 60), "damaged"),
    "a huge state": (
        lambda: campaign(60, lambda seq: {"event": "boundary_set", "text": f"{seq}{WIDE}", "veil": False}),
        "can be up to 10 MB",
    ),
    "too many tiny entries": (lambda: campaign(500_001, said("")), "the limit is 500,000 entries"),
    "big valid entries": (lambda: campaign(30, said(WIDE)), "Imported as table"),
    "many tiny valid entries": (lambda: campaign(40_000, said("hi")), "Imported as table"),
}


def written(folder, pieces):
    with (folder / "campaign.json").open("w", encoding="utf-8") as file:
        file.writelines(pieces)
    return folder / "campaign.json"


def start_import(file, **options):
    command = [*SMALLHOURS, "import", file, "--data-dir", file.parent]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, cwd=ROOT, env=clean_environment(), **output, **options)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts mapped memory against RLIMIT_DATA")
@pytest.mark.parametrize("name", FILES)
def test_a_file_is_imported_or_refused_in_twice_its_size(name, tmp_path):
    pieces, outcome = FILES[name]
    file = written(tmp_path, pieces())
    cap = ALLOWANCE + 2 * file.stat().st_size
    with start_import(file, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))) as process:
        output = process.stdout.read()
    file.unlink()
    assert outcome in output


def test_a_killed_import_is_never_listed_or_exported_and_is_cleared_away(tmp_path):
    def sql(statement):
        with closing(sqlite3.connect(tmp_path / "smallhours.sqlite3", timeout=60)) as database, database:
            return database.execute(statement).fetchall()

    def run(*arguments):
        return smallhours(*arguments, "--data-dir", tmp_path)

    run("tables").check_returncode()
    with start_import(written(tmp_path, campaign(20_000, said("hi")))) as process:
        wait_until(lambda: sql("SELECT 1 FROM play_entry LIMIT 1"), "the first entries")
        process.kill()
    [(slug, invite)] = sql("SELECT slug, invite FROM campaigns_campaign")
    assert (invite, sql("SELECT * FROM campaigns_seat")) == (None, [])
    assert "No tables yet" in run("tables").stdout
    assert "There is no table" in run("export", slug, "-").stderr
    sql("UPDATE campaigns_campaign SET created = datetime('now', '-1 hour')")
    run("prune", "--yes").check_returncode()
    assert sql("SELECT id FROM campaigns_campaign UNION SELECT id FROM play_entry") == []
