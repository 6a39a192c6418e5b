import sys
from ipaddress import ip_address

import httpx
import pytest
from playwright.sync_api import expect

from config.cli import lan, serve
from tests.support.browser import PHONE, assert_accessible, log_entries, press_first, say, start_table, take_seat
from tests.support.processes import PATIENCE, free_port
from tests.support.seat import field_value
from tests.support.server import Server

PUBLIC = "https://play.test"


def start_table_through_proxy(server, origin, headers):
    """As a proxy passes a browser's requests on. Cookies go by hand, since this leg is not https."""
    home = httpx.get(server.url, headers=headers).raise_for_status()
    form = {"game": "nightcrawl", "name": "Ada", "csrfmiddlewaretoken": field_value(home.text, "csrfmiddlewaretoken")}
    cookie = home.headers["Set-Cookie"].split(";")[0]
    return httpx.post(server.url, data=form, headers=headers | {"Origin": origin, "Cookie": cookie})


def test_a_public_url_is_enough_whatever_headers_the_proxy_sets(start_embedded):
    server = start_embedded("--public-url", PUBLIC)
    for headers in ({"Host": "play.test", "X-Forwarded-Proto": "https"}, {"Host": "play.test"}, {}):
        started = start_table_through_proxy(server, PUBLIC, headers)
        assert started.status_code == 302
        assert {"Secure" in cookie for cookie in started.headers.get_list("Set-Cookie")} == {True}
        assert "max-age" in started.headers["Strict-Transport-Security"]
    assert start_table_through_proxy(server, server.url, {}).status_code == 302
    assert start_table_through_proxy(server, "https://elsewhere.test", {}).status_code == 403
    plain = httpx.get(f"{server.url}/login/", headers={"Host": "play.test", "X-Forwarded-Proto": "http"})
    assert plain.headers["Location"] == f"{PUBLIC}/login/"


def test_a_proxy_that_the_server_was_not_told_about_is_explained(module_server):
    passed_on = httpx.get(module_server.url, headers={"Host": "play.test", "X-Forwarded-Proto": "https"})
    rewritten = start_table_through_proxy(module_server, PUBLIC, {})
    assert (passed_on.status_code, rewritten.status_code) == (400, 403)
    for response in (passed_on, rewritten):
        assert "does not know this address" in response.text
        assert f"--public-url {PUBLIC}<" in response.text


def test_a_strange_host_header_is_not_put_in_the_suggested_command(module_server):
    response = httpx.get(module_server.url, headers={"Host": "a.test;<b>reboot"})
    assert response.status_code == 400
    assert "reboot" not in response.text + module_server.log


def test_a_browser_without_cookies_is_told_so(module_server):
    assert "sent no cookies" in httpx.post(module_server.url, headers={"Origin": module_server.url}).text


def test_the_page_for_a_wrong_address_is_accessible(module_server, visitor):
    visitor.expect_errors("400", "Cross-Origin-Opener-Policy")
    page = visitor(PHONE)
    address = f"http://wrong.test:{module_server.port}"
    page.goto(address)
    expect(page.get_by_text(f"--public-url {address}")).to_be_visible()
    assert_accessible(page)


def test_lan_prints_its_address_and_a_qr_code_and_invites_to_it(start_embedded, sit):
    if not lan.addresses():
        pytest.skip("this computer is on no network")
    server = start_embedded("--lan", "--host", "127.0.0.1")
    address = f"http://{lan.addresses()[0]}:{server.port}"
    assert f"is at {address}/\n" in server.log
    assert server.log.count("█") > 100
    assert sit(server).invite.startswith(f"{address}/join/")
    assert httpx.get(server.url, headers={"Host": address.removeprefix("http://")}).status_code == 200


def test_a_phone_plays_over_plain_http_with_the_gm_on_localhost(start_embedded, visitor):
    port = free_port()
    server = start_embedded("--public-url", f"http://laptop.test:{port}", port=port)
    gm, phone = visitor(), visitor(PHONE)
    take_seat(phone, start_table(gm, server.url), "Ben")
    assert phone.url.startswith("http://laptop.test")
    assert phone.evaluate("isSecureContext") is False
    entries = log_entries(phone).count()
    assert press_first(phone)
    say(phone, "from the sofa")
    expect(log_entries(gm).last).to_contain_text("from the sofa")
    assert log_entries(gm).count() >= entries + 2


class OnAnotherAddress(Server):
    def ready(self):
        return "Ctrl+C" in self.log


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a second loopback address")
def test_the_address_given_as_host_is_announced_and_answers(tmp_path, static_cache):
    server = OnAnotherAddress(tmp_path, "--host", "127.0.0.2")
    server.data_dir.mkdir()
    (server.data_dir / "static").symlink_to(static_cache)
    address = f"http://127.0.0.2:{server.port}/"
    with server:
        assert f"is at {address}\n" in server.log
        assert httpx.get(address, timeout=PATIENCE, trust_env=False).status_code == 200


@pytest.mark.parametrize(
    ("host", "address", "reach"),
    [
        ("127.0.0.1", "127.0.0.1", "Only this computer"),
        ("::1", "[::1]", "Only this computer"),
        ("192.0.2.5", "192.0.2.5", "Anyone on that network"),
        ("0.0.0.0", "127.0.0.1", "Other computers can connect"),
        ("::", "[::1]", "Other computers can connect"),
    ],
)
def test_it_says_who_can_reach_it(host, address, reach, capsys):
    serve.print_addresses(f"http://{serve.local_name(host)}:8000", ip_address(host), [])
    first, second, _ = capsys.readouterr().out.splitlines()
    assert first.endswith(f"is at http://{address}:8000/")
    assert second.startswith(reach)
