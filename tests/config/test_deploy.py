"""The files in deploy/, run by the real programs, with only their names, ports and paths changed."""

import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, log_entries, phase, press_first, say, start_table, take_seat
from tests.support.processes import PATIENCE, ROOT, Process, free_port, program, wait_until
from tests.support.seat import Seat
from tests.support.services import Postgres

NGINX_MAIN = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    include site.conf;
}
"""


def adapted(name, changes):
    text = (ROOT / "deploy" / name).read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def certificate(folder):
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1", "-subj", "/CN=play.test"]
    files = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run([program("openssl"), *request, *files], check=True, capture_output=True)


class Nginx(Process):
    def __init__(self, folder, port, workers, changes=None):
        super().__init__(folder, port)
        self.command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        certificate(folder)
        local = {
            "127.0.0.1:8001": f"127.0.0.1:{workers[0].port}",
            "127.0.0.1:8002": f"127.0.0.1:{workers[-1].port}",
            "listen 80;": f"listen 127.0.0.1:{free_port()};",
            "listen 443 ": f"listen 127.0.0.1:{port} ",
            "/etc/letsencrypt/live/play.example.org": folder,
            "/var/log/nginx": folder,
            "play.example.org": "play.test",
        }
        (folder / "nginx.conf").write_text(NGINX_MAIN)
        (folder / "site.conf").write_text(adapted("nginx.conf", local | (changes or {})))


class Caddy(Process):
    def __init__(self, folder, port, workers):
        super().__init__(folder, port)
        self.command = [program("caddy"), "run", "--config", folder / "Caddyfile"]
        certificate(folder)
        # A certificate of our own, so that Caddy asks no authority for one.
        local = {
            "\tlog default": "\tadmin off\n\tauto_https off\n\tlog default",
            "example.org} {\n": f"example.org}} {{\nbind 127.0.0.1\ntls {folder}/fullchain.pem {folder}/privkey.pem\n",
        }
        (folder / "Caddyfile").write_text(adapted("Caddyfile", local))
        self.options["env"] = {
            "HOME": str(folder),
            "SMALLHOURS_PUBLIC_URL": f"https://localhost:{port}",
            "SMALLHOURS_WORKERS": " ".join(f"127.0.0.1:{worker.port}" for worker in workers),
        }


def two_workers(start, public_url):
    first = start(env={"SMALLHOURS_PUBLIC_URL": public_url}, seed=8)
    return [first, start(beside=first)]


def play_until(pages, reached):
    """Players first, so that the GM never goes on without one."""
    for _ in range(200):
        for page in reversed(pages):
            if reached():
                return
            press_first(page)
    pytest.fail("the night did not move on")


def test_a_night_through_nginx_with_tls_outlasts_each_workers_restart(start_on_postgres, visitor, tmp_path):
    port = free_port()
    workers = two_workers(start_on_postgres, f"https://play.test:{port}")
    visitor.expect_errors("WebSocket")
    with Nginx(tmp_path / "nginx", port, workers) as nginx:
        gm, *players = pages = [visitor(ignore_https_errors=True), visitor(PHONE, ignore_https_errors=True)]
        invite = start_table(gm, f"https://play.test:{port}")
        take_seat(players[0], invite, "Ben")
        play_until(pages, lambda: phase(gm) == "Night")
        for worker in workers:
            assert worker.stop() == 0
            for page in pages:
                say(page, f"without worker {worker.port}")
                press_first(page)
            worker.start()
        play_until(pages, lambda: phase(gm) == "Dawn")
        play_until(pages, lambda: phase(gm) == "Sunset")
        say(gm, "good night")
        stories = []
        for page in pages:
            expect(log_entries(page).last).to_contain_text("good night")
            stories.append(log_entries(page).evaluate_all("entries => entries.map(entry => entry.id)"))
            assert log_entries(page).filter(has_text="without worker").count() == 4
        assert stories[0] == stories[1] and len(set(stories[0])) == len(stories[0])
        for worker in workers:
            worker.stop()  # nginx logs a socket when it closes

    access = (nginx.folder / "smallhours.log").read_text()
    sockets = [line for line in access.splitlines() if " GET 101 " in line]
    assert {line.rsplit(":", 1)[1] for line in sockets} == {str(worker.port) for worker in workers}
    for log in (*nginx.folder.glob("*.log"), *(worker.log_path for worker in workers)):
        assert invite.split("/")[-2] not in log.read_text()
        assert "Traceback" not in log.read_text()


def test_the_page_names_a_proxy_that_drops_websockets(start_embedded, visitor, tmp_path):
    port = free_port()
    server = start_embedded("--public-url", f"https://play.test:{port}")
    visitor.expect_errors("WebSocket")
    with Nginx(tmp_path / "nginx", port, [server], {"proxy_set_header Upgrade $http_upgrade;": ""}):
        page = visitor(ignore_https_errors=True)
        page.goto(f"https://play.test:{port}")
        page.get_by_label("Your name").fill("Ada")
        page.get_by_role("button", name="Start a table").click()
        expect(page.locator("body")).to_have_attribute("data-connection", "blocked")
        expect(page.locator("#connection")).to_contain_text("proxy")


def test_play_through_caddy_and_no_link_in_its_log(start_on_postgres, tmp_path):
    port = free_port()
    url = f"https://localhost:{port}"
    workers = two_workers(start_on_postgres, url)
    with Caddy(tmp_path / "caddy", port, workers) as caddy, closing(TrustingSeat.start(url)) as gm:
        workers[0].stop()
        with closing(TrustingSeat.join(gm.invite, "Ben")) as player:
            player.say("through Caddy")
            assert "through Caddy" in str(gm.connect().reach(player.page.seq).page.log)
        workers[1].stop()
        assert gm.http.get(gm.invite, headers={"Referer": gm.invite}).is_server_error
        wait_until(lambda: "http.log.error" in caddy.log, "Caddy to log the failure")
    assert gm.invite.split("/")[-2] not in caddy.log


class TrustingSeat(Seat):
    """Accepts the test's own certificate."""

    def open_socket(self):
        super().open_socket(ssl=httpx.create_ssl_context(verify=False))


