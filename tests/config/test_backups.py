import signal
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from config.cli.files import scratch_folder
from tests.support.processes import ROOT, free_port
from tests.support.server import clean_environment, smallhours
from tests.support.services import postgres_program


def query(data_dir, sql):
    with closing(sqlite3.connect(data_dir / "smallhours.sqlite3")) as database, database:
        return database.execute(sql).fetchall()


def story(seat):
    return str(seat.load().log)


@pytest.fixture
def data_dir(tmp_path):
    """Migrated, with no server on it."""
    assert smallhours("tables", "--data-dir", tmp_path / "data").returncode == 0
    return tmp_path / "data"


def test_a_backup_taken_during_play_restores_on_another_computer_with_its_seats(start_embedded, sit, tmp_path):
    server = start_embedded()
    gm = sit(server)
    gm.say("before the backup")
    first = gm.page.seq
    with ThreadPoolExecutor() as pool:
        backup = pool.submit(server.run, "backup", tmp_path / "night.zip")
        for number in count():
            gm.say(f"during {number}")
            if backup.done() or number == 20:
                break
    assert backup.result().returncode == 0
    gm.say("after the backup")
    server.stop()

    elsewhere = start_embedded(port=server.port)
    elsewhere.stop()
    assert elsewhere.run("restore", tmp_path / "night.zip").returncode == 0
    elsewhere.start()
    seqs = [seq for (seq,) in query(elsewhere.data_dir, "SELECT seq FROM play_entry ORDER BY seq")]
    assert seqs == list(range(1, len(seqs) + 1)) and len(seqs) >= first
    assert "before the backup" in story(gm) and "after the backup" not in story(gm)
    gm.reload().say("playing on")


def test_a_restore_waits_for_the_server_to_stop_and_can_be_undone(start_embedded, sit, tmp_path, refusal):
    server = start_embedded()
    gm = sit(server)
    server.run("backup", tmp_path / "night.zip")
    gm.say("after the backup")
    assert "Stop it first" in refusal(server.run("restore", tmp_path / "night.zip"))
    server.kill()  # leaves that message in the write-ahead log

    server.run("restore", tmp_path / "night.zip")
    server.start()
    assert "after the backup" not in story(gm)
    server.stop()
    (replaced,) = server.data_dir.glob("backups/*before-restore.zip")
    server.run("restore", replaced)
    server.start()
    assert "after the backup" in story(gm)


def test_a_backup_replaces_a_damaged_database_and_keeps_the_wreck(data_dir, tmp_path):
    smallhours("backup", tmp_path / "night.zip", "--data-dir", data_dir)
    (data_dir / "smallhours.sqlite3").write_text("wreckage " * 100)
    assert smallhours("restore", tmp_path / "night.zip", "--data-dir", data_dir).returncode == 0
    assert query(data_dir, "SELECT count(*) FROM play_entry") == [(0,)]
    assert next(data_dir.glob("backups/*/smallhours.sqlite3")).read_text().startswith("wreckage")


def test_a_bad_file_changes_nothing(data_dir, tmp_path, refusal):
    smallhours("backup", tmp_path / "night.zip", "--data-dir", data_dir)
    (tmp_path / "cut.zip").write_bytes((tmp_path / "night.zip").read_bytes()[:-200])
    with zipfile.ZipFile(tmp_path / "hollow.zip", "w") as hollow:
        hollow.writestr("smallhours.sqlite3", "")
        hollow.writestr("secret-key", "key")
    kept = {name: (data_dir / name).read_bytes() for name in ("smallhours.sqlite3", "secret-key")}
    for name in ("cut.zip", "hollow.zip"):
        assert "Nothing was changed" in refusal(smallhours("restore", tmp_path / name, "--data-dir", data_dir))
    assert {name: (data_dir / name).read_bytes() for name in kept} == kept


def test_backup_overwrites_nothing_and_invents_nothing(data_dir, tmp_path, refusal):
    (tmp_path / "diary").write_text("mine")
    assert "exists already" in refusal(smallhours("backup", tmp_path / "diary", "--data-dir", data_dir))
    assert (tmp_path / "diary").read_text() == "mine"
    assert "Cannot write" in refusal(smallhours("backup", tmp_path / "no/where.zip", "--data-dir", data_dir))
    assert "There is no database" in refusal(smallhours("backup", "--data-dir", tmp_path / "mistyped"))
    assert "pg_dump" in refusal(smallhours("backup", "--data-dir", data_dir, env={"DATABASE_URL": "postgres:///x"}))


