import json
import re
from base64 import b64encode
from hashlib import sha256

import httpx
import pytest

from config.server.workers import LARGEST_SOCKET_MESSAGE


@pytest.fixture
def client(module_server):
    with httpx.Client(base_url=module_server.url, timeout=60) as client:
        yield client


def stylesheet(client):
    return re.search(r'href="(/static/css/site-page\.\w{12}\.css)"', client.get("/").text)[1]


def test_static_files_are_hashed_precompressed_and_immutable(client):
    path = stylesheet(client)
    for encoding in ("br", "gzip"):
        response = client.get(path, headers={"Accept-Encoding": encoding})
        assert response.headers["Content-Encoding"] == encoding
        assert "immutable" in response.headers["Cache-Control"]
        assert "--ground" in response.text


def test_pages_are_compressed_and_never_shared_by_a_cache(client):
    for path in ("/", "/rules/nightcrawl/"):
        response = client.get(path).raise_for_status()
        assert response.headers["Content-Encoding"] == "gzip"
        assert "private" in response.headers["Cache-Control"]


def test_every_kind_of_response_carries_the_policies(client):
    responses = [client.get(path) for path in ("/", stylesheet(client), "/healthz", "/login", "/no-such-page/")]
    responses += [client.post("/"), client.get("/", headers={"Host": "elsewhere.test"})]
    assert [response.status_code for response in responses] == [200, 200, 200, 301, 404, 403, 400]
    for response in responses:
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert response.headers["Referrer-Policy"] == "same-origin"
        assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_a_socket_is_not_compressed_and_takes_no_huge_message(module_server, sit):
    gm = sit(module_server)
    assert "Sec-WebSocket-Extensions" in gm.socket.request.headers
    assert "Sec-WebSocket-Extensions" not in gm.socket.response.headers
    gm.socket.send(json.dumps({"id": "1", "move": {"move": "say", "text": "a" * LARGEST_SOCKET_MESSAGE}}))
    assert gm.closed_with() == 1009


def test_the_tables_policy_admits_its_own_style_and_script_and_no_others(module_server, sit, client):
    gm = sit(module_server)
    page = gm.get(gm.path)
    inline = [text for _, text in re.findall(r"<(script|style)[^>]*>(.*?)</\1>", page.text, re.S) if text]
    policy = page.headers["Content-Security-Policy"]
    digests = {b64encode(sha256(text.encode()).digest()).decode() for text in inline}
    assert len(digests) == 2 and set(re.findall(r"'sha256-([^']+)'", policy)) == digests
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    files = set(re.findall(r'(?:url\(|-font=)"(?!data:|\$)([^"]+)"', page.text))
    assert files and all(client.get(file).status_code == 200 for file in files)