class SaysItsPort(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Port", self.server.server_port)
        self.end_headers()

    def do_POST(self):
        self.server.forms.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
        self.do_GET()


class StandInWorker:
    """Answers inside `with`, and refuses connections outside it."""

    def __init__(self):
        self.port = free_port()
        self.forms = []

    def __enter__(self):
        self.server = HTTPServer(("127.0.0.1", self.port), SaysItsPort)
        self.server.forms = self.forms
        Thread(target=self.server.serve_forever).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()


@contextmanager
def client_of(kind, folder, workers):
    with (
        kind(folder, free_port(), workers) as proxy,
        httpx.Client(base_url=f"https://localhost:{proxy.port}", verify=False, timeout=PATIENCE) as client,
    ):
        yield client


def test_caddy_keeps_a_tables_sockets_on_one_worker(tmp_path):
    with StandInWorker() as first, StandInWorker() as second, client_of(Caddy, tmp_path, [first, second]) as client:
        reached = [{client.get(f"/t/table{n}/socket").headers["Port"] for _ in range(4)} for n in range(30)]
    assert {len(ports) for ports in reached} == {1}
    assert len(set().union(*reached)) == 2


@pytest.mark.parametrize("proxy", [Caddy, Nginx])
def test_each_form_gets_past_a_worker_that_the_proxy_does_not_know_is_away(proxy, tmp_path):
    forms = [(f"/join/{n}/?next={n}", b"name=Ben" * 2_000 * n) for n in range(1, 31)]
    with StandInWorker() as worker, client_of(proxy, tmp_path, [StandInWorker(), worker]) as client:
        assert {client.post(path, content=form).status_code for path, form in forms} == {200}
    assert worker.forms == forms


def test_caddy_holds_a_form_until_the_only_worker_is_back(tmp_path):
    worker = StandInWorker()
    with client_of(Caddy, tmp_path, [worker]) as client, ThreadPoolExecutor() as background:
        with socket.create_server(("127.0.0.1", worker.port)) as stopping:
            stopping.settimeout(PATIENCE)
            answer = background.submit(client.post, "/join/", content=b"name=Ben")
            stopping.accept()[0].close()
        with worker:
            assert answer.result().status_code == 200
    assert worker.forms == [("/join/", b"name=Ben")]


def test_compose_lets_caddy_choose_between_single_workers():
    """Workers that share a port get connections at random, whatever the proxy wants."""
    compose = (ROOT / "deploy/compose.yaml").read_text()
    upstreams = re.search(r"SMALLHOURS_WORKERS: (.*)", compose)[1].split()
    assert upstreams == [f"{name}:8000" for name in re.findall(r"^  (\w+): [&*]worker$", compose, re.MULTILINE)]
    assert len(upstreams) == 2 and "--workers" not in compose + (ROOT / "deploy/Dockerfile").read_text()


def test_compose_passes_on_every_variable_that_the_settings_read():
    source = "".join((ROOT / "config" / name).read_text() for name in ("settings.py", "environment.py"))
    read = set(re.findall(r'variable\("(\w+)"', source))
    passed_on = set(re.findall(r"^ +(\w+): \$\{\1:", (ROOT / "deploy/compose.yaml").read_text(), re.MULTILINE))
    assert read - passed_on == {"SMALLHOURS_DATA_DIR", "SMALLHOURS_PORT"}


USES_TLS = """
import os, sys, psycopg
if os.geteuid() == 0:
    os.setuid(65534)
print(psycopg.connect(sys.argv[1]).pgconn.ssl_in_use)
"""


def test_the_unit_gives_libpq_a_home_in_which_it_keeps_tls():
    """ProtectHome makes /home a folder that nobody may enter, and so does this test with a folder of its own."""
    unit = (ROOT / "deploy/smallhours@.service").read_text()
    postgres = Postgres()
    root = postgres.folder
    certificate(root)
    shutil.chown(root / "privkey.pem", root.stat().st_uid)
    postgres.command += ["-l", f"--ssl_cert_file={root}/fullchain.pem", f"--ssl_key_file={root}/privkey.pem"]
    (root / "home").mkdir(mode=0)
    (root / "var/lib" / re.search(r"^StateDirectory=(.*)", unit, re.MULTILINE)[1]).mkdir(parents=True)

    def uses_tls(home):
        command = [sys.executable, "-c", USES_TLS, postgres.url]
        return subprocess.check_output(command, env={"HOME": f"{root}{home}"}, text=True).strip()

    with postgres:
        without, with_it = map(uses_tls, ["/home/smallhours", re.search(r"^Environment=HOME=(.*)", unit, re.M)[1]])
        (root / "home").rmdir()
    assert (without, with_it) == ("False", "True")


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "smallhours@8001.service"
    unit.write_text(adapted("smallhours@.service", {"/opt/smallhours/bin/smallhours": sys.executable}))
    result = subprocess.run([program("systemd-analyze"), "verify", unit], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert unit.name not in result.stderr