def test_an_upgrade_backs_up_before_it_migrates(data_dir, tmp_path):
    assert not (data_dir / "backups").exists()
    query(data_dir, "DROP TABLE django_session")
    query(data_dir, "DELETE FROM django_migrations WHERE app = 'sessions'")
    assert "Upgrading the database" in smallhours("tables", "--data-dir", data_dir).stderr

    (backup,) = data_dir.glob("backups/*.zip")
    with zipfile.ZipFile(backup) as archive:
        archive.extractall(tmp_path / "before")
    sessions_table = "SELECT count(*) FROM sqlite_master WHERE name = 'django_session'"
    assert (query(tmp_path / "before", sessions_table), query(data_dir, sessions_table)) == ([(0,)], [(1,)])


KILLED_AT = """
import os, pkgutil, sys
from config.cli import main
_, number, step, *arguments = sys.argv
owner, _, name = step.rpartition(".")
setattr(pkgutil.resolve_name(owner), name, lambda *_, **__: os.kill(os.getpid(), int(number)))
main(arguments)
"""
SNAPSHOT_TAKEN, COMPRESSED, SAVING = "zipfile.ZipInfo.from_file", "zipfile.ZipFile.writestr", "os.fsync"


def killed(number, step, *arguments):
    """Run a command that is sent a signal as it reaches a library's function."""
    command = [sys.executable, "-c", KILLED_AT, *map(str, [int(number), step, *arguments])]
    result = subprocess.run(command, cwd=ROOT, env=clean_environment(), capture_output=True, text=True)
    assert result.returncode == -signal.SIGKILL or "Aborted!" in result.stderr, result.stderr


def files(folder):
    return {
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"
    }


@pytest.mark.parametrize(
    ("number", "step"), [(signal.SIGKILL, COMPRESSED), (signal.SIGTERM, SNAPSHOT_TAKEN), (signal.SIGTERM, SAVING)]
)
def test_a_killed_backup_leaves_nothing(data_dir, tmp_path, number, step):
    before = files(tmp_path)
    killed(number, step, "backup", tmp_path / "night.zip", "--data-dir", data_dir)
    assert files(tmp_path) == before


@pytest.mark.parametrize(
    ("command", "step"), [("backup", SNAPSHOT_TAKEN), ("restore", SNAPSHOT_TAKEN), ("tables", SAVING)]
)
def test_what_a_kill_does_leave_is_in_plain_sight_until_the_next_command(data_dir, tmp_path, command, step):
    smallhours("backup", tmp_path / "night.zip", "--data-dir", data_dir)
    query(data_dir, "DROP TABLE django_session")  # So that `tables` upgrades.
    query(data_dir, "DELETE FROM django_migrations WHERE app = 'sessions'")
    before = files(data_dir)
    killed(signal.SIGKILL, step, command, *[tmp_path / "night.zip"] * (command == "restore"), "--data-dir", data_dir)
    assert files(data_dir) > before and not list(tmp_path.rglob(".*"))
    smallhours("backup", tmp_path / "next.zip", "--data-dir", data_dir)
    assert files(data_dir) == before


def test_neither_a_running_backup_nor_the_owners_files_are_taken_for_leftovers(settings, data_dir):
    settings.DATA_DIR = data_dir
    with scratch_folder() as folder:
        assert smallhours("tables", "--data-dir", data_dir).returncode == 0
        assert folder.exists()
    (data_dir / "unfinished-novel").mkdir()
    smallhours("tables", "--data-dir", data_dir)
    assert (data_dir / "unfinished-novel").exists()


def test_data_from_a_newer_release_is_refused(data_dir, tmp_path, refusal):
    query(data_dir, "INSERT INTO django_migrations (app, name, applied) VALUES ('play', '9999_later', '2099-01-01')")
    assert "newer Small Hours" in refusal(smallhours("serve", "--port", free_port(), "--data-dir", data_dir))
    smallhours("backup", tmp_path / "later.zip", "--data-dir", data_dir)
    assert "newer Small Hours" in refusal(smallhours("restore", tmp_path / "later.zip", "--data-dir", tmp_path / "new"))


def test_the_documented_pg_dump_restores_with_its_seats(start_on_postgres, postgres, sit, tmp_path):
    server = start_on_postgres()
    gm = sit(server)
    gm.say("before the dump")
    dump, empty = tmp_path / "smallhours.dump", postgres.new_database()
    pg_dump, pg_restore = postgres_program("pg_dump"), postgres_program("pg_restore")
    subprocess.run([pg_dump, "--format", "custom", "--file", dump, server.env["DATABASE_URL"]], check=True)
    subprocess.run([pg_restore, "--no-owner", "--dbname", empty, dump], check=True)
    server.env["DATABASE_URL"] = empty
    server.restart()
    assert "before the dump" in story(gm)
    gm.reload().say("playing on")


def test_servers_that_start_together_migrate_once(postgres, tmp_path):
    env = {"DATABASE_URL": postgres.new_database()}
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda host: smallhours("tables", "--data-dir", tmp_path / host, env=env), "abc"))
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 3
