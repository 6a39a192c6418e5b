import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

from tests.support.server import smallhours

NIGHTS = "SELECT night FROM play_entry WHERE NOT voided ORDER BY campaign_id, seq"


def test_an_upgrade_refiles_what_release_0_4_left_under_the_wrong_night(tmp_path):
    with zipfile.ZipFile(Path(__file__).parent / "0.4" / "backup.zip") as backup:
        backup.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "smallhours.sqlite3")) as connection, connection:
        right = connection.execute(NIGHTS).fetchall()
        connection.execute("UPDATE play_entry SET night = 9 WHERE seq = 5")
        assert connection.execute(NIGHTS).fetchall() != right
    smallhours("tables", "--data-dir", tmp_path).check_returncode()
    with closing(sqlite3.connect(tmp_path / "smallhours.sqlite3")) as connection:
        assert connection.execute(NIGHTS).fetchall() == right
