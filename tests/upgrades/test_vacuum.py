import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

from tests.support.server import Server


def test_an_upgrade_clears_what_an_earlier_release_left_in_free_space(tmp_path, static_cache):
    with zipfile.ZipFile(Path(__file__).parent / "0.2" / "backup.zip") as backup:
        backup.extractall(data := tmp_path / "data")
    (data / "static").symlink_to(static_cache)
    with closing(sqlite3.connect(data / "smallhours.sqlite3")) as connection:
        connection.execute("PRAGMA secure_delete=OFF")
        with connection:
            connection.execute("CREATE TABLE earlier AS SELECT ?", ["zanzibar " * 500_000])
            connection.execute("DROP TABLE earlier")
        entries = connection.execute("SELECT count(*) FROM play_entry").fetchone()
    assert b"zanzibar" in (data / "smallhours.sqlite3").read_bytes()
    with Server(tmp_path, seed=0):
        pass
    assert b"zanzibar" not in b"".join(file.read_bytes() for file in data.glob("smallhours.sqlite3*"))
    with closing(sqlite3.connect(data / "smallhours.sqlite3")) as connection:
        assert connection.execute("SELECT count(*) FROM play_entry").fetchone() == entries
