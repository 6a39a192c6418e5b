import signal
import socket
import subprocess
import sys

import httpx
import psutil
import pytest

from config import __version__
from tests.support.processes import ROOT, free_port
from tests.support.server import clean_environment, smallhours


@pytest.fixture
def fails(tmp_path, refusal):
    def fails(*flags, **env):
        return refusal(smallhours("serve", "--port", free_port(), "--data-dir", tmp_path / "data", *flags, env=env))

    return fails


def test_version_and_help_need_no_data_directory(tmp_path):
    env = {"SMALLHOURS_DATA_DIR": str(tmp_path / "data")}
    assert smallhours("--version", env=env).stdout == f"Small Hours {__version__}\n"
    assert "restore-seat" in smallhours("--help", env=env).stdout
    assert "--public-url" in smallhours("serve", "--help", env=env).stdout
    assert not (tmp_path / "data").exists()


def test_a_busy_port_stops_it_before_it_touches_any_data(fails, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} is in use" in fails("--port", port)
    assert not (tmp_path / "data").exists()


def test_an_unwritable_data_directory(fails, tmp_path):
    (tmp_path / "file").touch()
    assert f"Cannot write to the data directory {tmp_path}/file/data" in fails("--data-dir", tmp_path / "file/data")


def test_a_damaged_database(fails, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/smallhours.sqlite3").write_text("not a database " * 100)
    assert "smallhours.sqlite3: file is not a database" in fails()


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("DATABASE_URL", "postgres://ada:hunter2@127.0.0.1:{port}/night", "Connection refused"),
        ("DATABASE_URL", "postgres://ada:hunter2/x@127.0.0.1:{port}/night", "URL-encoded"),
        ("DATABASE_URL", "mysql://ada:hunter2@127.0.0.1:{port}/night", "should look like postgres://"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{port}/0", "Connection refused"),
        ("REDIS_URL", "redis://:hunter2/x@127.0.0.1:{port}/0", "URL-encoded"),
        ("REDIS_URL", "127.0.0.1:{port}", "should look like redis://"),
        ("SMALLHOURS_TABLE_STARTERS", "nobody", "'anyone' or 'allowed'"),
    ],
)
def test_a_bad_variable_is_named_and_its_password_is_not(fails, name, value, cause):
    line = fails(**{name: value.format(port=free_port())})
    assert name in line and cause in line
    assert "hunter2" not in line


def test_several_workers_without_redis(fails):
    assert "Set REDIS_URL" in fails("--workers", 2)


def test_a_public_url_with_a_path(fails):
    assert "with no path" in fails("--public-url", "https://play.test/night")


def test_a_second_embedded_server_on_the_same_data(start_embedded, fails):
    assert "Another Small Hours is using" in fails("--data-dir", start_embedded().data_dir)


def test_another_secret_key_is_refused_until_everyone_is_signed_out(start_server, sit, refusal):
    server = start_server()
    gm = sit(server)
    server.stop()
    server.env["SECRET_KEY"] = "another key " * 5
    assert "signed with another secret key" in refusal(server.run("serve", "--port", server.port))
    assert "Ended 1 session." in server.run("sign-out-everyone", answer="y\n").stdout
    server.start()
    assert gm.get(gm.path).status_code == 404


@pytest.mark.parametrize("stop_signal", [signal.SIGTERM, signal.SIGINT])
def test_a_stop_is_clean_and_tells_browsers_to_come_back(start_server, sit, stop_signal):
    server = start_server()
    gm = sit(server)
    gm.say("before the stop")
    server.stop_signal = stop_signal
    assert server.stop() == 0
    assert gm.closed_with() == 1012
    assert "WARNING" not in server.log and "ERROR" not in server.log and "Traceback" not in server.log
    server.start()
    assert "before the stop" in str(gm.reload().page.log)


def test_one_command_runs_several_workers(start_on_postgres, sit):
    server = start_on_postgres(workers=2)
    gm = sit(server)
    players = [sit(server, f"Player {number}", at=gm) for number in range(5)]
    gm.say("can everyone hear")
    for player in players:
        assert "can everyone hear" in str(player.reach(gm.page.seq).page.log)
    assert server.stop() == 0
    assert "Traceback" not in server.log


def test_by_default_it_is_private(start_embedded):
    server = start_embedded()
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    assert {path.stat().st_mode & 0o077 for path in server.data_dir.iterdir() if path.is_file()} == {0}
    assert "DEBUG" not in httpx.get(f"{server.url}/no-such-page/").text


def test_djangos_deployment_checks_pass_behind_https(tmp_path):
    env = clean_environment() | {"SMALLHOURS_DATA_DIR": str(tmp_path), "SMALLHOURS_PUBLIC_URL": "https://play.test"}
    check = [sys.executable, "manage.py", "check", "--deploy", "--fail-level=WARNING"]
    result = subprocess.run(check, cwd=ROOT, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
